#include "cpu_blas/illegal_argument.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "common/element_size.hpp"
#include "cpu_blas/interfaces.hpp"
#include "cpu_blas/xerbla.hpp"

namespace ksweep::plugin {
namespace {

constexpr const char* illegal_option = "illegal";
constexpr const char* nothing_illegal = "none";

// The extent along which the matrix's elements are adjacent. With a leading dimension of 1, either may be.
int64_t least_leading_dimension(const ksweep_operand& matrix) {
  if (matrix.strides[0] == matrix.strides[1]) return std::min(matrix.extents[0], matrix.extents[1]);
  return matrix.extents[matrix.strides[0] == 1 ? 0 : 1];
}

std::span<const std::byte> memory_of(const ksweep_operand& operand) {
  const size_t size = element_size(operand.type);
  return {static_cast<const std::byte*>(operand.data), (operand.buffer_elements - operand.offset) * size};
}

// The outputs of a call, as they are now. Integers are left out: LAPACK sets info, and may clear a count before its
// checks.
class SavedOutputs {
 public:
  explicit SavedOutputs(const Call& call) {
    for (const auto* const* operand = call.abi().operands; *operand != nullptr; ++operand) {
      const auto memory = memory_of(**operand);
      if ((*operand)->access != KSWEEP_READ && !element_type((*operand)->type).is_integer)
        saved_.emplace_back(*operand, std::vector(memory.begin(), memory.end()));
    }
  }

  // The name of one that has changed since, or null.
  const char* changed() const {
    const auto has_changed = [](const auto& saved) {
      return !std::ranges::equal(memory_of(*saved.first), saved.second);
    };
    const auto found = std::ranges::find_if(saved_, has_changed);
    return found == saved_.end() ? nullptr : found->first->name;
  }

  void restore() const {
    for (const auto& [operand, bytes] : saved_) std::ranges::copy(bytes, static_cast<std::byte*>(operand->data));
  }

 private:
  std::vector<std::pair<const ksweep_operand*, std::vector<std::byte>>> saved_;
};

// Only Fortran's numbers are defined. For CBLAS, some libraries count the order and some do not, and a row-major call
// often gets the numbers of its column-major twin.
bool is_right_number(const Call& call, const ArgumentList& arguments, size_t place, int64_t named) {
  const auto number = static_cast<int64_t>(place) + 1;
  if (std::string_view(arguments.arguments()[0].name) != "order") return named == number;
  return named == number || named == number - 1 || call.text("order") == "row";
}

}  // namespace

void add_illegal_option(const Signature& routine, std::vector<Option>& options) {
  std::string words = nothing_illegal;
  for (const Parameter& parameter : routine.parameters) {
    const std::string_view name = parameter.name;
    const bool is_index = name == "il" || name == "iu";  // checked only for some ranges of eigenvalues
    if (parameter.kind == Parameter::Kind::flag || (parameter.kind == Parameter::Kind::integer && !is_index))
      words.append(",").append(parameter.name);
  }
  options.push_back({.name = illegal_option,
                     .kind = KSWEEP_OPTION_CHOICE,
                     .accepts = words,
                     .default_value = nothing_illegal,
                     .help = "an argument that is illegal in a further call, which the library must refuse",
                     .is_condition = true});
}

bool has_illegal_argument(const Call& call) {
  const ksweep_argument* given = ksweep_find_argument(&call.abi(), illegal_option);
  return given != nullptr && std::string_view(given->text) != nothing_illegal;
}

IllegalArgument illegal_argument_of(const Call& call, const Signature& routine, const ArgumentList& arguments) {
  const std::string_view name = call.text(illegal_option);
  const auto& all = arguments.arguments();
  const size_t place = std::ranges::find(all, name, &PassedArgument::name) - all.begin();
  if (all[place].kind == PassedArgument::Kind::letter) return {place, '/'};
  if (routine.find(name)->kind == Parameter::Kind::flag)
    return {place, '/', name.starts_with("trans") ? 'N' : name == "side" ? 'L' : 'U'};
  if (!name.starts_with("ld")) return {place, name.starts_with("inc") ? 0 : -1};
  const ksweep_operand& matrix = *all.at(place - 1).operand;
  if (matrix.extents[0] == 0) return {place, -1};
  const bool is_transposed = is_row_major(interface_of(call, LibraryInterface::fortran));
  return {place, (is_transposed ? matrix.extents[1] : least_leading_dimension(matrix)) - 1};
}

void require_refusal(const Call& call, const Signature& routine, ArgumentList& arguments,
                     const std::function<std::optional<int64_t>(char stale_letter)>& invoke) {
  const auto [place, value, stale_letter] = illegal_argument_of(call, routine, arguments);
  const SavedOutputs outputs(call);
  const XerblaWatch watch;
  const int64_t legal = arguments.replace(place, value);
  const auto info = invoke(stale_letter);
  arguments.replace(place, legal);

  const PassedArgument& argument = arguments.arguments()[place];
  const auto interface = interface_of(call, LibraryInterface::fortran);
  // By rows, LAPACKE need not look at the leading dimension of a matrix that the call does not use.
  const bool is_unused = is_row_major(interface) && value < 0 && std::string_view(argument.name).starts_with("ld");
  // It looks for NaN before it checks a leading dimension, and transposes its outputs even after a refusal. The legal
  // call that follows must not get what that leaves.
  if (is_lapacke(interface) && (info < 0 || is_unused)) return outputs.restore();
  std::string fault;
  if (info && *info != -static_cast<int64_t>(place + 1)) {
    fault = *info < 0 ? fmt::format("is argument {}, but info is {}", place + 1, *info) : "was not reported in info";
  } else if (!info && !watch.argument()) {
    fault = "was not reported to xerbla";
  } else if (!info && !is_right_number(call, arguments, place, *watch.argument())) {
    fault = fmt::format("is argument {}, but xerbla was told {}", place + 1, *watch.argument());
  } else if (const char* changed = outputs.changed()) {
    fault = fmt::format("was reported, but {} was changed", changed);
  } else {
    return;
  }
  const bool is_letter = argument.kind == PassedArgument::Kind::letter;
  throw Error(KSWEEP_UNCHECKED_ARGUMENT,
              fmt::format("the illegal {} = {} {}", argument.name,
                          is_letter ? fmt::format("'{}'", static_cast<char>(value)) : std::to_string(value), fault));
}

}  // namespace ksweep::plugin
