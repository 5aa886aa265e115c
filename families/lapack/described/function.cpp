#include "families/lapack/described/function.hpp"

#include <array>
#include <memory>

#include "families/common/options.hpp"
#include "families/lapack/described/inputs.hpp"
#include "families/lapack/described/operands.hpp"
#include "families/lapack/described/outputs.hpp"
#include "families/lapack/options.hpp"
#include "families/lapack/routine.hpp"
#include "ksweep/plugin.hpp"

namespace ksweep::lapack {
namespace {

bool is_in_set(std::string_view name, size_t kind, const RoutineDescription& user) {
  constexpr std::array<std::pair<std::string_view, MatrixKinds>, 6> sets{{{"structures", kinds::structures},
                                                                          {"solvable", kinds::solvable},
                                                                          {"invertible", kinds::invertible},
                                                                          {"factorable", kinds::factorable},
                                                                          {"spectral", kinds::spectral},
                                                                          {"banded", kinds::banded}}};
  for (const auto& [set_name, set] : sets) {
    if (set_name == name) return set.has(static_cast<MatrixKind>(kind));
  }
  if (name != "always" && std::ranges::count(matrix_kind_names, name) == 0)
    throw std::logic_error(fmt::format("{}: there is no kind of matrix {}", user.place, name));
  return name == "always" || name == matrix_kind_names.at(kind);
}

MatrixKinds kinds_named(const std::vector<std::string>& names, const RoutineDescription& user) {
  MatrixKinds found{};
  for (size_t kind = 0; kind < matrix_kind_names.size(); ++kind) {
    bool is_in = false;
    for (const std::string_view name : names) {
      if (is_in_set(name.substr(name.starts_with('-') ? 1 : 0), kind, user)) is_in = !name.starts_with('-');
    }
    if (is_in) found = found.with({static_cast<MatrixKind>(kind)});
  }
  return found;
}

Option option_from(const OptionDescription& text) {
  using enum OptionDescription::Sort;
  std::string help = text.help;
  if (text.usual) help += text.sort == index ? "; -1: " + text.usual_text : " (default: " + text.usual_text + ")";
  switch (text.sort) {
    case flag: break;
    case size: return size_option(text.name, "", text.values, help);
    case width: return listed_option(text.name, Kind::integer, Role::bandwidth, text.values, help);
    case index: return listed_option(text.name, Kind::integer, Role::extra, "-1," + text.values, help);
    case real: return listed_option(text.name, Kind::real, Role::scalar, text.values, help);
    case scalar: return listed_option(text.name, Kind::complex, Role::scalar, text.values, help);
    case increment: return listed_option(text.name, Kind::integer, Role::increment, text.values, help);
  }
  std::string words;
  for (const FlagWord& word : text.words) words.append(words.empty() ? "" : ",").append(word.word);
  return flag_option(text.name, words, help);
}

void add_own_options(const RoutineDescription& routine, OptionSpace& space) {
  for (const OptionDescription& text : routine.options) {
    Option& option = space.options.emplace_back(option_from(text));
    if (text.sort == OptionDescription::Sort::scalar && !routine.is_complex) option.kind = Kind::real;
    if (text.sort == OptionDescription::Sort::scalar && routine.is_complex) option.walk.emplace_back(Scalar(0.5, -2));
    const bool follows_nothing =
        !text.usual || (text.name == "N" && text.usual_text == "M" && routine.option("M") == nullptr);
    if (option.role == Role::size && follows_nothing) {
      option.default_value = plugin::Formulas::usual_size;
      option.help = text.help;
    }
  }
  for (const OperandDescription& operand : routine.operands) {
    if (operand.parameter.kind != Parameter::Kind::matrix) continue;
    space.options.push_back(leading_dimension_option(operand.parameter.name, "0,1,3"));
    space.options.back().name = operand.stride;
  }
}

// What all cases of a function share.
struct DescribedRoutine {
  const Signature* signature;
  MatrixKinds kinds;
  MatrixKinds failing_kinds;
  const Residual* residual;  // may be null
  InputPlan inputs;
};

void require_legal(const DescribedRoutine& routine, MatrixKind kind, const Arguments& call, Problem& problem) {
  const RoutineDescription& text = call.description();
  const bool is_taken = is_nonfinite(kind)
                            ? !text.needs_finite_input
                            : routine.kinds.has(kind) && (call.is_complex() || kind != MatrixKind::imaginary);
  if (!is_taken)
    problem.require(false,
                    fmt::format("{} takes no {} matrix", call.signature().name, to_text(problem.argument("matrix"))));
  problem.require(problem.integer("batch") >= 1, "batch must be at least 1");
  for (const FormulaId rule : text.requirements) {
    if (problem.broken_rule().empty() && !call.formulas().holds(rule))
      problem.require(false, text.formulas[rule.place] + " must hold");
  }
}

// Without a formula: that of a factorisation of the largest matrix, or else of an iteration on a tridiagonal one.
double operations_of(const Arguments& call) {
  const plugin::Formulas& formulas = call.formulas();
  if (const FormulaId flops = call.description().flops) return volume(std::max<int64_t>(0, formulas(flops)), 1, 1);
  double most = !call.signature().has_matrix && call.has("N") ? volume(call["N"], call["N"], 1) : 0;
  for (const OperandDescription& operand : call.description().operands) {
    if (!operand.columns) continue;
    const int64_t rows = std::max<int64_t>(0, formulas(operand.rows));
    const int64_t columns = std::max<int64_t>(0, formulas(operand.columns));
    most = std::max(most, volume(rows, columns, std::min(rows, columns)));
  }
  return most;
}

void describe_case(const DescribedRoutine& routine, Problem& problem) try {
  const MatrixKind kind = matrix_kind_of(problem);
  const auto call = std::make_shared<const Arguments>(problem, *routine.signature);
  require_legal(routine, kind, *call, problem);
  if (problem.broken_rule().empty()) add_operands(*call, problem);
  if (!problem.broken_rule().empty()) return;
  const bool may_fail = routine.failing_kinds.has(kind);
  const Residual* residual = routine.residual;
  Job(problem, kind, routine.kinds)
      .finish(operations_of(*call),
              {.threshold = residual != nullptr ? residual->threshold : std::nullopt,
               .fill = [call, &routine, may_fail](Inputs& in) { routine.inputs.fill(*call, may_fail, in); },
               .check = [call, residual, may_fail](Judge& judge) { check_outputs(*call, residual, may_fail, judge); },
               .clear_undefined = [call](OperandValues outputs) { clear_undefined(*call, outputs); }});
} catch (const plugin::Error& error) {  // a formula overflowed, or divided by zero
  problem.require(false, error.what());
}

// A function gets about 0.15, 0.08 or 0.05 s of a sweep, and less for finding a cause than the oldest solvers do.
SweepHints hints_for(const Signature& signature) {
  constexpr std::array<uint64_t, 3> cases{2000, 800, 400};
  constexpr std::array<double, 3> cheap_work{6e4, 4e4, 3e4};
  const auto rank = static_cast<size_t>(signature.facts.popularity);
  SweepHints hints = solver_hints(signature.description->needs_finite_input || rank > 0);
  hints.sizes_bound_each_other = true;
  hints.random_cases = 2 * cases.at(rank);
  hints.probing = 0.1;
  hints.most_cases = cases.at(rank);
  hints.cheap_work = cheap_work.at(rank);
  return hints;
}

}  // namespace

void complete_described(const Signature& outline, Function& function) {
  const Signature& signature = completed(outline);
  const RoutineDescription& text = *signature.description;
  const plugin::Formulas checked(text);
  const MatrixKinds swept = text.kinds.empty() ? kinds::solvable : kinds_named(text.kinds, text);
  const auto routine = std::make_shared<const DescribedRoutine>(DescribedRoutine{
      &signature, swept.with({MatrixKind::well_conditioned}), kinds_named(text.failing_kinds, text),
      text.check.empty() ? nullptr : &Attached<Residual>::named(text.check, text), InputPlan(signature)});
  add_own_options(text, function.space);
  add_solver_options(signature, routine->kinds, {.has_strides = text.has_strides}, function.space);
  // On the CPU a batch is only a loop.
  if (!text.has_strides) {
    for (const auto* name : {"batch", "batching"}) function.space.options[*function.space.find(name)].walk.resize(1);
  }
  function.describe = [routine](Problem& problem) { describe_case(*routine, problem); };
  function.sweep = hints_for(signature);
}

}  // namespace ksweep::lapack
