// The signatures of the routines whose operands are declared in C++ (families/lapack/routines), among them the forms
// that rocSOLVER adds to LAPACK. The other routines have a description in lapack/.
#include "ksweep/plugin.hpp"
#include "signatures/lapack_table.hpp"
#include "signatures/row.hpp"

namespace ksweep::parameters {
namespace {

using plugin::Call;

// The sizes of workspaces that have no query, as LAPACK 3.11 documents them.

int64_t one_row(const Call& call) { return call.integer("N"); }
int64_t one_column(const Call& call) { return call.integer("M"); }
int64_t longer_side(const Call& call) { return std::max(one_row(call), one_column(call)); }
int64_t other_side(const Call& call) { return call.text("side") == "left" ? one_row(call) : one_column(call); }

// times N - fewer, and at least `least`.
template <int times, int fewer = 0, int least = 1>
int64_t times_n(const Call& call) {
  return std::max<int64_t>(least, times * call.integer("N") - fewer);
}

template <int times>
int64_t times_shorter_side(const Call& call) {
  return times * std::min(one_row(call), one_column(call));
}

int64_t larfb_rows(const Call& call) { return std::max<int64_t>(1, other_side(call)); }
int64_t larfb_panel(const Call& call) { return larfb_rows(call) * call.integer("K"); }
int64_t lasyf_panel(const Call& call) { return times_n<1>(call) * call.integer("nb"); }

int64_t gesdd_reals(const Call& call) {
  const int64_t q = times_shorter_side<1>(call);
  const int64_t with_vectors = q * std::max(5 * q + 5, 2 * longer_side(call) + 2 * q + 1);
  return std::max<int64_t>(1, call.text("svect") == "none" ? 7 * q : with_vectors);
}

// The documented minima of workspaces that have a query.

int64_t gels_work(const Call& call) {
  const int64_t q = times_shorter_side<1>(call);
  return std::max<int64_t>(1, q + std::max(q, call.integer("nrhs")));
}

template <int64_t (*size)(const Call&)>
int64_t or_one(const Call& call) {
  return std::max<int64_t>(1, size(call));
}

template <int64_t (*of_real)(const Call&), int64_t (*of_complex)(const Call&)>
int64_t by_type(const Call& call) {
  return is_complex(call.abi().compute_type) ? of_complex(call) : of_real(call);
}

int64_t one(const Call& /*call*/) { return 1; }
bool wants_vectors(const Call& call, const char* option = "evect") { return call.text(option) != "none"; }

int64_t gesvd_work(const Call& call) {
  const int64_t q = times_shorter_side<1>(call);
  const int64_t longer = longer_side(call);
  return std::max<int64_t>(1, is_complex(call.abi().compute_type) ? 2 * q + longer : std::max(3 * q + longer, 5 * q));
}

int64_t gesdd_work(const Call& call) {
  const int64_t q = times_shorter_side<1>(call);
  const int64_t longer = longer_side(call);
  const auto job = call.text("svect");
  if (q == 0) return 1;
  if (is_complex(call.abi().compute_type)) {
    if (job == "some") return q * q + 3 * q;
    return (job == "none" ? 0 : job == "all" ? q * q : 2 * q * q) + 2 * q + longer;
  }
  if (job == "none") return 3 * q + std::max(longer, 7 * q);
  if (job == "overwrite") return 3 * q + std::max(longer, 5 * q * q + 4 * q);
  if (job == "all") return 4 * q * q + 6 * q + longer;
  // LAPACK 3.2's minimum, which MKL still demands. It exceeds today's only for very thin matrices.
  return 3 * q + std::max(longer, 4 * q * q + 4 * q);
}

// times N² + more N + rest if there are vectors, and otherwise without N + without_rest.
template <int times, int more, int rest, int without, int without_rest>
int64_t syevd_size(const Call& call) {
  const int64_t n = call.integer("N");
  return n <= 1 ? 1 : wants_vectors(call) ? times * n * n + more * n + rest : without * n + without_rest;
}

int64_t geev_work(const Call& call) {
  if (is_complex(call.abi().compute_type)) return times_n<2>(call);
  return wants_vectors(call, "left_evect") || wants_vectors(call, "right_evect") ? times_n<4>(call) : times_n<3>(call);
}

constexpr Parameter row_of_work = sized(work, or_one<one_row>), column_of_work = sized(work, or_one<one_column>);
constexpr Parameter syev_work = sized(work, by_type<times_n<3, 1>, times_n<2, 1>>);
constexpr RoutineFacts unblocked(const char* family, bool is_in_lapacke) {
  return {.blocked_family = family, .popularity = Popularity::rare, .is_in_lapacke = is_in_lapacke};
}
constexpr RoutineFacts panel{.popularity = Popularity::rare, .is_in_lapacke = false};

// clang-format off
constexpr Row lapack_rows[]{  // a plain array, which keeps the lists of its rows alive
    {"getrf", "s d c z", {M, N, A, lda, ipiv, info}},
    {"getf2", "s d c z", {M, N, A, lda, ipiv, info}, unblocked("getrf", true)},
    {"getrf_npvt", "s d c z", {M, N, A, lda, info}, {.made_of = "trsm"}},
    {"getf2_npvt", "s d c z", {M, N, A, lda, info}, {.blocked_family = "getrf_npvt", .made_of = "trsm"}},
    {"getrs", "s d c z", {trans, N, nrhs, A, lda, ipiv, B, ldb, status}},
    {"gesv", "s d c z", {N, nrhs, A, lda, ipiv, B, ldb, info}},
    {"getri", "s d c z", {N, A, lda, ipiv, row_of_work, lwork, info}},
    {"getri_npvt", "s d c z", {N, A, lda, info}, {.made_of = "getri"}},
    {"getri_outofplace", "s d c z", {N, A, lda, ipiv, C, ldc, info}, {.made_of = "getri"}},
    {"getri_npvt_outofplace", "s d c z", {N, A, lda, C, ldc, info}, {.made_of = "getri"}},
    {"trtri", "s d c z", {uplo, diag, N, A, lda, info}},
    {"laswp", "s d c z", {N, A, lda, integer("k1"), integer("k2"), ipiv, incx}},

    {"potrf", "s d c z", {uplo, N, A, lda, info}},
    {"potf2", "s d c z", {uplo, N, A, lda, info}, unblocked("potrf", false)},
    {"potrs", "s d c z", {uplo, N, nrhs, A, lda, B, ldb, status}},
    {"posv", "s d c z", {uplo, N, nrhs, A, lda, B, ldb, info}},
    {"potri", "s d c z", {uplo, N, A, lda, info}},

    {"sytrf", "s d c z", {uplo, N, A, lda, ipiv, sized(work, one), lwork, info}},
    {"sytf2", "s d c z", {uplo, N, A, lda, ipiv, info}, unblocked("sytrf", false)},
    {"lasyf", "s d c z",
     {uplo, N, nb, integer_array("kb"), A, lda, ipiv, sized(work, lasyf_panel), sized(ldwork, times_n<1>), info},
     panel},

    {"geqrf", "s d c z", {M, N, A, lda, tau, row_of_work, lwork, status}},
    {"geqlf", "s d c z", {M, N, A, lda, tau, row_of_work, lwork, status}},
    {"gelqf", "s d c z", {M, N, A, lda, tau, column_of_work, lwork, status}},
    {"gerqf", "s d c z", {M, N, A, lda, tau, column_of_work, lwork, status}},
    {"geqr2", "s d c z", {M, N, A, lda, tau, sized(work, one_row), status}, unblocked("geqrf", true)},
    {"geql2", "s d c z", {M, N, A, lda, tau, sized(work, one_row), status}, unblocked("geqlf", false)},
    {"gelq2", "s d c z", {M, N, A, lda, tau, sized(work, one_column), status}, unblocked("gelqf", true)},
    {"gerq2", "s d c z", {M, N, A, lda, tau, sized(work, one_column), status}, unblocked("gerqf", false)},
    {"orgqr", "s d c z", {M, N, K, A, lda, tau, row_of_work, lwork, status}, {.complex_family = "ungqr"}},

    {"larfg", "s d c z", {N, array("alpha"), x, incx, tau}},
    {"larf", "s d c z", {side, M, N, x, incx, number("tau"), A, lda, sized(work, other_side)}, panel},
    {"larft", "s d c z", {direct, storev, N, K, V, ldv, tau, T, ldt}},
    {"larfb", "s d c z",
     {side, trans, direct, storev, M, N, K, V, ldv, T, ldt, A, lda, sized(work, larfb_panel),
      sized(ldwork, larfb_rows)}},

    {"gels", "s d c z", {trans, M, N, nrhs, A, lda, B, ldb, sized(work, gels_work), lwork, info}},
    {"gelsd", "s d c z",
     {M, N, nrhs, A, lda, B, ldb, S, number("rcond"), integer_array("rank"), work, lwork, if_complex(rwork), iwork,
      info}},

    {"gebrd", "s d c z", {M, N, A, lda, D, E, tauq, taup, sized(work, or_one<longer_side>), lwork, status}},
    {"gebd2", "s d c z", {M, N, A, lda, D, E, tauq, taup, sized(work, longer_side), status},
     unblocked("gebrd", false)},
    {"labrd", "s d c z", {M, N, K, A, lda, D, E, tauq, taup, matrix("X"), integer("ldx"), matrix("Y"), integer("ldy")},
     panel},
    {"bdsqr", "s d c z",
     {uplo, N, integer("nv"), integer("nu"), integer("nc"), D, E, V, ldv, U, ldu, C, ldc, sized(rwork, times_n<4>),
      info}},
    {"gesvd", "s d c z",
     {left_svect, right_svect, M, N, A, lda, S, U, ldu, V, ldv, sized(work, gesvd_work), lwork,
      if_complex(sized(rwork, times_shorter_side<5>)), info}},
    {"gesdd", "s d c z",
     {svect, M, N, A, lda, S, U, ldu, V, ldv, sized(work, gesdd_work), lwork, if_complex(sized(rwork, gesdd_reals)),
      sized(iwork, times_shorter_side<8>), info}},

    {"latrd", "s d c z", {uplo, N, K, A, lda, E, tau, matrix("W"), integer("ldw")}, panel},
    {"steqr", "s d c z", {evect, N, D, E, C, ldc, sized(rwork, times_n<2, 2>), info}},
    {"stedc", "s d c z",
     {evect, N, D, E, C, ldc, work, lwork, if_complex(rwork), if_complex(lrwork), iwork, liwork, info}},
    {"stebz", "s d",
     {erange, eorder, N, real_scalar("vl"), real_scalar("vu"), integer("il"), integer("iu"),
      real_scalar("abstol"), D, E, integer_array("nev"), integer_array("nsplit"), W, iblock, isplit,
      sized(rwork, times_n<4>), sized(iwork, times_n<3, 0, 0>), info}},
    {"stein", "s d c z",
     {N, D, E, integer("nev"), W, iblock, isplit, Z, ldz, sized(rwork, times_n<5>), sized(iwork, one_row),
      integer_array("ifail"), info}},

    {"syev", "s d c z", {evect, uplo, N, A, lda, D, syev_work, lwork, if_complex(sized(rwork, times_n<3, 2>)), info},
     {.complex_family = "heev"}},
    {"syevd", "s d c z",
     {evect, uplo, N, A, lda, D, sized(work, by_type<syevd_size<2, 6, 1, 2, 1>, syevd_size<1, 2, 0, 1, 1>>), lwork,
      if_complex(sized(rwork, syevd_size<2, 5, 1, 1, 0>)), if_complex(lrwork),
      sized(iwork, syevd_size<0, 5, 3, 0, 1>), liwork, info},
     {.complex_family = "heevd"}},
    {"sygv", "s d c z",
     {itype, evect, uplo, N, A, lda, B, ldb, D, syev_work, lwork, if_complex(sized(rwork, times_n<3, 2>)), info},
     {.complex_family = "hegv"}},
    {"geev", "s d c z",
     {left_evect, right_evect, N, A, lda, W, if_real(second_half(W)), VL, ldvl, VR, ldvr, sized(work, geev_work), lwork,
      if_complex(sized(rwork, times_n<2>)), info}},
};
// clang-format on

static_assert(check_rows(lapack_rows, false));

}  // namespace
}  // namespace ksweep::parameters

const std::vector<ksweep::Signature>& ksweep::lapack_table() {
  static const parameters::Table table(parameters::lapack_rows);
  return table.signatures();
}
