#include "families/common/options.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace ksweep {
namespace {

Option only_for_batches(Option option) {
  option.needs = "batch";
  return option;
}

}  // namespace

Option listed_option(std::string name, Kind kind, Role role, std::string_view values, std::string help) {
  return make_option(std::move(name), kind, role, values.substr(0, values.find_first_of(",:")), values,
                     std::move(help));
}

Option flag_option(std::string name, std::string_view words, std::string help) {
  return listed_option(std::move(name), Kind::choice, Role::flag, words, std::move(help));
}

Option size_option(std::string name, std::string_view default_value, std::string_view walk, std::string help) {
  return make_option(std::move(name), Kind::integer, Role::size, default_value, walk, std::move(help));
}

Option opt_in(Option option) {
  option.is_opt_in = true;
  return option;
}

Option leading_dimension_option(std::string_view operand, std::string_view paddings) {
  return make_option("ld" + lower_case(operand), Kind::integer, Role::leading_dimension, "", paddings,
                     fmt::format("leading dimension of {}", operand));
}

Option offset_option(std::string name, std::string_view operand, std::string_view walk) {
  return listed_option(std::move(name), Kind::integer, Role::offset, walk,
                       fmt::format("elements before {} in its buffer", operand));
}

Option batch_option(std::string_view walk) {
  return opt_in(listed_option("batch", Kind::integer, Role::extra, walk, "how many problems are solved in one call"));
}

Option batching_option(std::string_view words, std::string_view further_help) {
  return opt_in(
      listed_option("batching", Kind::choice, Role::extra, words,
                    fmt::format("whether the members of a batch are evenly spaced, or anywhere{}", further_help)));
}

Option gap_option(std::string_view walk) {
  return only_for_batches(listed_option("gap", Kind::integer, Role::offset, walk,
                                        "elements between the members of a batch, if a stride is -1"));
}

Option stride_option(std::string name, std::string_view operand) {
  return only_for_batches(
      listed_option(std::move(name), Kind::integer, Role::extra, "-1",
                    fmt::format("elements from one member of {} to the next; -1 packs them", operand)));
}

Option calls_option() {
  return listed_option("calls", Kind::integer, Role::calls, "1",
                       "how often an application makes this call; compare weights by it");
}

}  // namespace ksweep
