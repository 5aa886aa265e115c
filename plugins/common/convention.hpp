// How each kind of library takes a routine's arguments. ArgumentList applies a convention to a call.
#pragma once

#include "common/blas_flags.hpp"
#include "ksweep/element_type.hpp"
#include "signatures/signature.hpp"

namespace ksweep::plugin {

struct Convention {
  enum class Flags { cblas_numbers, cublas_numbers, letters };
  // Each includes those before it. Operands are always passed by address, but for a single input in a C function.
  enum class ByAddress { nothing, complex_scalars, scalars, everything };
  // Where the address of the result goes, unless the result is returned.
  enum class Result { returned, first, last_if_complex, last, after_size };
  // How a function takes a batch whose members may lie anywhere.
  enum class Lists {
    of_pointers,
    of_groups,   // a list of every argument, with an entry for each group of like problems
    of_offsets,  // and lists of the scalars
  };

  Flags flags = Flags::cblas_numbers;
  ByAddress by_address = ByAddress::nothing;
  Result result = Result::returned;
  Lists lists = Lists::of_pointers;
  bool has_order = false;          // before the arguments of a routine that has a matrix
  bool has_handle = false;         // before all arguments
  bool has_queue = false;          // OpenCL: a queue and an event come last, and an operand is a buffer and an offset
  bool has_output_matrix = false;  // see RoutineFacts::has_gpu_output
  bool has_lowercase_letters = false;

  // Fortran also counts indices from 1, and takes the length of each letter after the other arguments.
  constexpr bool is_fortran() const { return by_address == ByAddress::everything; }
  constexpr bool takes_scalar_by_address(ksweep_type type) const {
    return by_address >= (is_complex(type) ? ByAddress::complex_scalars : ByAddress::scalars);
  }
  constexpr char spelling_of(char capital) const {
    return has_lowercase_letters && capital >= 'A' ? static_cast<char>(capital - 'A' + 'a') : capital;
  }
  int number_of(BlasFlag flag) const {
    using enum BlasFlag;
    if (flags != Flags::cublas_numbers) return static_cast<int>(flag);
    return flag == adjoint ? 2 : flag == transposed || flag == upper || flag == unit || flag == right ? 1 : 0;
  }
};

namespace conventions {

using Flags = Convention::Flags;
using ByAddress = Convention::ByAddress;
using Result = Convention::Result;
using Lists = Convention::Lists;

inline constexpr Convention fortran{Flags::letters, ByAddress::everything, Result::returned, Lists::of_groups};
inline constexpr Convention lowercase_fortran{.flags = Flags::letters,
                                              .by_address = ByAddress::everything,
                                              .lists = Lists::of_groups,
                                              .has_lowercase_letters = true};
inline constexpr Convention cblas{.by_address = ByAddress::complex_scalars,
                                  .result = Result::last_if_complex,
                                  .lists = Lists::of_groups,
                                  .has_order = true};
inline constexpr Convention lapacke{.flags = Flags::letters};
// MKL's own C functions, such as MKL_Somatcopy.
inline constexpr Convention mkl{.flags = Flags::letters, .lists = Lists::of_groups, .has_order = true};
inline constexpr Convention clblast{
    .result = Result::after_size, .lists = Lists::of_offsets, .has_order = true, .has_queue = true};
inline constexpr Convention hipblas{
    .by_address = ByAddress::scalars, .result = Result::last, .has_handle = true, .has_output_matrix = true};
inline constexpr Convention cublas{.flags = Flags::cublas_numbers,
                                   .by_address = ByAddress::scalars,
                                   .result = Result::last,
                                   .has_handle = true,
                                   .has_output_matrix = true};

}  // namespace conventions
}  // namespace ksweep::plugin
