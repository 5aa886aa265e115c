// The functions that gees and gges take. They select the eigenvalues whose real part is positive.
#pragma once

#include <complex>
#include <cstdint>

#include "ksweep/element_type.hpp"
#include "signatures/signature.hpp"

namespace ksweep::plugin {
namespace selectors {

// A LOGICAL of either width reads right from 64 bits. Any imaginary part follows the real one, and is not needed.
template <class Real>
int64_t of_value(const Real* value) {
  return *value > 0 ? 1 : 0;
}

template <class Real>
int64_t of_real_pencil(const Real* alpha, const Real* /*imaginary_part*/, const Real* beta) {
  return static_cast<long double>(*alpha) * *beta > 0 ? 1 : 0;
}

template <class Real>
int64_t of_complex_pencil(const Real* alpha, const Real* beta) {
  return static_cast<long double>(alpha[0]) * beta[0] + static_cast<long double>(alpha[1]) * beta[1] > 0 ? 1 : 0;
}

template <class Real>
const void* in_precision(Parameter::Kind kind, bool for_complex) {
  if (kind == Parameter::Kind::selector) return reinterpret_cast<const void*>(of_value<Real>);
  return for_complex ? reinterpret_cast<const void*>(of_complex_pencil<Real>)
                     : reinterpret_cast<const void*>(of_real_pencil<Real>);
}

}  // namespace selectors

inline const void* selector_for(Parameter::Kind kind, ksweep_type type) {
  return real_type(type) == KSWEEP_TYPE_F32 ? selectors::in_precision<float>(kind, is_complex(type))
                                            : selectors::in_precision<double>(kind, is_complex(type));
}

}  // namespace ksweep::plugin
