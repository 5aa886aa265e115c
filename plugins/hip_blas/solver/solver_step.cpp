#include "hip_blas/solver/solver_step.hpp"

#include <algorithm>
#include <cctype>
#include <stdexcept>

#include "ksweep/element_type.hpp"

namespace ksweep::plugin {
namespace {

using SolverArguments = std::vector<SolverArgument>;

std::string function_name(const SolverStep& step, const Signature& routine) {
  using enum SolverConvention;
  const std::string letter(1, static_cast<char>(std::toupper(element_type(routine.type).letter)));
  const char* own = is_complex(routine.type) ? step.complex_name : step.real_name;
  const std::string stem(own != nullptr ? own : routine.family);
  if (step.convention == generic) return "DnX" + stem;
  if (step.convention == refined) return "Dn" + letter + (own != nullptr ? "" : letter) + stem;
  return (step.is_of_blas() ? "" : "Dn") + letter + stem + (step.takes_batch() ? "Batched" : "");
}

SolverArguments workspace_arguments(SolverConvention convention) {
  using namespace solver_arguments;
  constexpr SolverArgument bytes{"bytes", Role::workspace_bytes};
  switch (convention) {
    case SolverConvention::dense:
    case SolverConvention::adjacent: return {workspace, workspace_size};
    case SolverConvention::generic:
      return {compute_type,
              workspace,
              bytes,
              {"hostwork", Role::host_workspace},
              {"hostbytes", Role::host_workspace_bytes}};
    case SolverConvention::refined: return {X, ldX, workspace, bytes, {"iterations", Role::iterations}};
    default: return {};
  }
}

SolverArguments usual_arguments(const SolverStep& step, const Signature& routine) {
  const bool is_generic = step.convention == SolverConvention::generic;
  SolverArguments all;
  if (is_generic) all.push_back(solver_arguments::params);
  for (const Parameter& parameter : routine.parameters) {
    if (parameter.is_option()) all.emplace_back(parameter);
    if (!parameter.is_operand() || parameter.kind == Parameter::Kind::second_half) continue;
    const bool has_numbers = parameter.element != Parameter::Element::integer;
    if (is_generic && has_numbers) all.push_back(solver_arguments::data_type);
    all.emplace_back(parameter);
    if (step.takes_lists() && has_numbers) all.back().kind = SolverArgument::Kind::members;
  }
  for (const SolverArgument& argument : workspace_arguments(step.convention)) {
    const bool is_of_x =
        argument.kind == SolverArgument::Kind::solution || argument.kind == SolverArgument::Kind::solution_rows;
    if (!is_of_x || !routine.takes("X")) all.push_back(argument);
  }
  if (const Parameter* info = routine.find("info")) {
    all.emplace_back(*info);
    if (step.is_of_blas() && info->kind == Parameter::Kind::status) all.back().kind = SolverArgument::Kind::host_status;
  }
  if (step.takes_batch()) all.emplace_back("batch", SolverArgument::Kind::option);
  return all;
}

SolverArguments with_changes(const SolverArguments& usual, const SolverStep& step) {
  SolverArguments all;
  size_t changes_made = 0;
  for (const SolverArgument& argument : usual) {
    const auto change = std::ranges::find(step.changes, std::string_view(argument.name),
                                          [](const SolverStep::Change& each) { return each.from.name; });
    if (change == step.changes.end()) {
      all.push_back(argument);
    } else {
      all.insert(all.end(), change->to.begin(), change->to.end());
      ++changes_made;
    }
  }
  if (changes_made != step.changes.size())
    throw std::logic_error("a form of " + std::string(step.family) + " changes an argument that it lacks");
  return all;
}

// A query takes what its function does, but for the workspaces and what the function reports.
SolverArguments query_of(const SolverStep& step, SolverArguments all) {
  using Kind = SolverArgument::Kind;
  if (workspace_arguments(step.convention).empty()) return {};
  if (!step.query_takes.empty()) {
    all = step.query_takes;
    all.push_back(solver_arguments::workspace_size);
  }
  if (step.convention == SolverConvention::refined)
    *std::ranges::find(all, Kind::workspace, &SolverArgument::kind) = solver_arguments::null;
  std::erase_if(all, [](const SolverArgument& argument) {
    return argument.kind == Kind::workspace || argument.kind == Kind::host_workspace ||
           argument.kind == Kind::iterations || argument.name == std::string_view("info");
  });
  return all;
}

}  // namespace

SolverFunction::SolverFunction(const SolverStep& step, ksweep_type type) {
  const Signature* routine = find_signature(step.family, type);
  if (routine == nullptr) throw std::logic_error("there is no signature of " + std::string(step.family));
  name = function_name(step, *routine);
  arguments = with_changes(usual_arguments(step, *routine), step);
  query_arguments = query_of(step, arguments);
}

}  // namespace ksweep::plugin
