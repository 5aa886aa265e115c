#include "backend/offered_functions.hpp"

#include <fmt/format.h>

#include <set>
#include <utility>

#include "backend/plugins_function.hpp"
#include "base/usage_error.hpp"
#include "function/catalogue.hpp"
#include "function/common_options.hpp"

namespace ksweep {
namespace {

void narrow(Option& option, const OptionInfo& info) {
  if (std::exchange(option.is_opt_in, false) && !info.walk.empty()) option.walk.clear();
  if (option.role == Role::leading_dimension && info.accepts == "least") return option.walk.assign(1, int64_t{0});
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

Function own_function(const FunctionInfo& info) {
  Function function{.space = {info.name, {}}, .family = info.name, .has_operands = info.has_own_operands};
  if (!function.has_operands) return function;
  add_common_options(function.space);
  Option& data = function.space.options[0];
  data.walk = data.choices = parse_values(data, "exact,real");
  return function;
}

// Why the function cannot be called, if a newer plugin has given it an option of a new kind.
std::string why_unusable(const std::vector<OptionInfo>& options) {
  const auto option = std::ranges::find_if_not(options, &OptionInfo::has_known_kind);
  if (option == options.end()) return {};
  return fmt::format("its option {} is of the kind {}, which this ksweep does not know", option->name, option->kind);
}

void apply_options(const std::vector<OptionInfo>& options, Function& function) {
  OptionSpace& space = function.space;
  space.options.reserve(space.options.size() + options.size());
  for (const auto& option : options) {
    try {
      if (const auto standard = space.find(option.name)) {
        narrow(space.options[*standard], option);
      } else if (option.has_known_kind() && option.kind != KSWEEP_OPTION_STANDARD) {
        space.options.push_back(own_option(option));
      }
    } catch (const UsageError& error) {
      throw UsageError(
          fmt::format("the plugin's option {} of {} is wrong: {}", option.name, space.function, error.what()));
    }
  }
  function.defaults.reserve(space.options.size());
  for (const auto& option : space.options) function.defaults.push_back(option.default_value);
}

// Each distinct option is tried once, so that a mistake shows at once. One that narrows another needs its function.
bool may_be_wrong(const std::vector<OptionInfo>& options, std::vector<const OptionInfo*>& tried) try {
  bool narrows = false;
  for (const auto& option : options) {
    if (std::ranges::any_of(tried, [&](const OptionInfo* other) { return *other == option; })) continue;
    tried.push_back(&option);
    narrows |= option.kind == KSWEEP_OPTION_STANDARD && !(option.accepts.empty() && option.walk.empty());
    if (option.kind != KSWEEP_OPTION_STANDARD && option.has_known_kind()) own_option(option);
  }
  return narrows;
} catch (const UsageError&) {
  return true;
}

// An outline that becomes the standard function with these options, which must outlive it.
Function outline_with(const Function& standard, const std::vector<OptionInfo>& options) {
  return {.space = {standard.space.function, {}},
          .family = standard.family,
          .summary = standard.summary,
          .group = standard.group,
          .has_only_contract = standard.has_only_contract,
          .complete = [&options](Function& function) {
            function = *standard_function(function.space.function);
            apply_options(options, function);
          }};
}

}  // namespace

Function plugins_function(const FunctionInfo& info) {
  Function function = own_function(info);
  apply_options(info.options, function);
  return function;
}

OfferedFunctions::OfferedFunctions(const std::vector<FunctionInfo>& advertised) : option_lists_(1) {
  std::unordered_map<std::string_view, size_t> by_name(catalogue_outlines().size());
  for (const auto& function : catalogue_outlines()) {
    by_name[function.space.function] = entries_.size();
    entries_.push_back({FunctionPointer(&function)});
  }
  std::vector<const OptionInfo*> tried;
  for (size_t place = 0; place < advertised.size(); ++place) {
    const FunctionInfo& info = advertised[place];
    const size_t index = by_name.try_emplace(info.name, entries_.size()).first->second;
    const bool is_own =
        index >= catalogue_outlines().size() || (info.may_be_own && yields_its_name(catalogue_outlines()[index]));
    Entry& entry = index < entries_.size() ? entries_[index] : entries_.emplace_back();
    const bool is_new = !info.has_previous_options && info.options != option_lists_.back();
    const bool needs_trial = is_new && may_be_wrong(option_lists_.emplace_back(info.options), tried);
    const auto& options = option_lists_.back();
    if (is_own || !options.empty()) {
      Copy& copy = copies_.emplace_back(is_own ? own_function(info) : outline_with(entry.function.outline(), options));
      entry.function = FunctionPointer(copy);
      if (is_own) apply_options(options, copy.function);
      if (needs_trial) complete(copy.function);
    }
    entry.place_in_plugin = place;
    entry.note = info.note;
    entry.is_composed = info.is_composed;
    entry.unusable = why_unusable(options);
  }
  for (size_t i = 0; i < entries_.size(); ++i) {
    FunctionPointer& function = entries_[i].function;
    if (!function.is_copy() && function.outline().complete)
      function = FunctionPointer(copies_.emplace_back(outline_with(function.outline(), option_lists_.front())));
    indices_[&function.outline().space] = i;
    names_.add(function.outline().space, function.outline().family);
  }
  // A group stands for the functions that a sweep takes by default. With none of those, it stands for all of its own.
  std::set<std::string_view> offered_groups;
  for (const auto& entry : entries_) {
    if (entry.is_swept_by_default()) offered_groups.insert(entry.function.outline().group);
  }
  for (const auto& entry : entries_) {
    const auto& group = entry.function.outline().group;
    if (!group.empty() && (entry.is_swept_by_default() || !offered_groups.contains(group)))
      names_.add_to_group(entry.function.outline().space, group);
  }
}

}  // namespace ksweep
