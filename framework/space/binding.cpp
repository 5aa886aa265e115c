#include "space/binding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <set>
#include <utility>

#include "base/spelling.hpp"
#include "base/text.hpp"
#include "base/usage_error.hpp"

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

// Each once, though a function may be named both by itself and by its family.
Spaces spaces_of(const std::vector<Located>& functions, const FunctionNames& names) {
  Spaces spaces;
  for (const auto& function : functions) {
    for (const auto* space : names.find(function.text)) {
      if (std::ranges::count(spaces, space) == 0) spaces.push_back(space);
    }
  }
  return spaces;
}

// The name by which some of the functions know the option.
std::string known_name(const Located& option, const std::set<const OptionSpace*>& spaces,
                       const std::vector<std::string>& other_flags) {
  if (std::ranges::any_of(spaces, [&](const auto* space) { return space->find_settable(option.text).has_value(); }))
    return option.text;
  std::set<std::string> distinct;
  std::set<std::string> functions;
  for (const auto* space : spaces) {
    functions.insert(space->function);
    for (const auto& candidate : space->options) {
      if (!candidate.is_derived()) distinct.insert(candidate.name);
    }
  }
  const std::vector names(distinct.begin(), distinct.end());
  if (const auto meant = option_meant(option.text, names)) return names[*meant];

  auto flags = other_flags;
  for (const auto& name : names) flags.push_back("--" + name);
  constexpr size_t most_named = 4;
  const auto owners = functions.size() > most_named ? "the selected functions"
                                                    : prose_list({functions.begin(), functions.end()}, "and");
  throw UsageError(option.place, fmt::format("{} (for {})", unknown_name("option", "--" + option.text, flags), owners));
}

// Gives each option its known name, and joins the lists of two spellings of one.
void resolve_options(std::vector<AxisText>& axes, const std::set<const OptionSpace*>& spaces,
                     const std::vector<std::string>& other_flags) {
  bool has_renamed = false;
  for (auto& axis : axes) {
    for (auto& option : axis.options) {
      const auto typed = std::exchange(option.text, known_name(option, spaces, other_flags));
      has_renamed |= typed != option.text;
      if (axis.values.empty()) throw UsageError(option.place, fmt::format("--{} needs a value", typed));
    }
  }
  if (!has_renamed) return;
  std::map<std::string, size_t> places;
  for (auto& axis : std::exchange(axes, {})) {
    std::optional<size_t> earlier;
    for (const auto& option : axis.options) {
      const auto [found, is_new] = places.try_emplace(option.text, axes.size());
      if (is_new) continue;
      earlier = found->second;
      if (axis.options.size() > 1 || axes[*earlier].options.size() > 1)
        throw UsageError(option.place, fmt::format("the walk has {} twice", option.text));
    }
    if (earlier) {
      std::ranges::move(axis.values, std::back_inserter(axes[*earlier].values));
    } else {
      axes.push_back(std::move(axis));
    }
  }
}

// "4,096" as a list would be 4 and 96, but nobody writes 96 that way.
void refuse_grouped_digits(std::string_view text) {
  constexpr std::string_view digits = "0123456789";
  for (size_t at = text.find(",0"); at != std::string_view::npos; at = text.find(",0", at + 1)) {
    const bool is_group = std::min(text.size(), text.find_first_not_of(digits, at + 1)) == at + 4;
    if (is_group && at > 0 && digits.find(text[at - 1]) != std::string_view::npos) {
      throw UsageError(fmt::format(
          "'{:.80}' seems to have a thousands separator, but a comma separates values; write only digits", text));
    }
  }
}

