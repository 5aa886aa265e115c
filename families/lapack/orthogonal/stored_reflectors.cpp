#include "families/lapack/orthogonal/stored_reflectors.hpp"

namespace ksweep::lapack {

ReflectorForm reflector_form(const Arguments& call) { return {call["storev"] == 'R', call["direct"] == 'B'}; }

LinearMap unitary_factor(ReflectorForm form, const Matrix& stored, const Matrix& tau) {
  const Matrix columns = form.to_columns(stored);
  const LinearMap forward = reflectors(columns.corner(columns.rows(), tau.rows()).unit_lower(), form.in_order(tau));
  const LinearMap q = form.is_backward ? flipped(forward) : forward;
  return form.by_rows ? adjoint(q) : q;
}

Matrix triangular_factor(ReflectorForm form, const Matrix& stored) {
  return form.from_columns(form.to_columns(stored).upper());
}

void check_qr(Judge& judge, const LinearMap& q, const LinearMap& a, const Matrix& r) {
  judge.small("R - Q^H A", r - adjoint(q) * a, a.rows(), judge.scale(a));
  judge.orthonormal_columns("Q", q);
}

void check_multiplied(const Arguments& call, Judge& judge, const LinearMap& q, const Matrix& before,
                      const Matrix& after) {
  const LinearMap applied = call.has("trans") && call["trans"] != 'N' ? adjoint(q) : q;
  if (call["side"] == 'L')
    return judge.small("the result - Q C", after - applied * before, q.rows(), judge.scale(before));
  // From the right, errors are small against the rows.
  judge.small("the result - C Q", adjoint(after - before * applied), q.rows(), judge.scale(before.transposed()));
}

}  // namespace ksweep::lapack
