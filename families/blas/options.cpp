#include "families/blas/options.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <string>

#include "families/common/options.hpp"
#include "function/point.hpp"

namespace ksweep::blas {
namespace {

using Options = std::vector<Option>;
using OptionTable = std::map<std::string, Options, std::less<>>;

// Vectors are cheap, and libraries start threads on long ones.
constexpr std::string_view long_sizes = ",34:46,50:62,1023:1025,2048,2049,4096,4097,10001,16385,65537";
constexpr std::string_view bandwidths = "0:9,15:17,31:33,65";

// Every size meets every other, so with two or three of them each boundary keeps only the sizes that matter most.
void thin_out(Option& size) {
  constexpr std::array<int64_t, 9> spared{67, 68, 69, 70, 95, 192, 193, 385, 511};
  std::erase_if(size.walk,
                [&](const Value& value) { return std::ranges::count(spared, std::get<int64_t>(value)) > 0; });
}

void add_flags_and_sizes(OptionTable& table) {
  const auto put = [&](const Option& option) { table[option.name] = {option}; };
  put(flag_option("order", "row,column", "whether matrices are stored by rows or by columns"));
  put(flag_option("transA", "n,t,c", "A as it is, transposed, or transposed and conjugated"));
  put(flag_option("transB", "n,t,c", "B as it is, transposed, or transposed and conjugated"));
  put(flag_option("conjA", "false,true", "conjugates A as well"));
  put(flag_option("side", "left,right", "the side on which A stands"));
  put(flag_option("uplo", "upper,lower", "the triangle that is stored"));
  put(flag_option("diag", "nonunit,unit", "whether the diagonal of A is taken as ones"));
  put(flag_option("flag", "-1,0,1,-2", "which elements of H are implied"));
  put(size_option("M", "256", usual_walk::sizes, "rows"));
  put(size_option("N", "256", usual_walk::sizes, "columns, or the order of a square matrix"));
  put(size_option("K", "256", usual_walk::sizes, "the inner dimension"));
  put(make_option("KL", Kind::integer, Role::bandwidth, "1", bandwidths, "diagonals below the main one"));
  put(make_option("KU", Kind::integer, Role::bandwidth, "1", bandwidths, "diagonals above the main one"));
  table["N:long"] = {size_option("N", "256", std::string(usual_walk::sizes) + std::string(long_sizes), "elements")};
  table["K:band"] = {
      make_option("K", Kind::integer, Role::bandwidth, "256", bandwidths, "diagonals beside the main one")};
}

void add_scalars(OptionTable& table) {
  const auto put = [&](const std::string& name, const std::string& help) {
    table[name] = {listed_option(name, Kind::real, Role::scalar, usual_walk::real_scalars, help)};
    table[name + ":complex"] = {listed_option(name, Kind::complex, Role::scalar, usual_walk::complex_scalars, help)};
  };
  put("alpha", "scales the product");
  for (const auto* key : {"alpha", "alpha:complex"}) table[key][0].trivial = Scalar(0);
  put("beta", "scales the old output");
  put("c", "the rotation's cosine");
  put("s", "the rotation's sine");
  for (const auto* element : {"h11", "h21", "h12", "h22"}) put(element, "an element of H");
}

// An operand's name stands for the options that place it.
void add_placements(OptionTable& table) {
  constexpr std::string_view offsets = "0,1,2,3,4,5,16,129";
  for (const auto& [name, offset] : {std::pair{"A", "offA"}, {"B", "offBX"}, {"C", "offCY"}, {"D", "offD"}})
    table[name] = {leading_dimension_option(name, usual_walk::paddings), offset_option(offset, name, offsets)};
  for (const auto& [name, offset] : {std::pair<std::string, const char*>{"x", "offBX"}, {"y", "offCY"}}) {
    table[name] = {listed_option("inc" + name, Kind::integer, Role::increment, "1,2,3,4,7,-1,-2,-3,0",
                                 "step between the elements of " + name + "; a negative one runs backwards"),
                   offset_option(offset, name, offsets)};
  }
  table["A:packed"] = {table["A"][1]};
  table["ldb:result"] = {table["B"][0]};
  table["ldb:result"][0].help = "leading dimension of the result";
}

void add_extras(OptionTable& table) {
  const auto extra = [](const char* name, const char* help) {
    return listed_option(name, Kind::choice, Role::extra, "false,true", help);
  };
  table["conjugations"] = {opt_in(extra("conjA", "conjugates A, on top of transA")),
                           opt_in(extra("conjB", "conjugates B, on top of transB"))};
  table["separateD"] = {opt_in(extra("separateD", "whether the result goes to D, and C is only read"))};
  for (auto& option : table["D"]) option.needs = "separateD";
  table["sameInputs"] = {
      extra("sameInputs", "whether one operand is passed as both inputs: as A and B, or as x and y")};
  table["sameInputs"][0].walk.resize(1);  // it ties other options together, so sometimes_share_inputs sets it
  // Libraries take members in groups, and size what they keep for each member, so small batches are not enough.
  table["batches"] = {batch_option("1,2,3,5,8,17,33,65"), batching_option("strided,pointers"), gap_option("0,1,8")};
  for (const std::string name : {"A", "B", "C", "D", "x", "y"})
    table["stride" + name] = {stride_option("stride" + name, name)};
}

const Options& options_at(const std::string& key) {
  static const OptionTable table = [] {
    OptionTable all;
    for (const auto add : {add_flags_and_sizes, add_scalars, add_placements, add_extras}) add(all);
    return all;
  }();
  return table.at(key);
}

// Keys of that table, in groups that follow each other.
struct OptionKeys {
  using Keys = std::vector<std::string>;
  Keys flags, sizes, scalars, placements, strides;

