#include "function/common_options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "operands/data_source.hpp"

namespace ksweep {

Option make_option(std::string name, Kind kind, Role role, std::string_view default_value, std::string_view walk,
                   std::string help) {
  Option option{std::move(name), kind, role, std::move(help)};
  if (kind == Kind::choice) {
    for (const auto word : split(walk, ',')) option.choices.emplace_back(Word(word));
  }
  if (!default_value.empty()) option.default_value = parse_value(option, default_value);
  option.walk = parse_values(option, walk);
  if (role == Role::size) option.trivial = int64_t{0};
  option.picks_values = role == Role::data;
  if (role == Role::data) {
    const auto choice = [&](DataKind data) { return option.choices.begin() + static_cast<ptrdiff_t>(data); };
    option.extreme_kinds.assign(choice(DataKind::zeros), choice(DataKind::extreme));
    option.any_extreme_kind = *choice(DataKind::extreme);
  }
  return option;
}

void add_common_options(OptionSpace& space) {
  static const std::array options{
      make_option("data", Kind::choice, Role::data, "exact", fmt::format("{}", fmt::join(data_kind_names, ",")),
                  "the kind of input values"),
      make_option("draw", Kind::integer, Role::draw, "0", "0", "picks other random values for the same problem"),
      make_option("guard", Kind::choice, Role::guard, "end", "end,start,none",
                  "which side of each operand touches an inaccessible page"),
  };
  space.options.insert(space.options.end(), options.begin(), options.end());
}

}  // namespace ksweep
