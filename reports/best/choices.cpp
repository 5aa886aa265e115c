#include "reports/best/choices.hpp"

#include <set>

#include "base/usage_error.hpp"

namespace ksweep {
namespace {

// Every option of a function that only the plugin knows is the plugin's own, its sizes too. Those that the plugin also
// adds to a standard function cannot be part of the problem.
std::set<std::string> options_added_to_standard_functions(const OfferedFunctions& offered) {
  std::set<std::string> names;
  for (const auto& entry : offered.entries()) {
    for (const auto& option : entry.function->space.options) {
      if (option.role == Role::backend && entry.function->describe != nullptr) names.insert(option.name);
    }
  }
  return names;
}

}  // namespace

Choices::Choices(const std::vector<const OfferedFunctions*>& all_offered, const std::vector<std::string>& named) {
  std::set<std::string> own;
  for (const auto* offered : all_offered) {
    const auto added = options_added_to_standard_functions(*offered);
    for (const auto& entry : offered->entries()) {
      const OptionSpace& space = entry.function->space;
      auto& uses = uses_[&space];
      uses.assign(space.options.size(), Use::problem);
      for (size_t i = 0; i < uses.size(); ++i) {
        const Option& option = space.options[i];
        if (option.role != Role::backend) continue;
        own.insert(option.name);
        if (added.contains(option.name)) uses[i] = named.empty() ? Use::chosen : Use::fixed;
        if (std::ranges::count(named, option.name) > 0) uses[i] = Use::chosen;
      }
    }
  }
  for (const auto& name : named) {
    if (own.empty()) throw UsageError("--best-of", "the backend has no options of its own");
    if (!own.contains(name))
      throw UsageError("--best-of", unknown_name("option of the backend", name, {own.begin(), own.end()}));
  }
}

std::string Choices::contest_of(const Case& subject) const {
  const OptionSpace& space = *subject.space;
  Case problem = subject;
  std::erase_if(problem.settings, [&](const Setting& setting) {
    const Option& option = space.options[setting.option];
    return is_chosen(space, setting.option) || option.role == Role::guard || setting.value == option.default_value;
  });
  std::ranges::sort(problem.settings, {}, &Setting::option);
  return to_text(problem);
}

}  // namespace ksweep
