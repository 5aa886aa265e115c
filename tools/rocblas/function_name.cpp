#include "tools/rocblas/function_name.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/usage_error.hpp"
#include "function/catalogue.hpp"

namespace ksweep::rocblas {
namespace {

// Each type is its letter, as in the names of functions; or its name, if it has none.
struct Types {
  std::string_view a, b, c, d, compute;
};

Types types_of(const Arguments& arguments) {
  static const std::map<std::string_view, std::string_view> letters{{"f32_r", "s"}, {"f64_r", "d"}, {"f32_c", "c"},
                                                                    {"f64_c", "z"}, {"f16_r", "h"}, {"bf16_r", "b"},
                                                                    {"i8_r", "i8"}, {"i32_r", "i"}};
  const auto type = [&](std::string_view flag) {
    const auto name = arguments.get(flag, arguments.get("r", arguments.get("a_type", "s")));
    return letters.contains(name) ? letters.at(name) : name;
  };
  return {type("a_type"), type("b_type"), type("c_type"), type("d_type"),
          arguments.has("composite_compute_type") ? "composite" : type("compute_type")};
}

// Empty if the operation in this mix of types has no name in ksweep.
std::string name_of_mixed(std::string_view family, const Types& types) {
  const auto [a, b, c, d, compute] = types;
  if (family == "gemm") {
    if (a != b || c != d) return "";
    return a == c && a == compute ? fmt::format("{}gemm", a) : fmt::format("gemm_{}{}{}", a, c, compute);
  }
  // Complex vectors with real scalars. Releases disagree on which of scal's two types is the scalar's.
  const auto [first, second] = std::minmax({a, family == "rot" ? c : b}, std::less{});
  if (family != "scal" && family != "rot") return "";
  if (first == "c" && second == "s") return fmt::format("cs{}", family);
  return first == "d" && second == "z" ? fmt::format("zd{}", family) : "";
}

}  // namespace

const Function& function_of(const Arguments& arguments) {
  const auto name = arguments.get("f");
  if (name.empty()) throw UsageError("the command has no -f");
  std::string_view family = name;
  for (const std::string_view ending : {"_64", "_ex", "_batched", "_strided"}) {
    if (family.ends_with(ending)) family.remove_suffix(ending.size());
  }
  const Types types = types_of(arguments);
  const auto a = types.a;
  const bool is_complex = a == "c" || a == "z";
  if (family == "dot" && is_complex) family = "dotu";
  if (family == "dotc" && !is_complex) family = "dot";

  const auto mixed = name_of_mixed(family, types);
  // The second type of these is that of a real result, or of a real cosine.
  const bool is_plain =
      family != "gemm" && (is_listed("nrm2 rotg", family) || (a == types.b && a == types.c && a == types.compute));
  const size_t precision = a.size() == 1 ? std::string_view("sdcz").find(a) : std::string_view::npos;
  constexpr std::array<ksweep_type, 4> abi_types{KSWEEP_TYPE_F32, KSWEEP_TYPE_F64, KSWEEP_TYPE_C32, KSWEEP_TYPE_C64};
  // rocBLAS's crot and zrot have a complex sine.
  const bool has_twin = is_plain && precision < abi_types.size() && !(family == "rot" && is_complex);
  for (const auto& function : catalogue()) {
    if (function.group != "blas") continue;
    if (function.space.function == mixed || function.space.function == family) return function;
    if (has_twin && function.family == family && function.type->abi == abi_types.at(precision)) return function;
  }
  const bool is_known = std::ranges::any_of(
      catalogue(), [&](const Function& function) { return function.group == "blas" && function.family == family; });
  refuse_call(fmt::format("{}{}", name, is_known ? " in these types" : ""));
}

}  // namespace ksweep::rocblas
