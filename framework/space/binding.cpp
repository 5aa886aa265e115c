#include "space/binding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "space/text.hpp"
#include "space/usage_error.hpp"

namespace ksweep {
namespace {

using Spaces = std::vector<const OptionSpace*>;
using Backends = std::vector<const FunctionNames*>;

void check_functions(const std::vector<Located>& functions, const Backends& backends) {
  for (const auto& function : functions) {
    if (std::ranges::any_of(backends, [&](const auto* names) { return !names->find(function.text).empty(); })) continue;
    std::vector<std::string> known;
    for (const auto* names : backends) std::ranges::copy(names->all_names(), std::back_inserter(known));
    throw UsageError(function.place, unknown_name("function", function.text, known));
  }
}

Spaces spaces_of(const std::vector<Located>& functions, const FunctionNames& names) {
  Spaces spaces;
  for (const auto& function : functions) std::ranges::copy(names.find(function.text), std::back_inserter(spaces));
  return spaces;
}

void check_options(const std::vector<AxisText>& axes, const std::set<const OptionSpace*>& spaces,
                   const std::vector<std::string>& other_flags) {
  for (const auto& axis : axes) {
    for (const auto& option : axis.options) {
      if (std::ranges::any_of(spaces,
                              [&](const auto* space) { return space->find_settable(option.text).has_value(); })) {
        if (axis.values.empty()) throw UsageError(option.place, fmt::format("--{} needs a value", option.text));
        continue;
      }
      std::set<std::string> known(other_flags.begin(), other_flags.end());
      std::set<std::string> functions;
      for (const auto* space : spaces) {
        functions.insert(space->function);
        for (const auto& candidate : space->options) {
          if (!candidate.is_derived()) known.insert("--" + candidate.name);
        }
      }
      constexpr size_t most_named = 4;
      const auto owners = functions.size() > most_named ? "the selected functions"
                                                        : prose_list({functions.begin(), functions.end()}, "and");
      throw UsageError(
          option.place,
          fmt::format("{} (for {})", unknown_name("option", "--" + option.text, {known.begin(), known.end()}), owners));
    }
  }
}

std::vector<Value> parse_located(const Option& option, const Located& text, bool may_be_list) {
  try {
    auto values = may_be_list ? parse_values(option, text.text) : std::vector{parse_value(option, text.text)};
    for (const auto& value : values) {
      if (option.role == Role::backend && !option.accepted.contains(value)) {
        throw UsageError(fmt::format("{} is not among {}", to_text(value), option.accepted.text()));
      }
    }
    return values;
  } catch (const UsageError& error) {
    throw UsageError(text.place, fmt::format("--{}: {}", option.name, error.what()));
  }
}

// Lists are written out for each function that takes them, so short text can ask for any amount of memory.
void count_values(size_t more, const std::string& place, size_t& total) {
  constexpr size_t most_values = 3 * max_list_length;
  if ((total += more) <= most_values) return;
  throw UsageError(place, fmt::format("the lists of all the functions together have more than {} values, the limit",
                                      with_commas(most_values)));
}

// Adds the axis, without the columns that the function lacks or that `replaced` names.
void bind_axis(const AxisText& axis, const std::set<std::string>& replaced, BoundWalk& walk, size_t& total) {
  const size_t width = axis.options.size();
  std::vector<std::optional<size_t>> columns;
  std::vector<size_t> options;
  for (const auto& option : axis.options) {
    columns.push_back(replaced.contains(option.text) ? std::nullopt : walk.space->find_settable(option.text));
    if (columns.back()) options.push_back(*columns.back());
  }
  if (options.empty()) return;
  std::vector<Value> values;
  for (size_t i = 0; i < axis.values.size(); ++i) {
    if (!columns[i % width]) continue;
    const Option& option = walk.space->options[*columns[i % width]];
    const auto more = parse_located(option, axis.values[i], width == 1);
    values.insert(values.end(), more.begin(), more.end());
    if (values.size() / options.size() > max_list_length) {
      throw UsageError(axis.values[i].place,
                       fmt::format("--{} lists more than {} values", option.name, with_commas(max_list_length)));
    }
    count_values(more.size(), axis.values[i].place, total);
  }
  walk.axes.emplace_back(std::move(options), std::move(values));
}

BoundWalk bind_walk(const OptionSpace& space, const WalkText& text, const WalkText& command_line, size_t& total) {
  BoundWalk walk{&space, {}};
  std::set<std::string> replaced;
  std::vector<const AxisText*> pending;
  for (const auto& axis : command_line.axes) {
    replaced.insert(axis.options[0].text);
    pending.push_back(&axis);
  }
  for (const auto& axis : text.axes) {
    const auto replacement = std::ranges::find_if(pending, [&](const AxisText* given) {
      return axis.options.size() == 1 && given->options[0].text == axis.options[0].text;
    });
    if (replacement == pending.end()) {
      bind_axis(axis, replaced, walk, total);
    } else {
      bind_axis(**replacement, {}, walk, total);
      pending.erase(replacement);
    }
  }
  for (const auto* axis : pending) bind_axis(*axis, {}, walk, total);
  return walk;
}

}  // namespace

void FunctionNames::add(const OptionSpace& space, const std::string& family) {
  spaces_[lower_case(space.function)] = {&space};
  if (family != space.function) spaces_[family].push_back(&space);
}

std::vector<const OptionSpace*> FunctionNames::find(const std::string& name) const {
  const auto found = spaces_.find(lower_case(trim(name)));
  return found == spaces_.end() ? Spaces{} : found->second;
}

std::vector<std::string> FunctionNames::all_names() const {
  std::vector<std::string> names;
  for (const auto& entry : spaces_) names.push_back(entry.first);
  return names;
}

std::vector<std::vector<BoundWalk>> bind_suite(const Suite& suite, const WalkText& command_line,
                                               const Backends& backends, const std::vector<std::string>& other_flags) {
  check_functions(command_line.functions, backends);
  std::vector<Spaces> wanted;
  for (const auto* names : backends) wanted.push_back(spaces_of(command_line.functions, *names));
  const auto is_selected = [&](size_t backend, const OptionSpace* space) {
    return command_line.functions.empty() || std::ranges::count(wanted[backend], space) > 0;
  };

  std::set<const OptionSpace*> selected;
  for (const auto& text : suite) {
    check_functions(text.functions, backends);
    std::set<const OptionSpace*> named;
    for (size_t backend = 0; backend < backends.size(); ++backend) {
      for (const auto* space : spaces_of(text.functions, *backends[backend])) {
        named.insert(space);
        if (is_selected(backend, space)) selected.insert(space);
      }
    }
    check_options(text.axes, named, {});
  }
  if (selected.empty()) {
    throw UsageError(command_line.functions.empty() ? "the suite has no cases"
                                                    : "the suite has none of those functions");
  }
  check_options(command_line.axes, selected, other_flags);

  std::vector<std::vector<BoundWalk>> bound(backends.size());
  for (size_t backend = 0; backend < backends.size(); ++backend) {
    size_t total = 0;
    for (const auto& text : suite) {
      for (const auto* space : spaces_of(text.functions, *backends[backend])) {
        if (is_selected(backend, space) && !text.is_only_checked)
          bound[backend].push_back(bind_walk(*space, text, command_line, total));
      }
    }
  }
  return bound;
}

std::unique_ptr<Sequence> product_of_each(std::vector<BoundWalk> walks) {
  auto sequence = std::make_unique<Sequence>();
  for (auto& walk : walks) sequence->add(std::make_unique<ProductWalk>(*walk.space, std::move(walk.axes)));
  return sequence;
}

}  // namespace ksweep
