#include "families/lapack/routine.hpp"

#include <algorithm>
#include <cctype>
#include <limits>
#include <map>

#include "base/text.hpp"
#include "families/common/options.hpp"
#include "families/lapack/described/function.hpp"
#include "families/lapack/job.hpp"
#include "families/lapack/options.hpp"
#include "families/lapack/spectra/hard_cases.hpp"
#include "function/point.hpp"
#include "signatures/description.hpp"

namespace ksweep::lapack {
namespace {

constexpr int64_t default_order = 64;
// A call costs O(n³) and many are iterative, so a sweep makes fewer and smaller ones than for BLAS.
constexpr uint64_t random_cases = 600;
constexpr int64_t largest_unlisted_size = 80;
constexpr double probing = 0.3;
constexpr double element_cost = 100;

constexpr std::array usual_size_defaults{SizeDefault{"nrhs", "N"}, SizeDefault{"K", "N"}, SizeDefault{"nb", "N"},
                                         SizeDefault{"nev", "N,5"}};

// Empty for the size that the others follow: M if the matrix need not be square, and else N.
std::string_view default_of(std::string_view size, const Routine& routine, bool has_m) {
  const SizeDefault& own = routine.facts.size_default;
  if (size == own.size) return own.least_of;
  if (size == "N") return has_m && own.size != "M" ? "M" : "";
  const auto* const usual = std::ranges::find(usual_size_defaults, size, &SizeDefault::size);
  return usual != usual_size_defaults.end() ? usual->least_of : "";
}

void derive_sizes(const Routine& routine, Problem& problem) {
  const auto& options = problem.function().space.options;
  for (size_t i = 0; i < options.size(); ++i) {
    if (options[i].role != Role::size || has_value(problem.arguments()[i])) continue;
    const auto least_of = default_of(options[i].name, routine, problem.has("M"));
    if (least_of.empty()) {  // so this is M, and the matrix is made square
      problem.settle("M", has_value(problem.argument("N")) ? problem.integer("N") : default_order);
      continue;
    }
    int64_t least = std::numeric_limits<int64_t>::max();
    for (const auto bound : split(least_of, ','))
      least = std::min(least, std::isdigit(bound[0]) != 0 ? parse_integer(bound) : problem.integer(bound));
    problem.settle(options[i].name, least);
  }
}

void state_default(Option& size, std::string_view least_of) {
  if (!least_of.empty()) {
    size.help += fmt::format(" (default: {}{})", split(least_of, ',').size() > 1 ? "the least of " : "", least_of);
  } else if (size.name == "M") {
    size.help += fmt::format(" (default: N if that is given, or else {})", default_order);
  } else {
    size.default_value = default_order;
  }
}

// Some kinds hold nothing new for a routine, and so are not swept, but are legal.
bool takes_kind(const Routine& routine, MatrixKind kind, bool is_complex) {
  using enum MatrixKind;
  const bool has_spectrum = routine.kinds.has(ill_conditioned);
  if (is_nonfinite(kind)) return !routine.facts.needs_finite_input;
  if (kind == imaginary && !is_complex) return false;
  if (has_spectrum && (kind == clustered || kind == repeated)) return true;
  const bool is_definite = !routine.kinds.has(imaginary);
  return routine.kinds.has(kind) || (kind == indefinite && has_spectrum && !is_definite);
}

void describe_solver(const Routine& routine, Problem& problem) {
  derive_sizes(routine, problem);
  const MatrixKind kind = matrix_kind_of(problem);
  if (!takes_kind(routine, kind, problem.type().is_complex()))
    problem.require(false, fmt::format("{} takes no {} matrix", problem.function().space.function,
                                       to_text(problem.argument("matrix"))));
  problem.require(problem.integer("batch") >= 1, "batch must be at least 1");
  Job job(problem, kind, routine.kinds);
  routine.describe(job);
}

// These cases stay small: an iteration on NaN runs to its limit, and a hang must be told from that within a second.
void sometimes_nonfinite(const OptionSpace& space, RandomStream& rng, std::vector<Value>& values) {
  constexpr int64_t largest_size = 33;  // past the start of divide and conquer, and one block of 32
  if (!rng.one_in(10)) return;
  for (const size_t size : options_in(space, {Role::size})) {
    if (has_value(values[size]) && std::get<int64_t>(values[size]) > largest_size) return;
  }
  values[*space.find("matrix")] = Word(rng.one_in(2) ? "infinite" : "nan");
}

void sometimes_hard_or_nonfinite(const OptionSpace& space, RandomStream& rng, std::vector<Value>& values) {
  spectra::sometimes_hard(space, rng, values);
  sometimes_nonfinite(space, rng, values);
}

void add_batch_options(const SolverFacts& facts, const Signature& signature, std::vector<Option>& options) {
  options.push_back(option_named("batch"));
  options.push_back(option_named("batching"));
  if (!facts.takes_tau_by_pointers) options.back().walk.pop_back();
  if (!facts.has_strides) return;
  options.push_back(option_named("gap"));
  for (const Parameter& parameter : signature.parameters) {
    const auto stride = stride_option_name(parameter.name);
    const bool is_new = std::ranges::count(options, stride, &Option::name) == 0;
    if (parameter.is_operand() && is_option_name(stride) && is_new) options.push_back(option_named(stride));
  }
}

// Their order is part of each problem's key.
OptionSpace space_of(const Routine& routine, const Signature& signature) {
  OptionSpace space{signature.name, {}};
  auto& options = space.options;
  for (const Parameter& parameter : signature.parameters) {
    if (parameter.is_option()) options.push_back(option_named(parameter.name));
  }
  if (!routine.facts.own_option.empty()) {
    const Option& own = option_named(routine.facts.own_option);
    options.insert(own.role == Role::flag ? options.begin() : options.end(), own);
  }
  for (Option& option : options) {
    if (option.role == Role::size && !has_value(option.default_value))
      state_default(option, default_of(option.name, routine, space.find("M").has_value()));
  }
  add_solver_options(signature, routine.kinds, routine.facts, space);
  return space;
}

// The length of a workspace is the caller's choice.
bool asks_for_workspace(const Signature& signature) {
  for (size_t i = 0; i < signature.parameters.size(); ++i) {
    const Parameter& parameter = signature.parameters[i];
    const bool is_computed = signature.description != nullptr ? static_cast<bool>(signature.description->sizes[i])
                                                              : parameter.size != nullptr;
    if (parameter.kind == Parameter::Kind::scratch_size && !is_computed) return true;
  }
  return false;
}

Function outline_function(const Signature& signature, std::string_view summary) {
  return {.space = {signature.name, {}},
          .family = std::string(signature.family),
          .summary = std::string(summary),
          .type = &element_type(signature.type)};
}

Function table_function(const Routine& routine, const Signature& signature) {
  Function outline = outline_function(signature, routine.summary);
  outline.complete = [routine, &signature](Function& function) {
    function.space.options = space_of(routine, signature).options;
    function.describe = [routine](Problem& problem) { describe_solver(routine, problem); };
    function.sweep = solver_hints(routine.facts.needs_finite_input);
    function.sweep.sizes_bound_each_other = routine.facts.sizes_bound_each_other;
  };
  return outline;
}

Function described_function(const Signature& signature, const DescriptionOutline& text) {
  Function outline = outline_function(signature, text.summary);
  outline.has_only_contract = !text.has_check;
  outline.complete = [&signature](Function& function) { complete_described(signature, function); };
  return outline;
}

}  // namespace

void add_solver_options(const Signature& signature, MatrixKinds kinds, const SolverFacts& facts, OptionSpace& space) {
  auto& options = space.options;
  if (space.find("lda")) options.push_back(option_named("offA"));
  options.push_back(matrix_option(kinds, element_type(signature.type).is_complex()));
  if (asks_for_workspace(signature)) options.push_back(option_named("workspace"));
  add_batch_options(facts, signature, options);
  add_common_options(space);
  std::erase_if(options, [](const Option& option) { return option.role == Role::data; });  // --matrix stands for it
  options.push_back(calls_option());
}

SweepHints solver_hints(bool needs_finite_input) {
  return {.random_cases = random_cases,
          .largest_unlisted_size = largest_unlisted_size,
          .probing = probing,
          .element_cost = element_cost,
          .vary_random_case = needs_finite_input ? spectra::sometimes_hard : sometimes_hard_or_nonfinite};
}

MatrixKind matrix_kind_of(const Problem& problem) {
  const auto& word = std::get<Word>(problem.argument("matrix")).text();
  return static_cast<MatrixKind>(std::ranges::find(matrix_kind_names, word) - matrix_kind_names.begin());
}

void add_solvers(std::vector<Function>& functions) {
  std::map<std::string_view, Routine> table;
  for (const auto& routines :
       {lu_routines(), cholesky_routines(), indefinite_routines(), orthogonal_routines(), reflector_routines(),
        least_squares_routines(), bidiagonal_routines(), svd_routines(), tridiagonal_routines(), eigen_routines()}) {
    for (const Routine& routine : routines) table.emplace(routine.family, routine);
  }
  functions.reserve(lapack_outlines().size());
  for (const Popularity popularity : {Popularity::popular, Popularity::common, Popularity::rare}) {
    for (const Signature& signature : lapack_outlines()) {
      if (signature.facts.popularity != popularity) continue;
      const auto text = outline_of(signature);
      functions.push_back(text ? described_function(signature, *text)
                               : table_function(table.at(signature.real_family), signature));
    }
  }
}

}  // namespace ksweep::lapack
