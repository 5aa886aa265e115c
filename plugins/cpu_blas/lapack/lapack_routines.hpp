#pragma once

#include <string_view>
#include <vector>

#include "ksweep/plugin.hpp"

namespace ksweep::plugin {

// The elements of a routine's scratch arrays, which are of its own type, real, and integer.
struct ScratchSizes {
  static constexpr int64_t asked = -1;  // what the library's query says

  int64_t work = asked;
  int64_t rwork = asked;
  int64_t iwork = asked;
  int64_t ldwork = 1;
};

struct LapackRoutine {
  std::string_view family;  // in the real precisions
  // In Fortran's order: the names of options and operands; work, rwork and iwork, with their lengths lwork, lrwork and
  // liwork, and ldwork; `1..N` for pivots that exchange nothing; and `NAME+N` for the second half of an operand.
  std::string_view arguments;
  ScratchSizes (*sizes)(const Call&) = nullptr;
  // For a form that LAPACK lacks, the routine that it is made of.
  std::string_view made_of{};
  bool is_out_of_place = false;  // A is first copied to C
};

const std::vector<LapackRoutine>& lapack_routines();

}  // namespace ksweep::plugin
