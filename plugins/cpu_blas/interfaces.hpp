// The option `interface`: which of a library's symbols a call goes through.
#pragma once

#include <vector>

#include "ksweep/plugin.hpp"
#include "signatures/lapacke.hpp"

namespace ksweep::plugin {

// Fortran's option letters mean the same in either case.
enum class LibraryInterface {
  cblas,
  fortran,
  lowercase_fortran,
  lapacke_by_columns,
  lapacke_by_rows,
  lapacke_work_by_columns,
  lapacke_work_by_rows
};

constexpr bool is_lapacke(LibraryInterface interface) { return interface >= LibraryInterface::lapacke_by_columns; }
constexpr bool is_row_major(LibraryInterface interface) {
  return interface == LibraryInterface::lapacke_by_rows || interface == LibraryInterface::lapacke_work_by_rows;
}
constexpr LapackeForm lapacke_form(LibraryInterface interface) {
  return interface >= LibraryInterface::lapacke_work_by_columns ? LapackeForm::work : LapackeForm::plain;
}

// Adds the option if a routine can be called in more than one way. CBLAS is the default where there is one.
void add_interface_option(const Signature& routine, bool has_cblas, bool has_fortran, std::vector<Option>& options);

// The option for a routine of LAPACK. Fortran is the default, and LAPACKE may be named even where a sweep leaves it
// out.
Option solver_interface_option(bool walks_lapacke);

// That of a call, or `usual` if its function has no such option.
LibraryInterface interface_of(const Call& call, LibraryInterface usual);

}  // namespace ksweep::plugin
