// The operators of neural networks, and their options.
#include <fmt/format.h>

#include "families/common/options.hpp"
#include "families/operators/operators.hpp"
#include "function/catalogue.hpp"

namespace ksweep::operators {
namespace {

using Options = std::vector<Option>;

Option count_option(std::string name, std::string_view walk, std::string help) {
  return listed_option(std::move(name), Kind::integer, Role::extra, walk, std::move(help));
}

Options row_options() {
  const auto padding = [](std::string_view operand) {
    return opt_in(listed_option(fmt::format("pad_{}", operand), Kind::integer, Role::offset, "0,1,2,3,8,33",
                                fmt::format("elements between the rows of {}", operand)));
  };
  return {
      size_option("rows", "16", "1:9,15:17,33,64", "rows, each of which is computed by itself"),
      size_option("columns", "128", "1:33,47:49,63:70,95:97,127:129,192,193,255:257,385,511:513,1023:1025,2049,4097",
                  "elements in each row"),
      padding("x"), padding("y")};
}

Options norm_options() {
  Options options = row_options();
  options.push_back(listed_option("eps", Kind::real, Role::scalar, "1e-5,1e-6,1e-3", "is added under the root"));
  return options;
}

Options attention_options() {
  constexpr std::string_view lengths = "1:9,15:17,31:33,63:65,127:129,257";
  return {flag_option("causal", "false,true", "whether a query sees only the keys up to its own place"),
          size_option("queries", "64", lengths, "queries in each head"),
          size_option("keys", "64", lengths, "keys and values in each head"),
          // As a bandwidth, it stays small in the cases that make a size very long.
          make_option("head_size", Kind::integer, Role::bandwidth, "64", "1:5,7:9,16,17,24,32,40,64,80,96,128",
                      "elements in each query, key and value"),
          count_option("batch", "1:3", "sequences"), count_option("kv_heads", "1:3", "heads of k and v"),
          count_option("group", "1:4", "adjacent heads of q that share a head of k and v"),
          listed_option("scale", Kind::real, Role::scalar, "0.125,1,0.5,0.3", "multiplies the scores"),
          listed_option("usual_scale", Kind::choice, Role::extra, "false,true", "sets scale to 1 / sqrt(head_size)"),
          opt_in(listed_option("layout", Kind::choice, Role::extra, "heads,tokens",
                               "which of the two comes first in memory, after the batch")),
          opt_in(listed_option("diagonal", Kind::choice, Role::extra, "start,end",
                               "whether the causal mask aligns the first query and key, or the last"))};
}

// Large logits and large means are usual for these functions, so no kind of data counts as extreme.
void add_options(OptionSpace& space, Options options) {
  space.options = std::move(options);
  add_common_options(space);
  Option& data = *std::ranges::find(space.options, Role::data, &Option::role);
  data.walk = parse_values(
      data, "real,extreme-huge,extreme-unbalanced,extreme-tiny,extreme-ties,extreme-zeros,extreme-nonfinite");
  data.default_value = data.walk.front();
  data.extreme_kinds.clear();
}

struct Operator {
  const char* name;
  const char* summary;
  Options (*options)();
  void (*describe)(Problem&);
};

constexpr std::array<Operator, 4> all_operators{{
    {"softmax", "y = exp(x) / sum(exp(x)), along each row", row_options, describe_softmax},
    {"layer_norm", "y = (x - mean) / sqrt(variance + eps) weight + bias, along each row", norm_options,
     describe_layer_norm},
    {"rms_norm", "y = x / sqrt(mean(x^2) + eps) weight, along each row", norm_options, describe_rms_norm},
    {"attention", "o = softmax(scale q k^T) v, in each head", attention_options, describe_attention},
}};

void add_functions(std::vector<Function>& functions) {
  for (const Operator& each : all_operators) {
    for (const ksweep_type abi : {KSWEEP_TYPE_F32, KSWEEP_TYPE_F16, KSWEEP_TYPE_BF16}) {
      const ElementType& type = element_type(abi);
      const auto name = abi == KSWEEP_TYPE_F32 ? each.name : fmt::format("{}_{}", each.name, type.name);
      Function& outline = functions.emplace_back(Function{{name, {}}, each.name, each.summary, &type});
      outline.complete = [&each](Function& function) {
        add_options(function.space, each.options());
        function.describe = each.describe;
        function.sweep = {.sizes_bound_each_other = true, .probing = 0.4, .element_cost = 3};
      };
    }
  }
}

const Registered<BuiltInFamily> family_entry(40, {.group = "operators",
                                                  .add_functions = add_functions,
                                                  .yields_names = true});

}  // namespace
}  // namespace ksweep::operators
