#include "common/blas_call.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

#include "common/blas_batch.hpp"
#include "common/element_size.hpp"

namespace ksweep::plugin {
namespace {

using enum BlasFlag;

struct Spelling {
  BlasFlag flag;
  std::string_view word;
  char letter;
};

constexpr std::array<Spelling, 12> spellings{{{row_major, "row", 'R'},
                                              {column_major, "column", 'C'},
                                              {as_is, "n", 'N'},
                                              {transposed, "t", 'T'},
                                              {adjoint, "c", 'C'},
                                              {conjugated, "", 'R'},
                                              {upper, "upper", 'U'},
                                              {lower, "lower", 'L'},
                                              {non_unit, "nonunit", 'N'},
                                              {unit, "unit", 'U'},
                                              {left, "left", 'L'},
                                              {right, "right", 'R'}}};

BlasFlag flag_of(std::string_view word) { return std::ranges::find(spellings, word, &Spelling::word)->flag; }

BlasFlag also_conjugated(BlasFlag transposition) {
  return transposition == as_is ? conjugated : transposition == transposed ? adjoint : transposed;
}

}  // namespace

char letter_of(BlasFlag flag) { return std::ranges::find(spellings, flag, &Spelling::flag)->letter; }

void BlasCall::read(const BlasRoutine& routine, const Call& call) {
  routine_ = &routine;
  order_ = routine.has_matrix ? flag_of(call.text("order")) : column_major;
  result_ = ksweep_find_operand(&call.abi(), "result");
  arguments_.clear();
  for (const auto& text : routine.arguments) {
    const char* name = text.c_str();
    if (const auto* operand = ksweep_find_operand(&call.abi(), name)) {
      arguments_.push_back({name, operand});
      continue;
    }
    const auto& given = call.argument(name);
    if (given.kind == KSWEEP_OPTION_CHOICE) {
      arguments_.push_back({name, flag_of(given.text)});
    } else if (given.kind == KSWEEP_OPTION_INTEGER) {
      arguments_.push_back({name, given.integer});
    } else {
      const ksweep_type type = given.kind == KSWEEP_OPTION_COMPLEX ? routine.type : real_type(routine.type);
      arguments_.push_back({name, BlasScalar{{given.real, given.imaginary}, type}});
    }
  }
  if (routine.facts.is_matrix_copy && is_complex(routine.type) && call.text("conjA") == "true") {
    *flag("transA") = also_conjugated(*flag("transA"));
  }
}

void BlasCall::require_32_bits(const Call& call) {
  for (const auto* const* argument = call.abi().arguments; *argument != nullptr; ++argument) {
    const std::string_view name = (*argument)->name;
    if (std::abs((*argument)->integer) <= std::numeric_limits<int32_t>::max() || name.starts_with("off") ||
        name.starts_with("stride") || name == "gap" || name == "draw" || name == "calls")
      continue;
    throw Error(KSWEEP_UNSUPPORTED, fmt::format("{} does not fit the library's 32-bit integers", name));
  }
}

BlasArgument* BlasCall::find(std::string_view name) {
  const auto found =
      std::ranges::find_if(arguments_, [&](const BlasArgument& argument) { return argument.name == name; });
  return found == arguments_.end() ? nullptr : &*found;
}

BlasFlag* BlasCall::flag(std::string_view name) {
  BlasArgument* argument = find(name);
  return argument != nullptr ? &std::get<BlasFlag>(argument->value) : nullptr;
}

void BlasCall::swap_values(std::initializer_list<std::pair<std::string_view, std::string_view>> pairs) {
  for (const auto& [first, second] : pairs) {
    if (find(first) != nullptr && find(second) != nullptr) std::swap(find(first)->value, find(second)->value);
  }
}

std::vector<const ksweep_operand*> BlasCall::conjugate(std::initializer_list<std::string_view> names) {
  std::vector<const ksweep_operand*> vectors;
  for (const auto name : names) {
    BlasArgument* argument = is_complex(routine_->type) ? find(name) : nullptr;
    if (argument == nullptr) continue;
    if (auto* scalar = std::get_if<BlasScalar>(&argument->value)) {
      scalar->value = std::conj(scalar->value);
    } else {
      vectors.push_back(std::get<const ksweep_operand*>(argument->value));
    }
  }
  return vectors;
}

// Read by columns, each matrix is its own transpose; for a Hermitian one that is its conjugate.
std::vector<const ksweep_operand*> BlasCall::make_column_major() {
  if (order_ == column_major) return {};
  order_ = column_major;
  const std::string& family = routine_->family;
  if (BlasFlag* triangle = flag("uplo")) *triangle = *triangle == upper ? lower : upper;
  if (BlasFlag* side = flag("side")) *side = *side == left ? right : left;
  swap_values({{"M", "N"}, {"KL", "KU"}});
  if (flag("side") != nullptr || routine_->facts.is_matrix_copy) return {};

  if (family.starts_with("gemm")) {
    swap_values({{"transA", "transB"}, {"A", "B"}, {"lda", "ldb"}});
    return {};
  }
  if (family.starts_with("ger")) {
    swap_values({{"x", "y"}, {"incx", "incy"}});
    return family == "gerc" ? conjugate({"x", "y"}) : std::vector<const ksweep_operand*>{};
  }
  const bool is_hermitian = family.starts_with('h');
  bool conjugates = is_hermitian;
  if (BlasFlag* transposition = flag("transA")) {
    conjugates |= *transposition == adjoint;
    *transposition = *transposition != as_is ? as_is : is_hermitian ? adjoint : transposed;
  }
  return conjugates ? conjugate({"alpha", "beta", "x", "y"}) : std::vector<const ksweep_operand*>{};
}

int64_t index_from_zero(int64_t from_one, const Call& call) {
  const bool may_return_at_once = call.integer("N") == 0 || call.integer("incx") < 0;
  if (!may_return_at_once) return from_one - 1;
  return from_one == 0 ? 0 : call.integer("N") == 0 ? from_one : from_one - 1;
}

// By its bits, so that doing it twice restores even a NaN.
void conjugate_vector(const ksweep_operand& vector, void* data) {
  const size_t size = element_size(vector.type);
  for (int64_t member = 0; member < distinct_members(vector); ++member) {
    auto* last_bytes = static_cast<std::byte*>(data) + bytes_to_member(vector, member) + size - 1;
    for (int64_t i = 0; i < vector.extents[0]; ++i)
      last_bytes[i * std::abs(vector.strides[0]) * size] ^= std::byte{0x80};
  }
}

}  // namespace ksweep::plugin
