#pragma once

#include <array>
#include <string>

#include "common/blas_routines.hpp"

namespace ksweep::plugin {

// What a build of a library puts around the names of its routines.
struct SymbolStyle {
  static constexpr std::array usual_prefixes{"", "scipy_"};
  static constexpr std::array usual_suffixes{"", "64_", "_64"};

  std::string prefix{};
  std::string suffix{};

  std::string cblas_name(const BlasRoutine& routine) const {
    const bool returns_complex = routine.family == "dotu" || routine.family == "dotc";
    return prefix + "cblas_" + routine.name + (returns_complex ? "_sub" : "") + suffix;
  }
  // OpenBLAS appends its suffix after Fortran's underscore, and netlib before it.
  std::string fortran_name(const BlasRoutine& routine) const {
    return prefix + routine.name + (suffix.starts_with('_') ? suffix + "_" : "_" + suffix);
  }
  bool implies_wide_integers() const { return suffix.find("64") != std::string::npos; }
};

}  // namespace ksweep::plugin
