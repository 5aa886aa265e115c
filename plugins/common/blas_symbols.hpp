#pragma once

#include <array>
#include <cctype>
#include <string>
#include <vector>

#include "common/blas_routines.hpp"

namespace ksweep::plugin {

// A name under which a library may have a routine, and how that function takes its arguments.
struct BlasSymbol {
  std::string name;
  bool is_fortran = false;
  bool is_by_value = false;  // one of MKL's own C functions: flags are letters, and complex scalars are values
};

// What a build of a library puts around the names of its routines.
struct SymbolStyle {
  static constexpr std::array usual_prefixes{"", "scipy_"};
  static constexpr std::array usual_suffixes{"", "64_", "_64"};

  std::string prefix{};
  std::string suffix{};

  // The C functions first. `variant` follows the routine's name, as "_batch" does.
  std::vector<BlasSymbol> symbols_of(const BlasRoutine& routine, const std::string& variant = "") const {
    std::vector names{routine.name + variant};
    if (routine.facts.newer_family != nullptr)
      names.push_back(routine.name[0] + (routine.facts.newer_family + variant));
    const bool returns_complex = routine.family == "dotu" || routine.family == "dotc";
    std::vector<BlasSymbol> symbols;
    symbols.reserve(2 * names.size() + 2);
    for (const auto& name : names)
      symbols.push_back({prefix + "cblas_" + name + (returns_complex ? "_sub" : "") + suffix});
    if (routine.facts.is_matrix_copy) {
      symbols.push_back({"MKL_" + (static_cast<char>(std::toupper(names[0][0])) + names[0].substr(1)), false, true});
      names.push_back("mkl_" + names[0]);
    }
    for (const auto& name : names) symbols.push_back({fortran_name({.name = name}), true});
    return symbols;
  }
  // OpenBLAS appends its suffix after Fortran's underscore, and netlib before it.
  std::string fortran_name(const BlasRoutine& routine) const {
    return prefix + routine.name + (suffix.starts_with('_') ? suffix + "_" : "_" + suffix);
  }
  bool implies_wide_integers() const { return suffix.find("64") != std::string::npos; }
};

}  // namespace ksweep::plugin