std::vector<Value> parse_located(const Option& option, const Located& text, bool may_be_list) {
  try {
    if (option.kind != Kind::text && option.kind != Kind::choice) refuse_grouped_digits(text.text);
    auto values = may_be_list ? parse_values(option, text.text) : std::vector{parse_value(option, text.text)};
    for (const auto& value : values) {
      if ((option.role == Role::backend || option.role == Role::condition) && !option.accepted.contains(value)) {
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

// The walks of one backend. Lines of a file that are one case each, and alike but for their values, become the rows of
// one table, since a walk takes many times the memory of a row.
class BoundWalks {
 public:
  void add(BoundWalk walk, bool is_line) {
    if (!is_line || walk.axes.empty() ||
        std::ranges::any_of(walk.axes, [](const Axis& axis) { return axis.size() > 1; })) {
      end_table();
      return walks_.push_back(std::move(walk));
    }
    std::vector<size_t> options;
    for (const Axis& axis : walk.axes) options.insert(options.end(), axis.options.begin(), axis.options.end());
    constexpr size_t most_table_values = 1U << 16U;
    if (walk.space != space_ || options != options_ || rows_.size() > most_table_values) end_table();
    space_ = walk.space;
    options_ = std::move(options);
    for (const Axis& axis : walk.axes) rows_.insert(rows_.end(), axis.values->begin(), axis.values->end());
  }

  std::vector<BoundWalk> take() {
    end_table();
    return std::move(walks_);
  }

 private:
  void end_table() {
    if (!rows_.empty()) walks_.push_back({space_, {Axis(options_, rows_)}});
    rows_.clear();
  }

  std::vector<BoundWalk> walks_;
  const OptionSpace* space_ = nullptr;
  std::vector<size_t> options_;
  std::vector<Value> rows_;
};

// `take` gets a copy of each walk, and whether it is a line of a file.
void for_each_walk(const Suite& suite, const std::function<void(WalkText&, bool)>& take) {
  for (WalkText text : suite) {
    if (text.lines) {
      text.lines([&](WalkText& line) { take(line, true); });
    } else {
      take(text, false);
    }
  }
}

}  // namespace

// A function's name takes precedence over a family's.
std::vector<const OptionSpace*> FunctionNames::search(std::string_view name) const {
  Spaces spaces;
  for (const auto& [space, family, group] : members_) {
    if (space->function.size() == name.size() && same_letters(space->function, name)) return {space};
    if (!name.empty() && (family == name || group == name)) spaces.push_back(space);
  }
  return spaces;
}

std::vector<const OptionSpace*> FunctionNames::find(const std::string& name) const {
  static std::mutex mutex;  // concurrent callers share their worker's names
  const std::lock_guard lock(mutex);
  if (const auto known = found_.find(name); known != found_.end()) return known->second;
  Spaces spaces = search(lower_case(trim(name)));
  if (spaces.empty()) spaces = search(plain_function_name(trim(name)));
  for (auto& space : spaces) space = completion_ ? completion_(*space) : space;
  return found_[name] = spaces;
}

std::vector<std::string> FunctionNames::all_names() const {
  std::set<std::string> names;
  for (const auto& [space, family, group] : members_)
    names.insert(
        {lower_case(space->function), family == space->function ? "" : std::string(family), std::string(group)});
  names.erase("");
  return {names.begin(), names.end()};
}

std::vector<std::vector<BoundWalk>> bind_suite(const Suite& suite, const WalkText& command_line,
                                               const Backends& backends, const std::vector<std::string>& other_flags) {
  check_functions(command_line.functions, backends);
  std::vector<Spaces> wanted;
  for (const auto* names : backends) wanted.push_back(spaces_of(command_line.functions, *names));
  const auto is_selected = [&](size_t backend, const OptionSpace* space) {
    return command_line.functions.empty() || std::ranges::count(wanted[backend], space) > 0;
  };

  // Returns the functions that the walk names, on all backends.
  std::set<const OptionSpace*> selected;
  const auto select = [&](const WalkText& text) {
    check_functions(text.functions, backends);
    std::set<const OptionSpace*> named;
    for (size_t backend = 0; backend < backends.size(); ++backend) {
      for (const auto* space : spaces_of(text.functions, *backends[backend])) {
        named.insert(space);
        if (is_selected(backend, space)) selected.insert(space);
      }
    }
    return named;
  };
  // What an option of the command line means depends on all the functions, which takes a pass of its own.
  WalkText given = command_line;
  if (!given.axes.empty()) for_each_walk(suite, [&](WalkText& text, bool /*is_line*/) { select(text); });
  if (!selected.empty()) resolve_options(given.axes, selected, other_flags);

  std::vector<BoundWalks> walks(backends.size());
  std::vector<size_t> totals(backends.size());
  for_each_walk(suite, [&](WalkText& text, bool is_line) {
    const auto named = select(text);
    if (text.is_unused) {
      for (const auto& axis : text.axes) known_name(axis.options[0], named, {});
      return;
    }
    resolve_options(text.axes, named, {});
    for (size_t backend = 0; backend < backends.size(); ++backend) {
      for (const auto* space : spaces_of(text.functions, *backends[backend])) {
        if (is_selected(backend, space)) walks[backend].add(bind_walk(*space, text, given, totals[backend]), is_line);
      }
    }
  });
  if (const auto unused = std::ranges::find_if(suite, &WalkText::is_unused); unused != suite.end()) {
    const Located& option = unused->axes[0].options[0];
    throw UsageError(option.place, fmt::format("no walk uses this list of {}; add its name to a walk's `options`, or "
                                               "remove it",
                                               option.text));
  }
  if (selected.empty()) {
    throw UsageError(command_line.functions.empty() ? "the suite has no cases"
                                                    : "the suite has none of those functions");
  }
  std::vector<std::vector<BoundWalk>> bound;
  for (auto& each : walks) bound.push_back(each.take());
  return bound;
}

std::unique_ptr<Sequence> product_of_each(std::vector<BoundWalk> walks) {
  auto sequence = std::make_unique<Sequence>();
  for (auto& walk : walks) sequence->add(std::make_unique<ProductWalk>(*walk.space, std::move(walk.axes)));
  return sequence;
}

}  // namespace ksweep
