#include "common/library_gemm.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>

#include "common/blas_batch.hpp"
#include "ksweep/element_type.hpp"

namespace ksweep::plugin {
namespace {

LibraryGemm::Matrix input(const Call& call, const std::string& name) {
  const auto transposition = call.text(("trans" + name).c_str());
  const bool conjugates = (transposition == "c") != is_set(call, ("conj" + name).c_str());
  const bool is_as_is = transposition == "n";
  return {&call.operand(name.c_str()), call.integer(name == "A" ? "lda" : "ldb"),
          is_as_is     ? BlasFlag::as_is
          : conjugates ? BlasFlag::adjoint
                       : BlasFlag::transposed,
          is_as_is && conjugates};
}

// An operand's allocation, as far as the end of its buffer.
class HostCopy {
 public:
  HostCopy(DeviceMemory& memory, const ksweep_operand& operand)
      : memory_(&memory),
        operand_(&operand),
        size_(element_size(operand.type)),
        bytes_(operand.buffer_byte_offset + operand.buffer_elements * size_) {
    memory.download(bytes_.data(), operand.buffer, bytes_.size());
  }

  std::byte* element(int64_t member, int64_t row, int64_t column) {
    const int64_t place =
        operand_->offset + operand_->batch_offsets[member] + row * operand_->strides[0] + column * operand_->strides[1];
    return &bytes_[operand_->buffer_byte_offset + place * size_];
  }

  // Calls change(element, member, row, column) on each element, and uploads the result.
  template <class Change>
  void rewrite(Change change) {
    for (int64_t member = 0; member < distinct_members(*operand_); ++member) {
      for (int64_t column = 0; column < operand_->extents[1]; ++column) {
        for (int64_t row = 0; row < operand_->extents[0]; ++row)
          change(std::span(element(member, row, column), size_), member, row, column);
      }
    }
    memory_->upload(operand_->buffer, bytes_.data(), bytes_.size());
  }

 private:
  DeviceMemory* memory_;
  const ksweep_operand* operand_;
  size_t size_;
  std::vector<std::byte> bytes_;
};

void conjugate(DeviceMemory& memory, const LibraryGemm::Matrix& matrix) {
  if (!matrix.needs_conjugating) return;
  HostCopy(memory, *matrix.operand).rewrite([](std::span<std::byte> element, auto...) {
    element.back() ^= std::byte{0x80};  // the sign of the imaginary part
  });
}

}  // namespace

bool is_set(const Call& call, const char* option) {
  const ksweep_argument* argument = ksweep_find_argument(&call.abi(), option);
  return argument != nullptr && argument->text == std::string_view("true");
}

std::vector<Option> with_gemm_extras(const Signature& routine, std::vector<Option> options) {
  if (!routine.facts.has_gemm_extras) return options;
  for (const char* name : {"conjA", "conjB", "separateD"}) options.push_back({.name = name, .walk = "false"});
  return options;
}

std::vector<Option> library_gemm_options() {
  return with_gemm_extras(*find_signature("sgemm"), BatchSupport{true, true}.options());
}

bool has_gemm_extras(const Call& call) {
  return call.has("separateD") && (is_set(call, "separateD") || is_set(call, "conjA") || is_set(call, "conjB"));
}

bool is_extended_gemm(const Call& call) {
  return has_gemm_extras(call) ||
         (call.has("separateD") && (call.integer("batch") > 1 || call.text("batching") == "pointers"));
}

std::string gemm_composition(const Call& call, const std::string& library_calls) {
  if (!has_gemm_extras(call)) return "";
  std::vector<std::string> changes;
  if (is_set(call, "separateD")) changes.emplace_back("C copied to D");
  for (const std::string name : {"A", "B"}) {
    if (is_set(call, ("conj" + name).c_str()) && input(call, name).needs_conjugating)
      changes.push_back(name + " conjugated");
  }
  return changes.empty() ? "" : fmt::format("{}, with {} on the host", library_calls, fmt::join(changes, " and "));
}

void require_composable_gemm(const Call& call) {
  if (!has_gemm_extras(call) || !is_set(call, "sameInputs")) return;
  if (input(call, "A").needs_conjugating || input(call, "B").needs_conjugating)
    throw Error(KSWEEP_UNSUPPORTED, "the library cannot conjugate without transposing, and A and B are one matrix");
}

LibraryGemm::LibraryGemm(const Call& call)
    : a(input(call, "A")),
      b(input(call, "B")),
      c(is_set(call, "separateD") ? Matrix{&call.operand("D"), call.integer("ldd")}
                                  : Matrix{&call.operand("C"), call.integer("ldc")}),
      m(call.integer("M")),
      n(call.integer("N")),
      k(call.integer("K")),
      batch(call.integer("batch")),
      by_pointers(call.text("batching") == "pointers"),
      old_c_(is_set(call, "separateD") && call.scalar("beta") != 0.0 ? &call.operand("C") : nullptr) {
  if (call.text("order") == "column") return;
  std::swap(a, b);
  std::swap(m, n);
}

std::vector<BlasArgument> LibraryGemm::arguments(const Call& call) const {
  const auto scalar = [&](const char* name) {
    return BlasArgument{name, BlasScalar{call.scalar(name), call.abi().compute_type}};
  };
  return {{"transA", a.transposition},
          {"transB", b.transposition},
          {"M", m},
          {"N", n},
          {"K", k},
          scalar("alpha"),
          {"A", a.operand},
          {"lda", a.leading},
          {"B", b.operand},
          {"ldb", b.leading},
          scalar("beta"),
          {"C", c.operand},
          {"ldc", c.leading}};
}

void LibraryGemm::run(DeviceMemory& memory, const std::function<void()>& library,
                      const std::function<void()>& wait) const {
  if (old_c_ != nullptr) {
    wait();
    HostCopy from(memory, *old_c_);
    HostCopy(memory, *c.operand).rewrite([&](std::span<std::byte> element, auto... place) {
      std::memcpy(element.data(), from.element(place...), element.size());
    });
  }
  for (const auto& matrix : {a, b}) conjugate(memory, matrix);
  library();
  if (a.needs_conjugating || b.needs_conjugating) wait();
  for (const auto& matrix : {a, b}) conjugate(memory, matrix);
}

}  // namespace ksweep::plugin
