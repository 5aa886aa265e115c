#include "families/blas/options.hpp"

#include <map>
#include <string>

#include "base/text.hpp"
#include "function/common_options.hpp"

namespace ksweep::blas {
namespace {

using namespace usual_walk;

// Vectors are cheap, and libraries start threads on long ones.
constexpr std::string_view long_sizes = ",34:46,50:62,1023:1025,2048,2049,4096,4097,10001,16385,65537";
constexpr std::string_view bandwidths = "0:9,15:17,31:33,65";

using Table = std::map<std::string, std::vector<Option>, std::less<>>;

Table make_table() {
  Table table;
  const auto add = [&](const std::string& key, Kind kind, Role role, std::string_view default_value,
                       std::string_view walk, const std::string& help) {
    table[key] = {make_option(key.substr(0, key.find(':')), kind, role, default_value, walk, help)};
  };
  const auto flag = [&](const std::string& name, std::string_view words, const std::string& help) {
    add(name, Kind::choice, Role::flag, split(words, ',')[0], words, help);
  };
  const auto scalar = [&](const std::string& name, const std::string& help) {
    add(name + ":real", Kind::real, Role::scalar, "1", real_scalars, help);
    add(name + ":complex", Kind::complex, Role::scalar, "1", complex_scalars, help);
  };
  const auto operand = [&](const std::string& key, const std::string& stride, const std::string& offset) {
    const std::string name = key.substr(0, 1);
    auto& options = table[key];
    if (stride.starts_with("ld")) {
      options.push_back(
          make_option(stride, Kind::integer, Role::leading_dimension, "", paddings, "leading dimension of " + name));
    } else if (!stride.empty()) {
      options.push_back(make_option(stride, Kind::integer, Role::increment, "1", "1,2,3,4,7,-1,-2,-3,0",
                                    "step between the elements of " + name + "; a negative one runs backwards"));
    }
    options.push_back(make_option(offset, Kind::integer, Role::offset, "0", "0,1,2,3,4,5,16,129",
                                  "elements before " + name + " in its buffer"));
  };

  flag("order", "row,column", "whether matrices are stored by rows or by columns");
  flag("transA", "n,t,c", "A as it is, transposed, or transposed and conjugated");
  flag("transB", "n,t,c", "B as it is, transposed, or transposed and conjugated");
  flag("conjA", "false,true", "conjugates A as well");
  flag("side", "left,right", "the side on which A stands");
  flag("uplo", "upper,lower", "the triangle that is stored");
  flag("diag", "nonunit,unit", "whether the diagonal of A is taken as ones");
  flag("flag", "-1,0,1,-2", "which elements of H are implied");
  add("M", Kind::integer, Role::size, "256", sizes, "rows");
  add("N", Kind::integer, Role::size, "256", sizes, "columns, or the order of a square matrix");
  add("K", Kind::integer, Role::size, "256", sizes, "the inner dimension");
  add("N:long", Kind::integer, Role::size, "256", std::string(sizes) + std::string(long_sizes), "elements");
  add("K:band", Kind::integer, Role::bandwidth, "256", bandwidths, "diagonals beside the main one");
  add("KL", Kind::integer, Role::bandwidth, "1", bandwidths, "diagonals below the main one");
  add("KU", Kind::integer, Role::bandwidth, "1", bandwidths, "diagonals above the main one");
  scalar("alpha", "scales the product");
  for (const auto* key : {"alpha:real", "alpha:complex"}) table[key][0].trivial = Scalar(0);
  scalar("beta", "scales the old output");
  scalar("c", "the rotation's cosine");
  scalar("s", "the rotation's sine");
  for (const auto* element : {"h11", "h21", "h12", "h22"}) scalar(element, "an element of H");
  operand("A", "lda", "offA");
  operand("AP", "", "offA");
  operand("B", "ldb", "offBX");
  operand("C", "ldc", "offCY");
  operand("x", "incx", "offBX");
  operand("y", "incy", "offCY");
  const auto extra = [&](const std::string& key, const std::string& help) {
    add(key, Kind::choice, Role::extra, "false", "false,true", help);
    table[key][0].is_opt_in = true;
  };
  extra("conjA:extra", "conjugates A, on top of transA");
  extra("conjB:extra", "conjugates B, on top of transB");
  extra("separateD", "whether the result goes to D, and C is only read");
  operand("D", "ldd", "offD");
  for (auto& option : table["D"]) option.needs = "separateD";
  add("sameInputs", Kind::choice, Role::extra, "false", "false,true",
      "whether one operand is passed as both inputs: as A and B, or as x and y");
  table["sameInputs"][0].walk.resize(1);  // it ties sizes and layouts together, so a sweep leaves it alone
  add("calls", Kind::integer, Role::calls, "1", "1", "how often an application makes this call; compare weights by it");
  table["ldb"] = {table["B"][0]};
  table["ldb"][0].help = "leading dimension of the result";
  return table;
}

}  // namespace

std::vector<Option> options_named(std::string_view names, bool is_complex) {
  static const Table table = make_table();
  std::vector<Option> options;
  if (names.empty()) return options;
  for (const auto name : split(names, ' ')) {
    if (name.starts_with("conj") && !is_complex) continue;
    auto found = table.find(name);
    const auto& more =
        found != table.end() ? found->second : table.at(std::string(name) + (is_complex ? ":complex" : ":real"));
    options.insert(options.end(), more.begin(), more.end());
  }
  return options;
}

}  // namespace ksweep::blas
