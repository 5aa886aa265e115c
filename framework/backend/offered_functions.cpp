#include "backend/offered_functions.hpp"

#include <fmt/format.h>

#include <set>
#include <utility>

#include "base/usage_error.hpp"
#include "function/catalogue.hpp"
#include "function/common_options.hpp"

namespace ksweep {
namespace {

void narrow(Option& option, const OptionInfo& info) {
  if (std::exchange(option.is_opt_in, false) && !info.walk.empty()) option.walk.clear();
  if (!info.accepts.empty()) option.accepted = parse_accepted(option, info.accepts);
  if (option.role == Role::leading_dimension) return;  // its walk is of paddings
  for (const auto& value : info.walk.empty() ? std::vector<Value>{} : parse_values(option, info.walk)) {
    if (std::ranges::count(option.walk, value) == 0) option.walk.push_back(value);
  }
  std::erase_if(option.walk, [&](const Value& value) { return !option.accepted.contains(value); });
  if (option.walk.empty()) option.walk = option.accepted.examples();
  if (option.walk.empty()) throw UsageError("it accepts no value");
}

Option own_option(const OptionInfo& info) {
  const auto kind = static_cast<Kind>(info.kind);
  if (info.default_value.empty() && kind != Kind::text) throw UsageError("it has no default");
  const auto& values = kind == Kind::choice ? info.accepts : info.default_value;
  Option option =
      make_option(info.name, kind, info.is_condition ? Role::condition : Role::backend, "", values, info.help);
  option.default_value = parse_value(option, info.default_value);
  option.unit = info.unit;
  if (!info.accepts.empty() && kind != Kind::choice) option.accepted = parse_accepted(option, info.accepts);
  if (!info.walk.empty()) option.walk = parse_values(option, info.walk);
  // A condition that counts something, such as threads, costs more above its default.
  if (info.is_condition && kind == Kind::integer) {
    std::ranges::copy_if(option.walk, std::back_inserter(option.costly_values), [&](const Value& value) {
      return std::get<int64_t>(value) > std::get<int64_t>(option.default_value);
    });
  }
  return option;
}

// A plugin tends to give many functions the same options, so each distinct one is parsed once.
class OwnOptions {
 public:
  const Option& parse(const OptionInfo& info) {
    const auto [first, last] = parsed_.equal_range(info.name);
    const auto found = std::find_if(first, last, [&](const auto& entry) { return *entry.second.first == info; });
    return (found != last ? found : parsed_.emplace(info.name, std::pair(&info, own_option(info))))->second.second;
  }

 private:
  std::unordered_multimap<std::string_view, std::pair<const OptionInfo*, Option>> parsed_;
};

Function own_function(const FunctionInfo& info) {
  Function function{.space = {info.name, {}}, .family = info.name, .has_operands = info.has_own_operands};
  if (!function.has_operands) return function;
  add_common_options(function.space);
  Option& data = function.space.options[0];
  data.walk = data.choices = parse_values(data, "exact,real");
  return function;
}

// Returns why the function cannot be called, if a newer plugin has given it an option of a new kind.
std::string apply_options(const FunctionInfo& info, OptionSpace& space, OwnOptions& own_options) {
  std::string unusable;
  space.options.reserve(space.options.size() + info.options.size());
  for (const auto& option : info.options) {
    try {
      if (const auto standard = space.find(option.name)) {
        narrow(space.options[*standard], option);
      } else if (!option.has_known_kind()) {
        unusable =
            fmt::format("its option {} is of the kind {}, which this ksweep does not know", option.name, option.kind);
      } else if (option.kind != KSWEEP_OPTION_STANDARD) {
        space.options.push_back(own_options.parse(option));
      }
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("the plugin's option {} of {} is wrong: {}", option.name, info.name, error.what()));
    }
  }
  return unusable;
}

}  // namespace

OfferedFunctions::OfferedFunctions(const std::vector<FunctionInfo>& advertised) {
  std::unordered_map<std::string_view, size_t> by_name;
  for (const auto& function : catalogue()) {
    by_name[function.space.function] = entries_.size();
    entries_.push_back({&function});
  }
  OwnOptions own_options;
  for (size_t place = 0; place < advertised.size(); ++place) {
    const FunctionInfo& info = advertised[place];
    const auto [found, is_own] = by_name.try_emplace(info.name, entries_.size());
    if (is_own) entries_.emplace_back();
    Entry& entry = entries_[found->second];
    if (is_own || !info.options.empty()) {
      auto& changed = changed_.emplace_back(is_own ? own_function(info) : Function(*entry.function));
      entry.unusable = apply_options(info, changed.space, own_options);
      changed.defaults.reserve(changed.space.options.size());
      for (const auto& option : changed.space.options) changed.defaults.push_back(option.default_value);
      entry.function = &changed;
    }
    entry.place_in_plugin = place;
    entry.note = info.note;
    entry.is_composed = info.is_composed;
  }
  for (size_t i = 0; i < entries_.size(); ++i) {
    indices_[&entries_[i].function->space] = i;
    names_.add(entries_[i].function->space, entries_[i].function->family);
  }
  // A group stands for the functions that a sweep takes by default. With none of those, it stands for all of its own.
  std::set<std::string_view> offered_groups;
  for (const auto& entry : entries_) {
    if (entry.is_swept_by_default()) offered_groups.insert(entry.function->group);
  }
  for (const auto& entry : entries_) {
    const auto& group = entry.function->group;
    if (!group.empty() && (entry.is_swept_by_default() || !offered_groups.contains(group)))
      names_.add(entry.function->space, group);
  }
}

}  // namespace ksweep
