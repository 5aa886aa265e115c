// The reductions to tridiagonal and Hessenberg form by reflectors, and the routines that form or apply the unitary
// factors of those and of gebrd.
#include <algorithm>

#include "families/lapack/inputs/structured.hpp"
#include "families/lapack/routines/reflector_form.hpp"
#include "families/lapack/spectra/equivalence.hpp"
#include "families/lapack/spectra/operands.hpp"

namespace ksweep::lapack::spectra {
namespace {

// Where a reduction leaves its reflectors. Once the array is turned to the form of QR, reflector j is in column
// begin + j, from `depth` below the diagonal to the row `end`.
struct ReflectorPlace {
  ReflectorForm form;
  int64_t order;
  int64_t begin;
  int64_t end;
  int64_t depth;
  int64_t count;

  ReflectorPlace(const Arguments& call, int64_t rows)
      : form{call.has("vect") && call["vect"] == 'P', call.has("uplo") && call.is_upper()},
        order(rows),
        begin(call.has("ilo") ? call["ilo"] - 1 : 0),
        end(call.has("ihi") ? call["ihi"] : order),
        depth(call.has("K") && call["K"] + (form.by_rows ? 1 : 0) <= order ? 0 : 1),
        count(std::max<int64_t>(0, depth == 0 ? call["K"] : end - begin - 1)) {}

  int64_t length() const { return std::max<int64_t>(0, end - begin - depth); }

  LinearMap product(const Matrix& stored, const Matrix& tau) const {
    Matrix v(order, count);
    if (count > 0)
      v.set_block(begin + depth, 0, form.to_columns(stored).block(begin + depth, begin, length(), count).unit_lower());
    const LinearMap q = reflectors(v, form.in_order(tau).block(begin, 0, count, 1));
    return form.is_backward ? flipped(q) : q;
  }
};

void put_reduction_reflectors(const Arguments& call, Inputs& in) {
  const ReflectorPlace place(call, call["order"]);
  const Reflectors made = random_reflectors(unscaled(in), place.length(), place.count);
  const auto name = name_of_a(in);
  const Matrix array = place.form.to_columns(in.get(name));
  Matrix columns(array.rows(), array.columns(), not_a_number());
  Matrix tau(in.get("tau").rows(), 1, not_a_number());
  if (place.count > 0) {
    columns.set_block(place.begin + place.depth, place.begin, made.columns);
    tau.set_block(place.begin, 0, made.tau);
  }
  in.put(name, place.form.from_columns(columns));
  in.put("tau", place.form.in_order(tau));
}

LinearMap given_product(const Arguments& call, const Judge& judge) {
  return ReflectorPlace(call, call["order"]).product(judge.input(name_of_a(judge)), judge.input("tau"));
}

void check_formed_reduction(const Arguments& call, Judge& judge) {
  judge.require_info(0);
  Matrix formed = judge.output(first_of(judge, {"Q", "A"}));
  if (call.has("vect") && call["vect"] == 'P') formed = formed.adjoint();
  const LinearMap first_columns = padded(identity(formed.columns()), formed.rows(), formed.columns());
  judge.small("Q - H(1) ... H(k)", formed - given_product(call, judge) * first_columns, formed.rows(), 1);
}

void check_applied_reduction(const Arguments& call, Judge& judge) {
  judge.require_info(0);
  const LinearMap q = call["trans"] == 'N' ? given_product(call, judge) : adjoint(given_product(call, judge));
  const Matrix c = judge.input("C");
  const bool is_left = call["side"] == 'L';
  judge.small(is_left ? "the result - Q C" : "the result - C Q", judge.output("C") - (is_left ? q * c : c * q),
              q.rows(), judge.scale(c));
}

void check_tridiagonal_reduction(const Arguments& call, Judge& judge) {
  judge.require_info(0);
  const int64_t n = call["N"];
  const auto name = name_of_a(judge);
  const Matrix a = judge.input(name);
  const Matrix stored = judge.output(name);
  const Matrix main = judge.output("D");
  const Matrix beside = judge.output("E");
  for (int64_t i = 0; i < n; ++i) {
    judge.require(stored(i, i).real() == main[i].real(), "the diagonal of {} differs from D({})", name, i);
    judge.require(i + 1 == n || stored(i, i + 1) == beside[i], "the second diagonal of {} differs from E({})", name, i);
  }
  const LinearMap q = ReflectorPlace(call, n).product(stored, judge.output("tau"));
  judge.small("A - Q T Q^H", a - q * bands(beside, main, beside) * adjoint(q), n, judge.scale(a));
  judge.orthonormal_columns("Q", q);
}

Matrix partly_triangular(Inputs& in, const Wanted& wanted) {
  return partly_triangular_matrix(in, wanted.rows, active_part(wanted.call));
}

void check_hessenberg_reduction(const Arguments& call, Judge& judge) {
  judge.require_info(0);
  const ReflectorPlace place(call, call["N"]);
  const Matrix stored = judge.output("A");
  const Matrix tau = judge.output("tau");
  for (int64_t i = 0; i < tau.rows(); ++i)
    judge.require((i >= place.begin && i < place.begin + place.count) || tau[i] == 0.0, "tau({}) is not 0", i);
  Matrix h = stored.upper();
  h.set_band(1, stored.band(1));
  const Basis q = formed_basis(judge, "Q", place.product(stored, tau));
  check_equivalent(judge, q, {{"A", judge.input("A"), h}}, q);
}

const Attached<Maker> reduction_makers{{"partly_triangular", partly_triangular}};
const Attached<InputSet> reduction_inputs{{"reduction_reflectors", put_reduction_reflectors}};
const Attached<Residual> reduction_checks{
    {"formed_reduction", check_formed_reduction, linear_threshold},
    {"applied_reduction", check_applied_reduction, linear_threshold},
    {"tridiagonal_reduction", check_tridiagonal_reduction, symmetric_threshold},
    {"hessenberg_reduction", check_hessenberg_reduction, general_eigen_threshold}};

}  // namespace
}  // namespace ksweep::lapack::spectra
