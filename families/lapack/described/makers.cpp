// The makers that any description may name.
#include "families/lapack/attachments.hpp"
#include "families/lapack/inputs/dense.hpp"
#include "families/lapack/inputs/structured.hpp"

namespace ksweep::lapack {
namespace {

Matrix on_stored_side(Matrix lower, const Wanted& wanted) {
  return wanted.below == 0 && wanted.above > 0 ? lower.adjoint() : std::move(lower);
}

// A trapezoid has random elements beside its triangle.
Matrix make_triangular(Inputs& in, const Wanted& wanted) {
  const int64_t order = std::min(wanted.rows, wanted.columns);
  const bool is_unit = wanted.call.has("diag") && wanted.call["diag"] == 'U';
  Matrix triangle = on_stored_side(is_unit ? unit_lower_matrix(in, order) : lower_matrix(in, order), wanted);
  if (wanted.rows == wanted.columns) return triangle;
  Matrix whole = random_matrix(in, wanted.rows, wanted.columns);
  whole.set_block(0, 0, triangle);
  return whole;
}

Matrix make_positive(Inputs& in, const Wanted& wanted) {
  Matrix values(wanted.rows, wanted.columns);
  for (Scalar& value : values.values()) value = in.between(0.25, 1);
  return values;
}

Matrix make_identity(Inputs& /*in*/, const Wanted& wanted) {
  Matrix values(wanted.rows, wanted.columns);
  for (int64_t i = 0; i < values.diagonal_length(); ++i) values(i, i) = 1;
  return values;
}

template <auto make>
Matrix of_extents(Inputs& in, const Wanted& wanted) {
  return make(in, wanted.rows, wanted.columns);
}

template <auto make>
Matrix of_order(Inputs& in, const Wanted& wanted) {
  return make(in, wanted.rows);
}

const Attached<Maker> common_makers{
    {"general", of_extents<general_matrix>},
    {"dominant", of_extents<dominant_matrix>},
    {"unitary", of_extents<unitary_matrix>},
    {"random", of_extents<random_matrix>},
    {"symmetric", of_order<symmetric_matrix>},
    {"hermitian", of_order<hermitian_matrix>},
    {"positive_definite", of_order<positive_definite_matrix>},
    {"nonsymmetric", of_order<nonsymmetric_matrix>},
    {"pivots", [](Inputs& in, const Wanted& wanted) { return random_pivots(in, wanted.rows); }},
    {"triangular", make_triangular},
    {"cholesky_factor",
     [](Inputs& in, const Wanted& wanted) { return on_stored_side(cholesky_factor(in, wanted.rows), wanted); }},
    {"positive", make_positive},
    {"identity", make_identity},
    {"nan", [](Inputs&, const Wanted& wanted) { return Matrix(wanted.rows, wanted.columns, not_a_number()); }},
};

}  // namespace
}  // namespace ksweep::lapack
