#include "common/blas_call.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "common/blas_batch.hpp"
#include "ksweep/element_type.hpp"

namespace ksweep::plugin {
namespace {

using enum BlasFlag;

BlasFlag also_conjugated(BlasFlag transposition) {
  return transposition == as_is ? conjugated : transposition == transposed ? adjoint : transposed;
}

}  // namespace

void BlasCall::read(const Signature& routine, const Call& call) {
  routine_ = &routine;
  order_ = routine.has_matrix ? flag_of(call.text("order")) : column_major;
  result_ = routine.facts.result != Returned::nothing ? &call.operand("result") : nullptr;
  const ksweep_argument* same = routine.facts.may_share_inputs && is_complex(routine.type) && routine.takes("y")
                                    ? ksweep_find_argument(&call.abi(), "sameInputs")
                                    : nullptr;
  has_one_vector_ = same != nullptr && same->text == std::string_view("true");
  arguments_.clear();
  for (const Parameter& parameter : routine.parameters) {
    const char* name = parameter.name;
    if (parameter.is_operand()) {
      arguments_.push_back({name, &call.operand(name)});
    } else if (parameter.kind == Parameter::Kind::flag) {
      arguments_.push_back({name, flag_of(call.text(name))});
    } else if (parameter.kind == Parameter::Kind::integer) {
      arguments_.push_back({name, call.integer(name)});
    } else {
      arguments_.push_back({name, BlasScalar{call.scalar(name), routine.type_of(parameter)}});
    }
  }
  if (routine.facts.is_matrix_copy && is_complex(routine.type) && call.text("conjA") == "true") {
    *flag("transA") = also_conjugated(*flag("transA"));
  }
}

void BlasCall::replace_arguments(std::vector<BlasArgument> arguments) {
  order_ = column_major;
  arguments_ = std::move(arguments);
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
    } else if (vectors.empty() || !has_one_vector_) {
      vectors.push_back(std::get<const ksweep_operand*>(argument->value));
    }
  }
  return vectors;
}

// Read by columns, each matrix is its own transpose; for a Hermitian one that is its conjugate.
std::vector<const ksweep_operand*> BlasCall::make_column_major() {
  if (order_ == column_major) return {};
  order_ = column_major;
  if (BlasFlag* triangle = flag("uplo")) *triangle = *triangle == upper ? lower : upper;
  if (BlasFlag* side = flag("side")) *side = *side == left ? right : left;
  swap_values({{"M", "N"}, {"KL", "KU"}});
  const RowMajor rule = routine_->facts.row_major;
  if (rule == RowMajor::swap_factors) swap_values({{"transA", "transB"}, {"A", "B"}, {"lda", "ldb"}});
  if (rule == RowMajor::swap_vectors || rule == RowMajor::swap_conjugated_vectors)
    swap_values({{"x", "y"}, {"incx", "incy"}});
  if (rule == RowMajor::swap_conjugated_vectors) return conjugate({"x", "y"});
  if (rule == RowMajor::flip_transposition || rule == RowMajor::hermitian)
    return flip_transposition(rule == RowMajor::hermitian);
  return {};
}

std::vector<const ksweep_operand*> BlasCall::flip_transposition(bool is_hermitian) {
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
