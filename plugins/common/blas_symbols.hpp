#pragma once

#include <array>
#include <cctype>
#include <string>
#include <vector>

#include "common/convention.hpp"

namespace ksweep::plugin {

// A name under which a library may have a routine, and how that function takes its arguments.
struct BlasSymbol {
  std::string name;
  const Convention* convention;
};

// What a build of a library puts around the names of its routines.
struct SymbolStyle {
  static constexpr std::array usual_prefixes{"", "scipy_"};
  static constexpr std::array usual_suffixes{"", "64_", "_64"};

  std::string prefix{};
  std::string suffix{};

  // The C functions first. `variant` follows the routine's name, as "_batch" does.
  std::vector<BlasSymbol> symbols_of(const Signature& routine, const std::string& variant = "") const {
    std::vector names{routine.name + variant};
    if (routine.facts.newer_family != nullptr)
      names.push_back(routine.name[0] + (routine.facts.newer_family + variant));
    std::vector<BlasSymbol> symbols;
    symbols.reserve(2 * names.size() + 2);
    for (const auto& name : names)
      symbols.push_back(
          {prefix + "cblas_" + name + (routine.returns_complex() ? "_sub" : "") + suffix, &conventions::cblas});
    if (routine.facts.is_matrix_copy) {
      symbols.push_back(
          {"MKL_" + (static_cast<char>(std::toupper(names[0][0])) + names[0].substr(1)), &conventions::mkl});
      names.push_back("mkl_" + names[0]);
    }
    for (const auto& name : names) symbols.push_back({fortran_name(name), &conventions::fortran});
    return symbols;
  }
  // OpenBLAS appends its suffix after Fortran's underscore, and netlib before it.
  std::string fortran_name(const std::string& name) const {
    return prefix + name + (suffix.starts_with('_') ? suffix + "_" : "_" + suffix);
  }
  bool implies_wide_integers() const { return suffix.find("64") != std::string::npos; }
};

}  // namespace ksweep::plugin
