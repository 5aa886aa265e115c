#include "expression/formulas.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <mutex>

#include "ksweep/plugin.hpp"

namespace ksweep::plugin {
namespace {

std::vector<Expression> compiled(const RoutineDescription& routine) try {
  Variables known{{"complex", 0}, {"i", 0}, {"j", 0}, {"M", 0}, {"N", 0}};
  for (const auto& option : routine.options) known[option.name];
  for (const auto& [name, formula] : routine.named) known[name];
  for (const auto& operand : routine.operands) {
    if (!operand.rows) known[operand.parameter.name];
  }
  std::vector<Expression> expressions;
  for (const auto& text : routine.formulas) expressions.emplace_back(text, routine.place, known);
  return expressions;
} catch (const Error& error) {
  throw std::logic_error(error.what());
}

const std::vector<Expression>& expressions_of(const RoutineDescription& routine) {
  static std::mutex mutex;
  static auto& all = *new std::map<const RoutineDescription*, std::vector<Expression>>;
  const std::lock_guard lock(mutex);
  const auto found = all.find(&routine);
  return (found != all.end() ? found : all.emplace(&routine, compiled(routine)).first)->second;
}

}  // namespace

Formulas::Formulas(const RoutineDescription& routine)
    : routine_(&routine), expressions_(&expressions_of(routine)), variables_{{"complex", routine.is_complex ? 1 : 0}} {}

void Formulas::set(const OptionDescription& flag, std::string_view word) {
  set(flag.name, int64_t{std::ranges::find(flag.words, word, &FlagWord::word)->value});
}

// The bits of two magnitudes compare as the magnitudes do.
void Formulas::set(const OptionDescription& option, double real) {
  set(option.name, (real < 0 ? -1 : 1) * std::bit_cast<int64_t>(std::abs(real)));
}

void Formulas::derive() {
  for (const auto& option : routine_->options) derive(option.name, 0);
  for (const auto& [name, formula] : routine_->named) derive(name, 0);
}

// M and N each follow the other, so a long chain is a circle, in which no size was given. A routine that has only one
// of them has the same value for the other.
void Formulas::derive(const std::string& name, int depth) {
  constexpr int longest_chain = 16;
  if (has(name)) return;
  const OptionDescription* option = routine_->option(name);
  const auto named = std::ranges::find_if(routine_->named, [&](const auto& entry) { return entry.first == name; });
  const FormulaId formula = option != nullptr                ? option->usual
                            : named != routine_->named.end() ? named->second
                                                             : FormulaId{};
  if (option != nullptr && (!formula || depth > longest_chain)) return set(name, usual_size);
  if (depth > 2 * longest_chain) throw std::logic_error(routine_->place + ": " + name + " is defined by itself");
  if (formula) {
    for (const auto& needed : (*expressions_)[formula.place].names()) derive(needed, depth + 1);
    variables_.try_emplace(name, (*this)(formula));
  } else if (name == "M" || name == "N") {
    const std::string other = name == "M" ? "N" : "M";
    derive(other, depth + 1);
    set(name, (*this)[other]);
  }
}

int64_t Formulas::operator[](std::string_view name) const {
  const auto found = variables_.find(name);
  if (found == variables_.end()) throw std::logic_error(routine_->place + " has no " + std::string(name));
  return found->second;
}

}  // namespace ksweep::plugin
