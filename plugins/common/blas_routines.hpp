#pragma once

#include <string>
#include <vector>

#include "ksweep/plugin.h"

namespace ksweep::plugin {

// What libraries do with a routine that its arguments do not tell.
struct BlasFacts {
  const char* newer_family = nullptr;  // what later libraries call it
  // It is no part of BLAS. So Fortran symbols may take an order too, transA may ask only to conjugate, and MKL has it
  // under a prefix of its own.
  bool is_matrix_copy = false;
  // Some CPU library has NAME_batch or NAME_batch_strided.
  bool has_cpu_batches = false;
  // ksweep's function also has conjA, conjB and separateD, which no library takes.
  bool has_gemm_extras = false;
  // hipBLAS and cuBLAS write to a further matrix, and not to the last one.
  bool has_gpu_output = false;
};

// A BLAS routine in one precision, with its arguments in Fortran's order. CBLAS, CLBlast, hipBLAS and cuBLAS all keep
// that order, so each plugin derives its calls from this one table.
struct BlasRoutine {
  std::string name;    // "sgemm", "isamax"
  std::string family;  // "gemm", "iamax"
  ksweep_type type;
  std::vector<std::string> arguments;  // the names of options and operands
  bool has_matrix;
  BlasFacts facts{};

  bool takes(std::string_view argument) const;
};

const std::vector<BlasRoutine>& blas_routines();

}  // namespace ksweep::plugin
