#include "space/option.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/spelling.hpp"
#include "base/text.hpp"
#include "base/usage_error.hpp"

namespace ksweep {
namespace {

Value parse_choice(const Option& option, std::string_view text) {
  std::vector<std::string> words;
  for (const auto& choice : option.choices) {
    if (same_letters(std::get<Word>(choice).text(), text)) return choice;
    words.push_back(to_text(choice));
  }
  if (const auto meant = choice_meant(text, words, option.role == Role::flag)) return option.choices[*meant];
  throw UsageError(unknown_name("value", text, words));
}

Value parse_integer_list(std::string_view text) {
  std::vector<int64_t> items;
  if (text.empty()) return IntegerList(items);
  for (const auto item : split(text, ',')) items.push_back(parse_integer(item));
  return IntegerList(items);
}

void check_length(long double length, std::string_view text) {
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
  if (length > 1000) throw UsageError("a fuzzer would spend its time on writing long ranges out");
#endif
  if (length > max_list_length) {
    throw UsageError(fmt::format("'{}' lists more than {} values", text, with_commas(max_list_length)));
  }
}

// A long double holds every int64_t exactly, so one loop serves integers and reals.
void append_range(const Option& option, std::string_view text, std::vector<Value>& values) {
  const auto parts = split(text, ':');
  if (parts.size() > 3) throw UsageError(fmt::format("'{}' is not a range such as 64:512:64 or 16:4096:x2", text));
  const bool integers = option.kind == Kind::integer;
  const auto number = [&](std::string_view part) {
    return integers ? static_cast<long double>(parse_integer(part)) : parse_real(part);
  };
  const bool multiplies = parts.size() == 3 && (parts[2].starts_with('x') || parts[2].starts_with('X'));
  const long double first = number(parts[0]);
  const long double last = number(parts[1]);
  const long double step = parts.size() == 3 ? number(parts[2].substr(multiplies ? 1 : 0)) : 1;
  if (multiplies ? step <= 1 || first <= 0 : step == 0)
    throw UsageError(fmt::format("the range '{}' never ends", text));

  const long double steps = multiplies ? std::log(last / first) / std::log(step) : (last - first) / step;
  if (!(steps >= 0)) throw UsageError(fmt::format("the range '{}' is empty", text));
  check_length(steps + 1 + static_cast<long double>(values.size()), text);
  constexpr long double rounding_slack = 1e-9L;
  const auto count = static_cast<int64_t>(steps + rounding_slack) + 1;
  long double power = first;
  for (int64_t i = 0; i < count; ++i, power *= step) {
    const long double value = multiplies ? power : first + step * static_cast<long double>(i);
    if (!integers) {
      // Fifteen digits, so that 0.1:0.3:0.1 ends at the 0.3 that one would type.
      values.emplace_back(Scalar(parse_real(fmt::format("{:.15g}", static_cast<double>(value)))));
    } else if (step > 0 ? value <= last : value >= last) {
      values.emplace_back(static_cast<int64_t>(value));
    }
  }
}

}  // namespace

std::string_view name_of(Kind kind) {
  switch (kind) {
    case Kind::integer: return "integer";
    case Kind::real: return "real";
    case Kind::complex: return "complex";
    case Kind::choice: return "choice";
    case Kind::text: return "text";
    case Kind::integer_list: return "integer list";
  }
  return "unknown";
}

bool Accepted::contains(const Value& value) const {
  if (text_.empty()) return true;
  const auto* integer = std::get_if<int64_t>(&value);
  const auto holds = [&](const Range& range) { return *integer >= range.first && *integer <= range.last; };
  return (integer != nullptr && std::ranges::any_of(ranges_, holds)) || std::ranges::count(values_, value) > 0;
}

std::vector<Value> Accepted::examples() const {
  std::vector<Value> values = values_;
  for (const auto& [first, last] : ranges_) {
    if (first > last) continue;
    const int64_t start = std::clamp<int64_t>(0, first, last);
    for (const int64_t step : {0, 1, 2, 3, 7, 16}) {
      if (start >= 0 ? step <= last - start : step <= start - first)
        values.emplace_back(start >= 0 ? start + step : start - step);
    }
  }
  return values;
}

std::optional<size_t> OptionSpace::find(std::string_view name) const {
  for (size_t i = 0; i < options.size(); ++i) {
    if (options[i].name == name) return i;
  }
  return std::nullopt;
}

std::optional<size_t> OptionSpace::find_settable(std::string_view name) const {
  const auto found = find(name);
  return found && options[*found].is_derived() ? std::nullopt : found;
}

Value parse_value(const Option& option, std::string_view text) {
  text = trim(text);
  switch (option.kind) {
    case Kind::integer: return parse_integer(text);
    // A complex value for a real function is a case that is `invalid`, so that one list can serve every precision.
    case Kind::real: return option.role == Role::scalar ? parse_scalar(text) : parse_real(text);
    case Kind::complex: return parse_scalar(text);
    case Kind::choice: return parse_choice(option, text);
    case Kind::text: return Word(text);
    case Kind::integer_list: return parse_integer_list(text);
  }
  throw UsageError("the option is of an unknown kind");
}

std::vector<Value> parse_values(const Option& option, std::string_view text) {
  if (option.kind == Kind::text || option.kind == Kind::integer_list) return {parse_value(option, text)};
  std::vector<Value> values;
  for (const auto item : split(text, ',')) {
    if (option.kind != Kind::choice && item.find(':') != std::string_view::npos) {
      append_range(option, item, values);
    } else {
      values.push_back(parse_value(option, item));
    }
  }
  return values;
}

Accepted parse_accepted(const Option& option, std::string_view text) {
  if (option.kind != Kind::integer) return {std::string(text), parse_values(option, text), {}};
  std::vector<Value> values;
  std::vector<Accepted::Range> ranges;
  for (const auto item : split(text, ',')) {
    const auto ends = split(item, ':');
    if (ends.size() == 2) {
      ranges.push_back({ends[0].empty() ? std::numeric_limits<int64_t>::min() : parse_integer(ends[0]),
                        ends[1].empty() ? std::numeric_limits<int64_t>::max() : parse_integer(ends[1])});
    } else {
      std::ranges::copy(parse_values(option, item), std::back_inserter(values));
    }
  }
  return {std::string(text), std::move(values), std::move(ranges)};
}

}  // namespace ksweep
