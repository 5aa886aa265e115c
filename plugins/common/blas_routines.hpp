#pragma once

#include <string>
#include <vector>

#include "ksweep/plugin.h"

namespace ksweep::plugin {

// A BLAS routine in one precision, with its arguments in Fortran's order. CBLAS, CLBlast, hipBLAS and cuBLAS all keep
// that order, so each plugin derives its calls from this one table.
struct BlasRoutine {
  std::string name;    // "sgemm", "isamax"
  std::string family;  // "gemm", "iamax"
  ksweep_type type;
  std::vector<std::string> arguments;  // the names of options and operands
  bool has_matrix;

  bool takes(std::string_view argument) const;
};

const std::vector<BlasRoutine>& blas_routines();

}  // namespace ksweep::plugin
