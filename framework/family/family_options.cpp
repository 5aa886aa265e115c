#include "family/family_options.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/usage_error.hpp"
#include "function/common_options.hpp"
#include "operands/data_source.hpp"

namespace ksweep {
namespace {

// The usual sizes of a function with several must stay small, since its operands grow with their product.
struct UsualSizes {
  std::string_view walk;
  int64_t largest;
};

UsualSizes usual_sizes(const FamilyFunction& info) {
  const auto count = std::ranges::count(info.options, KSWEEP_ROLE_SIZE, &FamilyOption::role);
  if (count <= 2) return {usual_walk::sizes, 530};
  if (count == 3) return {"0:33,47:49,63:65", 130};
  return {"0:9,15:17", 17};
}

Option usual_option(const FamilyOption& info, std::string_view sizes) {
  const auto make = [&](Kind kind, Role role, std::string_view walk) {
    return make_option(info.name, kind, role, role == Role::leading_dimension ? "" : info.default_value, walk,
                       info.help);
  };
  switch (info.role) {
    case KSWEEP_ROLE_SIZE: return make(Kind::integer, Role::size, sizes);
    case KSWEEP_ROLE_FLAG:
      if (info.accepts.empty()) throw UsageError("a flag needs its words in `accepts`");
      return make(Kind::choice, Role::flag, info.accepts);
    case KSWEEP_ROLE_REAL_SCALAR: return make(Kind::real, Role::scalar, usual_walk::real_scalars);
    case KSWEEP_ROLE_COMPLEX_SCALAR: return make(Kind::complex, Role::scalar, usual_walk::complex_scalars);
    case KSWEEP_ROLE_LEADING_DIMENSION: return make(Kind::integer, Role::leading_dimension, usual_walk::paddings);
    case KSWEEP_ROLE_INCREMENT: return make(Kind::integer, Role::increment, "1,2,3,4,7,-1,-2,-3");
    case KSWEEP_ROLE_INTEGER: return make(Kind::integer, Role::extra, info.default_value);
    default: throw UsageError(fmt::format("this ksweep knows no role {}", info.role));
  }
}

Option option_from(const FamilyOption& info, std::string_view sizes) {
  const auto is_in_name = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  if (info.name.empty() || !std::ranges::all_of(info.name, is_in_name))
    throw UsageError("a name has only letters, digits and underscores");
  if (info.default_value.empty()) throw UsageError("it has no default");
  Option option = usual_option(info, sizes);
  if (!info.walk.empty()) option.walk = parse_values(option, info.walk);
  if (info.accepts.empty() || option.role == Role::flag || option.role == Role::leading_dimension) return option;
  option.accepted = parse_accepted(option, info.accepts);
  if (!option.accepted.contains(option.default_value))
    throw UsageError("its default is not among those that it accepts");
  std::erase_if(option.walk, [&](const Value& value) { return !option.accepted.contains(value); });
  if (option.walk.empty()) option.walk = {option.default_value};
  return option;
}

}  // namespace

void add_family_options(const FamilyFunction& info, Function& function) {
  auto& options = function.space.options;
  const UsualSizes sizes = usual_sizes(info);
  for (const auto& option : info.options) {
    try {
      options.push_back(option_from(option, sizes.walk));
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("the option '{}'", option.name), error.what());
    }
  }
  function.sweep.largest_unlisted_size = sizes.largest;
  function.sweep.sizes_bound_each_other = !info.legal_if.empty();

  add_common_options(function.space);
  for (const Option& option : options) {
    if (std::ranges::count(options, option.name, &Option::name) > 1)
      throw UsageError(fmt::format("two options are named '{}'; data, draw and guard are ksweep's", option.name));
  }
  // Whole numbers make no function exact by themselves, so the usual data is real.
  Option& data = *std::ranges::find(options, Role::data, &Option::role);
  std::swap(data.walk[static_cast<size_t>(DataKind::exact)], data.walk[static_cast<size_t>(DataKind::real)]);
  if (!info.data.empty()) data.walk = parse_values(data, info.data);
  data.default_value = data.walk.front();
}

}  // namespace ksweep
