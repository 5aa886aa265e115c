// Fortran compilers differ in how a function returns its value. gfortran follows C. Intel's compiler and f2c take the
// address of a complex result as a first argument, and f2c also returns a REAL as a double. A symbol does not say
// which, so it is asked, with a call that is legal either way.
#pragma once

#include <array>
#include <cstdint>
#include <tuple>

#include "common/blas_routines.hpp"

namespace ksweep::plugin {

// Of dotu or dotc. The first argument is taken either as N = -1, and left alone, or as the place for a sum of no terms.
// That needs no arithmetic, so it raises no flag in a recorded program.
inline bool takes_result_first(void* function) {
  std::array<int64_t, 2> first{-1, -1};
  const std::array<int64_t, 2> zeros{};
  const void* zero = zeros.data();
  using Dot = void(void*, const void*, const void*, const void*, const void*, const void*);
  reinterpret_cast<Dot*>(function)(first.data(), zero, zero, zero, zero, zero);
  return first[0] != -1;
}

// Of a dot product, norm or sum in single precision, which is 1 for vectors of one 1.
inline bool returns_double(const BlasRoutine& routine, void* function) {
  const int64_t one = 1;
  const std::array<float, 16> vector{1};
  std::array<const void*, 6> arguments{};
  for (size_t i = 0; i < routine.arguments.size(); ++i) {
    const std::string& name = routine.arguments[i];
    arguments.at(i) = &one;
    if (name == "x" || name == "y") arguments.at(i) = vector.data();
    if (name == "alpha") arguments.at(i) = &vector.back();
  }
  const auto call = [&](auto... all) { return reinterpret_cast<double (*)(decltype(all)...)>(function)(all...); };
  return std::apply(call, arguments) == 1;
}

}  // namespace ksweep::plugin
