#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "operands/arena.hpp"
#include "operands/elements.hpp"
#include "operands/poison.hpp"
#include "operands/tensor_layout.hpp"

namespace ksweep {

enum class Access : ksweep_access { read = KSWEEP_READ, write = KSWEEP_WRITE, read_write = KSWEEP_READ_WRITE };

// Which side of a host operand touches an inaccessible page. In the order of the values of --guard.
enum class Guard { end, start, none };

// The members of a batch, which have one layout and share one buffer.
struct Batch {
  int64_t count = 1;
  int64_t stride = 0;
  bool is_shuffled = false;  // the members lie in another order, which a batch of pointers allows
  int64_t sharers = 1;       // if `count` is 1: how many members of the call share this operand

  // How far each member lies from the first place.
  std::vector<int64_t> offsets() const;
};

struct OperandSpec {
  const char* name;
  const ElementType* type;
  Layout layout;
  Access access = Access::read;
  bool returned_by_value = false;  // if so, it is in host memory on every backend
  // Set if the call rearranges the operand in place. The whole span of both layouts is then its to use.
  std::optional<Layout> rearranged{};
  Batch batch{};
  const char* second_name = nullptr;  // if the call takes this one operand as two of its inputs
  // Set for a tensor. `layout` then only describes the compact form, as a matrix stored by columns.
  std::shared_ptr<const TensorLayout> tensor{};

  const Layout& result_layout() const { return rearranged ? *rearranged : layout; }
  int64_t buffer_elements() const {
    if (tensor) return tensor->span();
    return std::max(layout.buffer_elements(), result_layout().buffer_elements()) +
           saturating_product(batch.count - 1, batch.stride);
  }
  // Whether the buffer, from its offset on, is just the compact form of all the members.
  bool is_compact(const Layout& which) const {
    if (tensor) return tensor->is_compact();
    return which.is_compact() && (batch.count == 1 || (batch.stride == which.span() && !batch.is_shuffled));
  }
  // The host memory that an Operand needs for this.
  double memory_needed() const;
};

// The memory of one operand: the buffer that the backend sees, and compact copies from before and after the call.
// For each case: assign, write `input`, place, make the call, collect, read `output`.
class Operand {
 public:
  // A side that has no guard page has `margin` bytes of poison. Poison also fills the gap before a guard at the end, if
  // the buffer needs one to start at a multiple of `alignment`. Throws std::bad_alloc.
  void assign(const OperandSpec& spec, size_t number, Guard guard, size_t margin, size_t alignment = 1);

  const OperandSpec& spec() const { return spec_; }
  Elements input() const {
    return {spec_.name, spec_.type, spec_.layout.shape, input_, spec_.batch.count, spec_.tensor.get()};
  }
  Elements output() const {
    return {spec_.name, spec_.type, spec_.result_layout().shape, output_, spec_.batch.count, spec_.tensor.get()};
  }

  std::span<std::byte> buffer() const { return region_.subspan(front_margin_, buffer_bytes_); }
  // The buffer with its margins.
  std::span<std::byte> region() const { return region_; }

  bool is_guarded_at(const std::byte* address) const { return buffer_arena_.is_guard(address); }

  // Writes the input into the buffer, with poison everywhere else.
  void place();
  // Takes the output from the buffer, and says what else the call changed, if anything.
  std::optional<std::string> collect();
  // If this NaN is the operand's poison, where it lay: "from the padding of A, at A(3,0)".
  std::optional<std::string> source_of(double nan) const;
  void trim();

  // These two are for a compact operand that the call only writes.
  // For each element, whether it still holds its poison, or a NaN that was computed from that.
  std::vector<uint8_t> still_poisoned() const;
  // An integer result may equal its poison by chance. A second call with the poison inverted shows if it was written.
  void invert_poison() { is_inverted_ = !is_inverted_; }

 private:
  // Calls visit(begin, end) on the region's bytes that hold no element. If the gaps are too many, it only returns
  // false.
  template <class Visit>
  bool for_each_gap(const Layout& layout, Visit visit) const;
  std::optional<std::string> find_changed_input() const;
  bool holds_element_at(size_t region_byte) const;
  std::string describe_change(size_t region_byte) const;
  // Says where a byte lies that belongs to no element, such as in the padding or past the end.
  std::string describe_place(size_t region_byte, const Layout& layout, std::string_view preposition) const;

  OperandSpec spec_{};
  const Poison* poison_ = nullptr;
  Arena buffer_arena_;
  Arena input_arena_;
  Arena output_arena_;
  std::span<std::byte> region_;
  size_t front_margin_ = 0;
  size_t buffer_bytes_ = 0;
  std::byte* input_ = nullptr;
  std::byte* output_ = nullptr;
  bool is_in_buffer_ = false;  // whether the input was made in the buffer, and so has no copy
  bool is_inverted_ = false;
  std::optional<uint64_t> hash_before_;
};

}  // namespace ksweep
