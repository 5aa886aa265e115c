#include "function/catalogue.hpp"

#include <mutex>

namespace ksweep {
namespace {

std::mutex completion;

std::deque<Function>& all_functions() {
  // Never freed, since that would take a tenth of a short run.
  static auto& all = []() -> auto& {
    auto& built_in = *new std::deque<Function>;
    for (const auto& family : Registered<BuiltInFamily>::all()) {
      std::vector<Function> functions;
      family.add_functions(functions);
      for (auto& function : functions) built_in.emplace_back(std::move(function)).group = family.group;
    }
    return built_in;
  }
  ();
  return all;
}

}  // namespace

const std::deque<Function>& catalogue() {
  static std::once_flag once;
  std::call_once(once, [] {
    const std::lock_guard lock(completion);
    std::ranges::for_each(all_functions(), complete);
  });
  return all_functions();
}

const std::deque<Function>& catalogue_outlines() { return all_functions(); }

const Function* standard_function(std::string_view name) {
  auto& all = all_functions();
  const auto found = std::ranges::find_if(all, [&](const Function& each) { return each.space.function == name; });
  if (found == all.end()) return nullptr;
  const std::lock_guard lock(completion);
  complete(*found);
  return &*found;
}

bool yields_its_name(const Function& function) {
  return std::ranges::any_of(Registered<BuiltInFamily>::all(), [&](const BuiltInFamily& family) {
    return family.yields_names && function.group == family.group && function.family_path.empty();
  });
}

void add_to_catalogue(Function function) {
  auto& all = all_functions();
  // The name that selects several functions of an outside family must not select built-in ones as well.
  std::erase_if(all, [&](const Function& other) {
    const bool is_generic = other.family == function.family && function.family != function.space.function;
    return (is_generic || other.family == function.group) && yields_its_name(other);
  });
  const auto has_its_name = [&](const Function& other) { return other.space.function == function.space.function; };
  const auto place = std::ranges::find_if(all, has_its_name);
  (place != all.end() ? *place : all.emplace_back()) = std::move(function);
}

}  // namespace ksweep
