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

Function standard_with(const std::string& name, const std::vector<OptionInfo>& options) {
  Function function = *standard_function(name);
  apply_options(options, function);
  return function;
}

}  // namespace

Function plugins_function(const FunctionInfo& info) {
  Function function = own_function(info);
  apply_options(info.options, function);
  return function;
}

const Function& OfferedFunctions::FunctionPointer::operator*() const {
  if (options_ == nullptr) return *outline_;
  std::call_once(copying_,
                 [&] { copy_ = std::make_unique<Function>(standard_with(outline_->space.function, *options_)); });
  return *copy_;
}

OfferedFunctions::Entry& OfferedFunctions::entry_for(const Function& outline) {
  const auto [place, is_new] = indices_.try_emplace(outline.space.function, entries_.size());
  Entry& entry = is_new ? entries_.emplace_back() : entries_[place->second];
  entry.function.outline_ = &outline;
  entry.function.options_ = outline.complete ? &option_lists_.front() : nullptr;
  return entry;
}

OfferedFunctions::OfferedFunctions(const std::vector<FunctionInfo>& advertised)
    : option_lists_(1), indices_(catalogue_outlines().size()) {
  const auto& standard = catalogue_outlines();
  for (const auto& function : standard) entry_for(function);
  std::vector<const OptionInfo*> tried;
  for (size_t place = 0; place < advertised.size(); ++place) {
    const FunctionInfo& info = advertised[place];
    const auto known = indices_.find(info.name);
    const bool is_own = known == indices_.end() || known->second >= standard.size() ||
                        (info.may_be_own && yields_its_name(standard[known->second]));
    const bool is_new = !info.has_previous_options && info.options != option_lists_.back();
    const bool needs_trial = is_new && may_be_wrong(option_lists_.emplace_back(info.options), tried);
    const auto& options = option_lists_.back();
    Entry& entry = is_own ? entry_for(own_functions_.emplace_back(own_function(info))) : entries_[known->second];
    if (is_own) {
      apply_options(options, own_functions_.back());
    } else if (!options.empty()) {
      entry.function.options_ = &options;
      if (needs_trial) standard_with(info.name, options);
    }
    entry.place_in_plugin = place;
    entry.note = info.note;
    entry.is_composed = info.is_composed;
    entry.unusable = why_unusable(options);
  }
}

const FunctionNames& OfferedFunctions::names() const {
  std::call_once(naming_, [&] {
    // A group stands for the functions that a sweep takes by default. With none of those, it stands for all of its own.
    std::set<std::string_view> offered_groups;
    for (const auto& entry : entries_) {
      if (entry.is_swept_by_default()) offered_groups.insert(entry.function.outline().group);
    }
    for (const auto& entry : entries_) {
      const Function& outline = entry.function.outline();
      const bool is_in_group = entry.is_swept_by_default() || !offered_groups.contains(outline.group);
      names_.add(outline.space, outline.family, is_in_group ? outline.group : std::string_view());
    }
  });
  return names_;
}

}  // namespace ksweep