  void add(const Signature& signature, const Parameter& parameter) {
    const std::string name = parameter.name;
    if (parameter.kind == Parameter::Kind::flag) {
      // Where A is the only factor with a transposition, that comes first.
      flags.insert(name == "transA" && !signature.takes("transB") ? flags.begin() : flags.end(), name);
    } else if (parameter.kind == Parameter::Kind::scalar) {
      scalars.push_back(element_type(signature.type_of(parameter)).is_complex() ? name + ":complex" : name);
    } else if (parameter.kind == Parameter::Kind::rotation) {
      flags.emplace_back("flag");
      scalars.insert(scalars.end(), {"h11", "h21", "h12", "h22"});
    } else if (parameter.is_matrix() || parameter.kind == Parameter::Kind::vector) {
      placements.push_back(parameter.kind == Parameter::Kind::packed_matrix ? name + ":packed" : name);
      strides.push_back("stride" + name);
    } else if (name == "ldb" && !signature.takes("B")) {
      placements.emplace_back("ldb:result");
    } else if (parameter.is_option() && !name.starts_with("ld") && !name.starts_with("inc")) {
      const bool is_bandwidth = name == "K" && signature.takes(Parameter::Kind::vector);
      sizes.push_back(is_bandwidth ? "K:band" : signature.has_matrix ? name : "N:long");
    }
  }
};

}  // namespace

std::vector<Option> options_of(const Signature& signature) {
  const bool is_complex = element_type(signature.type).is_complex();
  OptionKeys keys;
  for (const Parameter& parameter : signature.parameters) keys.add(signature, parameter);
  if (signature.has_matrix) keys.flags.emplace(keys.flags.begin(), "order");
  if (signature.facts.is_matrix_copy && is_complex) keys.flags.emplace_back("conjA");
  if (signature.facts.has_gemm_extras) {
    if (is_complex) keys.placements.emplace_back("conjugations");
    keys.placements.insert(keys.placements.end(), {"separateD", "D"});
    keys.strides.emplace_back("strideD");
  }

  OptionSpace space;
  const auto append = [&](const OptionKeys::Keys& group) {
    for (const auto& key : group) std::ranges::copy(options_at(key), std::back_inserter(space.options));
  };
  for (const auto& group : {keys.flags, keys.sizes, keys.scalars, keys.placements, {"batches"}, keys.strides})
    append(group);
  if (signature.facts.may_share_inputs) append({"sameInputs"});
  add_common_options(space);
  space.options.push_back(calls_option());
  if (const auto sizes = options_in(space, {Role::size}); sizes.size() > 1) {
    for (const size_t size : sizes) thin_out(space.options[size]);
  }
  return std::move(space.options);
}

}  // namespace ksweep::blas
