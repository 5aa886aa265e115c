// The factors of QR, QL, LQ and RQ, read from LAPACK's storage.
#pragma once

#include "families/lapack/attachments.hpp"
#include "families/lapack/routines/reflector_form.hpp"

namespace ksweep::lapack {

inline constexpr ReflectorForm qr_form{.by_rows = false, .is_backward = false};
inline constexpr ReflectorForm rq_form{.by_rows = true, .is_backward = true};

// From the flags storev and direct, or the `let` names that stand for them.
ReflectorForm reflector_form(const Arguments& call);

// The Q that multiplies the triangle: A = Q R, Q L, L Q or R Q.
LinearMap unitary_factor(ReflectorForm form, const Matrix& stored, const Matrix& tau);
Matrix triangular_factor(ReflectorForm form, const Matrix& stored);

// A = Q R with the triangle of the output A.
void check_qr(Judge& judge, const LinearMap& q, const LinearMap& a, const Matrix& r);
// `after` must be `before` times Q or its adjoint, by the flags side and trans.
void check_multiplied(const Arguments& call, Judge& judge, const LinearMap& q, const Matrix& before,
                      const Matrix& after);

}  // namespace ksweep::lapack
