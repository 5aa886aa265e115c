// Which cases of a sweep get a value of --illegal. A plugin that has this condition makes the illegal call itself,
// since only it knows how its library reports one.
#include "function/point.hpp"
#include "sweep/condition_chooser.hpp"

namespace ksweep {
namespace {

// A library checks its arguments before it looks at their size, so small single calls are enough.
Value choose_illegal(const Option& option, const Problem& problem, const ConditionChooser::Place& /*place*/,
                     RandomStream& rng) {
  constexpr double most_operations = 2e4;
  if (problem.operations() > most_operations || !rng.one_in(10)) return option.default_value;
  const auto& options = problem.function().space.options;
  for (size_t i = 0; i < options.size(); ++i) {
    if (options[i].role == Role::extra && problem.arguments()[i] != plain_value(options[i]))
      return option.default_value;
  }
  return rng.pick(option.walk);
}

const Registered<ConditionChooser> illegal_chooser_entry(10, {"illegal", choose_illegal});

}  // namespace
}  // namespace ksweep
