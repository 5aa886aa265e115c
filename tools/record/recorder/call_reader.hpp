#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "common/convention.hpp"
#include "tools/record/call_table.hpp"

namespace ksweep::recording {

// The arguments of any BLAS call as they arrive. On x86-64 and aarch64, floating-point values have registers of their
// own, and everything else takes the next 64-bit word, whatever lies between them in the signature.
struct RawArguments {
  std::array<uint64_t, 18> words{};
  std::array<double, 2> floats{};  // a float is the low half of one
};

// Reads the case back from the arguments of one symbol. Once it is made it allocates nothing, since it runs in a
// program's threads.
class CallReader {
 public:
  CallReader(const Signature& routine, const plugin::Convention& convention, bool has_wide_integers);

  // The most words that a caller passes, the hidden ones included.
  size_t word_count() const { return word_count_; }
  bool returns_integer() const { return routine_->facts.result == Returned::index; }
  bool may_take_result_first() const { return is_fortran_ && routine_->returns_complex(); }
  bool may_lack_order() const { return is_fortran_ && routine_->facts.is_matrix_copy; }

  // Equal for equal cases, through either interface.
  CallKey key_of(const RawArguments& raw) const;
  // The same for all values of a scalar but those that libraries treat apart, such as 0 and 1.
  CallKey without_scalars(CallKey key) const;
  void write_line(const CallKey& key, std::span<char> line) const;

 private:
  enum class Kind { flag, integer, real, complex, rotation };
  struct Field {
    std::string_view name;
    Kind kind;
    bool is_in_float;
    size_t source;  // among the words or the floats
    size_t place;   // in the key
  };

  int64_t integer_in(uint64_t word) const;
  double real_at(const void* address, size_t index) const;
  void read(const Field& field, const RawArguments& raw, std::span<uint64_t> into) const;
  bool has_same_inputs(const RawArguments& raw, const CallKey& key) const;

  const Signature* routine_;
  bool is_fortran_;
  bool has_wide_integers_;
  bool is_single_;
  std::vector<Field> fields_;
  std::vector<size_t> twin_inputs_;  // the words of the operands, if the first two may be one
  size_t word_count_ = 0;
};

}  // namespace ksweep::recording
