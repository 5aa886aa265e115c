// A plain CBLAS library. The variable PLANTED names one fault, or one legal variant, for it to have; several are joined
// with '+'.
#pragma once

#include <complex>
#include <cstdlib>
#include <string>
#include <type_traits>

// Looked up once for each place that asks.
#define PLANTED(name)                                       \
  ([] {                                                     \
    static const bool is_planted = planted::is_named(name); \
    return is_planted;                                      \
  }())

#define EXPORT extern "C" __attribute__((visibility("default")))

namespace planted {

inline bool is_named(const std::string& name) {
  const char* names = std::getenv("PLANTED");
  return names != nullptr && ("+" + std::string(names) + "+").find("+" + name + "+") != std::string::npos;
}

enum Flag : int {
  row_major = 101,
  as_is = 111,
  transposed = 112,
  adjoint = 113,
  conjugated = 114,
  upper = 121,
  unit = 132,
  left = 141
};

using Complex = std::complex<float>;
using DoubleComplex = std::complex<double>;

template <class T>
constexpr bool is_complex = !std::is_floating_point_v<T>;

template <class T>
T conjugate(T value) {
  if constexpr (is_complex<T>) return std::conj(value);
  return value;
}

// The compiler must not drop a read whose value is not used.
template <class T>
void touch(const T* address) {
  static_cast<void>(*reinterpret_cast<const volatile char*>(address));
}

template <class T>
struct Matrix {
  T* data;
  long row_step;
  long column_step;
  bool conjugates = false;

  Matrix(Flag order, T* first, long leading, Flag trans = as_is)
      : data(first),
        row_step((order == row_major) != (trans == transposed || trans == adjoint) ? leading : 1),
        column_step((order == row_major) != (trans == transposed || trans == adjoint) ? 1 : leading),
        conjugates(trans == adjoint || trans == conjugated) {}
  T& at(long i, long j) const { return data[i * row_step + j * column_step]; }
  T operator()(long i, long j) const { return conjugates ? conjugate(at(i, j)) : at(i, j); }
};

template <class T>
struct Vector {
  T* first;
  long step;

  Vector(T* data, long length, long increment)
      : first(increment < 0 && length > 0 ? data - (length - 1) * increment : data), step(increment) {}
  T& operator[](long i) const { return first[i * step]; }
};

// beta * old, without reading the old value if beta is 0.
template <class T>
T scaled(T beta, const T& old) {
  return beta == T(0) ? T(0) : beta == T(1) ? old : beta * old;
}

template <class T>
T times(T scalar, T value) {
  return scalar == T(1) ? value : scalar * value;
}

}  // namespace planted
