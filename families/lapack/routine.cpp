#include "families/lapack/routine.hpp"

#include <limits>
#include <map>

#include "base/text.hpp"
#include "families/blas/options.hpp"
#include "families/lapack/job.hpp"
#include "families/lapack/options.hpp"
#include "function/common_options.hpp"

namespace ksweep::lapack {
namespace {

constexpr int64_t default_order = 64;
// A call costs O(n³) and many are iterative, so a sweep makes fewer and smaller ones than for BLAS.
constexpr uint64_t random_cases = 600;
constexpr int64_t largest_unlisted_size = 80;
constexpr double probing = 0.3;

bool is_number(std::string_view text) { return text.find_first_not_of("0123456789") == std::string_view::npos; }

Parameter parse_parameter(std::string_view word) {
  const auto cut = [&](char mark) {
    const size_t place = word.find(mark);
    const auto rest = place == std::string_view::npos ? "" : word.substr(place + 1);
    word = word.substr(0, place);
    return std::string(rest);
  };
  Parameter parameter;
  parameter.default_value = cut('=');
  parameter.needed_word = cut('?');
  parameter.label = cut('@');
  parameter.is_required = word.ends_with('!');
  parameter.is_option = word[0] != '~';
  parameter.is_in_bench = word[0] != '+';
  parameter.is_printed = word[0] != '-' && parameter.is_in_bench;
  cut('!');
  if (word.starts_with("~-")) parameter.is_printed = false;
  parameter.name = word.substr(word.find_first_not_of("-~+"));
  if (parameter.label.empty())
    parameter.label = parameter.name.size() == 1 ? lower_case(parameter.name) : parameter.name;
  if (parameter.name.starts_with("stride") && parameter.default_value.empty())
    parameter.default_value = usual_stride(parameter.name);
  return parameter;
}

struct Described {
  Routine routine;
  std::vector<Parameter> parameters{};
};

const std::vector<Described>& described_routines() {
  static const auto all = [] {
    std::vector<Described> described;
    for (const auto& routines :
         {lu_routines(), cholesky_routines(), indefinite_routines(), orthogonal_routines(), reflector_routines(),
          least_squares_routines(), bidiagonal_routines(), svd_routines(), tridiagonal_routines(), eigen_routines()}) {
      for (const Routine& routine : routines) {
        described.push_back({routine});
        for (const auto word : split(routine.parameters, ' '))
          described.back().parameters.push_back(parse_parameter(word));
      }
    }
    return described;
  }();
  return all;
}

const Described& described_as(const Function& function) {
  static const auto by_family = [] {
    std::map<std::string_view, const Described*> index;
    for (const auto& described : described_routines()) index[described.routine.family] = &described;
    return index;
  }();
  return *by_family.at(function.family);
}

void derive_sizes(const std::vector<Parameter>& parameters, Problem& problem) {
  for (const Parameter& parameter : parameters) {
    const auto index = problem.function().space.find(parameter.name);
    if (!index || has_value(problem.arguments()[*index]) || problem.function().space.options[*index].role != Role::size)
      continue;
    // Only M has no rule. Like N when it is left out, it makes the matrix square.
    if (!parameter.default_value.empty()) {
      problem.settle(parameter.name, evaluate(parameter.default_value, problem));
    } else {
      problem.settle(parameter.name, has_value(problem.argument("N")) ? problem.integer("N") : default_order);
    }
  }
}

// Some kinds hold nothing new for a routine, and so are not swept, but are legal.
bool takes_kind(const Routine& routine, MatrixKind kind, bool is_complex) {
  using enum MatrixKind;
  const bool has_spectrum = routine.kinds.has(ill_conditioned);
  if (kind == imaginary && !is_complex) return false;
  if (has_spectrum && (kind == clustered || kind == repeated)) return true;
  const bool is_definite = !routine.kinds.has(imaginary);
  return routine.kinds.has(kind) || (kind == indefinite && has_spectrum && !is_definite);
}

void describe_solver(Problem& problem) {
  const Described& described = described_as(problem.function());
  derive_sizes(described.parameters, problem);
  const auto& word = std::get<Word>(problem.argument("matrix")).text();
  const auto kind = static_cast<MatrixKind>(std::ranges::find(matrix_kind_names, word) - matrix_kind_names.begin());
  if (!takes_kind(described.routine, kind, problem.type().is_complex()))
    problem.require(false, fmt::format("{} takes no {} matrix", problem.function().space.function, word));
  problem.require(problem.integer("batch") >= 1, "batch must be at least 1");
  Job job(problem, kind);
  described.routine.describe(job);
}

std::vector<Option> options_of(const Described& described, bool is_complex) {
  OptionSpace space;
  std::vector<Option> strides;
  for (const Parameter& parameter : described.parameters) {
    if (!parameter.is_option) continue;
    Option option = option_named(parameter.name);
    if (option.role == Role::size && parameter.default_value.empty()) {
      if (option.name != "M") option.default_value = default_order;
      if (option.name == "M") option.help += fmt::format(" (default: N if that is given, or else {})", default_order);
    } else if (option.role == Role::size && is_number(parameter.default_value)) {
      option.default_value = parse_integer(parameter.default_value);
    } else if (option.role == Role::size) {
      option.help +=
          fmt::format(" (default: {}{})", parameter.default_value.find(',') == std::string::npos ? "" : "the least of ",
                      parameter.default_value);
    }
    (option.name.starts_with("stride") ? strides : space.options).push_back(std::move(option));
  }
  if (space.find("lda")) space.options.push_back(option_named("offA"));
  space.options.push_back(matrix_option(described.routine.kinds, is_complex));
  space.options.push_back(option_named("batch"));
  space.options.push_back(option_named("batching"));
  if (!described.routine.takes_tau_by_pointers) space.options.back().walk.pop_back();
  if (!strides.empty()) space.options.push_back(option_named("gap"));
  space.options.insert(space.options.end(), strides.begin(), strides.end());
  add_common_options(space);
  std::erase_if(space.options,
                [](const Option& option) { return option.role == Role::data; });  // --matrix stands for it
  space.options.push_back(blas::options_named("calls", false)[0]);
  return std::move(space.options);
}

}  // namespace

void add_solvers(std::vector<Function>& functions) {
  constexpr std::array<ksweep_type, 4> types{KSWEEP_TYPE_F32, KSWEEP_TYPE_F64, KSWEEP_TYPE_C32, KSWEEP_TYPE_C64};
  for (const Described& described : described_routines()) {
    const Routine& routine = described.routine;
    for (const char letter : routine.precisions) {
      const ElementType& type = element_type(types.at(std::string_view("sdcz").find(letter)));
      functions.push_back({.space = {letter + std::string(routine.family), options_of(described, type.is_complex())},
                           .family = std::string(routine.family),
                           .summary = std::string(routine.summary),
                           .type = &type,
                           .describe = describe_solver,
                           .sweep = {random_cases, largest_unlisted_size, routine.sizes_bound_each_other, probing}});
    }
  }
}

const std::vector<Parameter>& parameters_of(const Function& function) { return described_as(function).parameters; }

// A square matrix has no M, which then bounds nothing.
int64_t evaluate(std::string_view expression, const Problem& problem) {
  int64_t least = std::numeric_limits<int64_t>::max();
  for (auto product : split(expression, ',')) {
    const bool is_one_less = product.ends_with("-1");
    if (is_one_less) product.remove_suffix(2);
    if (product == "M" && !problem.has("M")) continue;
    int64_t value = 1;
    for (const auto factor : split(product, '*'))
      value = saturating_product(value, is_number(factor) ? parse_integer(factor) : problem.integer(factor));
    least = std::min(least, value - (is_one_less ? 1 : 0));
  }
  return least;
}

}  // namespace ksweep::lapack
