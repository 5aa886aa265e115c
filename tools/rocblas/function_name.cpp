#include "tools/rocblas/function_name.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/usage_error.hpp"
#include "function/catalogue.hpp"
#include "signatures/gemm_types.hpp"
#include "signatures/signature.hpp"

namespace ksweep::rocblas {
namespace {

// Each is 0 if ksweep has no such type.
struct Types {
  ksweep_type a, b, c, d, compute;
};

// rocBLAS writes "f32_r" and "f32_c", or the letters s and c.
ksweep_type type_named(std::string_view name) {
  for (const auto& type : element_types) {
    if (name == fmt::format("{}_{}", type.real().name, type.is_complex() ? 'c' : 'r')) return type.abi;
    if (!type.is_integer && name == std::string_view(&type.letter, 1)) return type.abi;
  }
  return 0;
}

Types types_of(const Arguments& arguments) {
  const auto type = [&](std::string_view flag) {
    return type_named(arguments.get(flag, arguments.get("r", arguments.get("a_type", "s"))));
  };
  return {type("a_type"), type("b_type"), type("c_type"), type("d_type"),
          arguments.has("composite_compute_type") ? 0 : type("compute_type")};
}

// How a routine of rocBLAS departs from the rule that it has ksweep's name, and the same type throughout.
struct Routine {
  std::string_view name;
  std::string_view real_family = name;
  std::string_view complex_family = name;
  // If complex vectors may have real scalars: the second type. Releases disagree on whether it or `a` is the scalars'.
  ksweep_type Types::*second_type = nullptr;
  // Its other types are those of a real result, or of a real cosine.
  bool only_first_type_counts = false;
  bool has_gemm_types = false;
};

Routine routine_named(std::string_view name) {
  static constexpr auto irregular = std::to_array<Routine>({{.name = "gemm", .has_gemm_types = true},
                                                            {.name = "dot", .complex_family = "dotu"},
                                                            {.name = "dotc", .real_family = "dot"},
                                                            {.name = "scal", .second_type = &Types::b},
                                                            {.name = "rot", .second_type = &Types::c},
                                                            {.name = "nrm2", .only_first_type_counts = true},
                                                            {.name = "rotg", .only_first_type_counts = true}});
  const auto* found = std::ranges::find(irregular, name, &Routine::name);
  return found != irregular.end() ? *found : Routine{name};
}

bool has_real_scalars(const Signature& signature) {
  return is_complex(signature.type) && std::ranges::any_of(signature.parameters, [](const Parameter& parameter) {
           return parameter.kind == Parameter::Kind::scalar && parameter.element == Parameter::Element::real;
         });
}

// Empty if ksweep does not have the routine in these types.
std::string_view name_in(const Types& types, const Routine& routine, std::string_view family) {
  const auto [a, b, c, d, compute] = types;
  if (routine.has_gemm_types) {
    const GemmTypes* gemm = a == b && c == d ? find_gemm(a, c, compute) : nullptr;
    return gemm != nullptr ? gemm->name : "";
  }
  const bool is_one_type = routine.only_first_type_counts || (a == b && a == c && a == compute);
  for (const Signature* signature : signatures_of(family)) {
    if (routine.second_type != nullptr && has_real_scalars(*signature)) {
      const std::array given{a, types.*routine.second_type};
      if (std::ranges::is_permutation(given, std::array{signature->type, real_type(signature->type)}))
        return signature->name;
    } else if (is_one_type && signature->type == a) {
      return signature->name;
    }
  }
  return "";
}

}  // namespace

const Function& function_of(const Arguments& arguments) {
  const auto name = arguments.get("f");
  if (name.empty()) throw UsageError("the command has no -f");
  std::string_view stem = name;
  for (const std::string_view ending : {"_64", "_ex", "_batched", "_strided"}) {
    if (stem.ends_with(ending)) stem.remove_suffix(ending.size());
  }
  const Types types = types_of(arguments);
  const Routine routine = routine_named(stem);
  const auto family = types.a != 0 && is_complex(types.a) ? routine.complex_family : routine.real_family;
  const auto our_name = name_in(types, routine, family);
  bool is_known = false;
  for (const auto& function : catalogue_outlines()) {
    if (function.group != "blas") continue;
    if (function.space.function == our_name || function.space.function == family)
      return *standard_function(function.space.function);
    is_known = is_known || function.family == family;
  }
  refuse_call(fmt::format("{}{}", name, is_known ? " in these types" : ""));
}

}  // namespace ksweep::rocblas
