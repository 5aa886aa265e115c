// Fortran compilers differ in how a function returns its value. gfortran follows C. Intel's compiler and f2c take the
// address of a complex result as a first argument, and f2c also returns a REAL as a double. A symbol does not say
// which, so it is asked, with a call that is legal either way.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <tuple>

#include "signatures/signature.hpp"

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
inline bool returns_double(const Signature& routine, void* function) {
  const int64_t one = 1;
  const std::array<float, 16> vector{1};
  std::array<const void*, 6> arguments{};
  for (size_t i = 0; i < routine.parameters.size(); ++i) {
    const Parameter::Kind kind = routine.parameters[i].kind;
    arguments.at(i) = &one;
    if (kind == Parameter::Kind::vector) arguments.at(i) = vector.data();
    if (kind == Parameter::Kind::scalar) arguments.at(i) = &vector.back();
  }
  const auto call = [&](auto... all) { return reinterpret_cast<double (*)(decltype(all)...)>(function)(all...); };
  return std::apply(call, arguments) == 1;
}

// Of omatcopy or imatcopy, whose first argument is an order in OpenBLAS and MKL, and already transA in AOCL. With an
// order, these arguments scale one element. Without, the letter N is taken for 78 rows, and a column of them is scaled.
inline bool takes_order_first(void* function) {
  constexpr int64_t filler = 0x3F8000003F800000;  // a normal number in either precision
  using Argument = std::array<int64_t, 2 * 'N' + 2>;
  std::array<Argument, 9> arguments{};
  for (auto& argument : arguments) {
    argument.fill(filler);
    argument[0] = 'N';
  }
  arguments[0][0] = 'R';
  arguments[2][0] = arguments[3][0] = 1;
  arguments[3][1] = 0;  // so it is about 0 as alpha
  const auto call = [&](auto&... all) {
    reinterpret_cast<void (*)(decltype(all.data())..., size_t, size_t)>(function)(all.data()..., 1, 1);
  };
  std::apply(call, arguments);
  constexpr size_t beyond_one_element = 2;
  return std::ranges::all_of(arguments,
                             [](const Argument& argument) { return argument[beyond_one_element] == filler; });
}

}  // namespace ksweep::plugin
