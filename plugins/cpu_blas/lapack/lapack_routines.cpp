#include "cpu_blas/lapack/lapack_routines.hpp"

#include <algorithm>

namespace ksweep::plugin {
namespace {

// The sizes are those that LAPACK 3.11 documents.

int64_t shorter_side(const Call& call) { return std::min(call.integer("M"), call.integer("N")); }
int64_t longer_side(const Call& call) { return std::max(call.integer("M"), call.integer("N")); }

ScratchSizes one_row(const Call& call) { return {.work = call.integer("N")}; }
ScratchSizes one_column(const Call& call) { return {.work = call.integer("M")}; }
ScratchSizes longer_line(const Call& call) { return {.work = longer_side(call)}; }
ScratchSizes for_larf(const Call& call) { return call.text("side") == "left" ? one_row(call) : one_column(call); }

ScratchSizes panel(int64_t rows, int64_t columns) {
  return {.work = std::max<int64_t>(1, rows) * columns, .ldwork = std::max<int64_t>(1, rows)};
}
ScratchSizes for_larfb(const Call& call) { return panel(for_larf(call).work, call.integer("K")); }
ScratchSizes for_lasyf(const Call& call) { return panel(call.integer("N"), call.integer("nb")); }

template <int reals, int fewer = 0, int integers = 0>
ScratchSizes per_order(const Call& call) {
  return {.rwork = std::max<int64_t>(1, reals * call.integer("N") - fewer), .iwork = integers * call.integer("N")};
}

ScratchSizes for_gesvd(const Call& call) { return {.rwork = 5 * shorter_side(call)}; }

ScratchSizes for_gesdd(const Call& call) {
  const int64_t q = shorter_side(call);
  const int64_t with_vectors = q * std::max(5 * q + 5, 2 * longer_side(call) + 2 * q + 1);
  return {.rwork = std::max<int64_t>(1, call.text("svect") == "none" ? 7 * q : with_vectors), .iwork = 8 * q};
}

}  // namespace

const std::vector<LapackRoutine>& lapack_routines() {
  constexpr std::string_view orthogonal = "M N A lda tau work lwork info";
  constexpr std::string_view unblocked = "M N A lda tau work info";
  static const std::vector<LapackRoutine> routines{
      {"getrf", "M N A lda ipiv info"},
      {"getf2", "M N A lda ipiv info"},
      {"getrf_npvt", "", nullptr, "trsm"},
      {"getf2_npvt", "", nullptr, "trsm"},
      {"getrs", "trans N nrhs A lda ipiv B ldb info"},
      {"gesv", "N nrhs A lda ipiv B ldb info"},
      {"getri", "N A lda ipiv work lwork info"},
      {"getri_npvt", "N A lda 1..N work lwork info", nullptr, "getri"},
      {"getri_outofplace", "N C ldc ipiv work lwork info", nullptr, "getri", true},
      {"getri_npvt_outofplace", "N C ldc 1..N work lwork info", nullptr, "getri", true},
      {"trtri", "uplo diag N A lda info"},
      {"laswp", "N A lda k1 k2 ipiv incx"},
      {"potrf", "uplo N A lda info"},
      {"potf2", "uplo N A lda info"},
      {"potrs", "uplo N nrhs A lda B ldb info"},
      {"posv", "uplo N nrhs A lda B ldb info"},
      {"potri", "uplo N A lda info"},
      {"sytrf", "uplo N A lda ipiv work lwork info"},
      {"sytf2", "uplo N A lda ipiv info"},
      {"lasyf", "uplo N nb kb A lda ipiv work ldwork info", for_lasyf},
      {"geqrf", orthogonal},
      {"geqlf", orthogonal},
      {"gelqf", orthogonal},
      {"gerqf", orthogonal},
      {"geqr2", unblocked, one_row},
      {"geql2", unblocked, one_row},
      {"gelq2", unblocked, one_column},
      {"gerq2", unblocked, one_column},
      {"orgqr", "M N K A lda tau work lwork info"},
      {"larfg", "N alpha x incx tau"},
      {"larf", "side M N x incx tau A lda work", for_larf},
      {"larft", "direct storev N K V ldv tau T ldt"},
      {"larfb", "side trans direct storev M N K V ldv T ldt A lda work ldwork", for_larfb},
      {"gels", "trans M N nrhs A lda B ldb work lwork info"},
      {"gelsd", "M N nrhs A lda B ldb S rcond rank work lwork c:rwork iwork info"},
      {"gebrd", "M N A lda D E tauq taup work lwork info"},
      {"gebd2", "M N A lda D E tauq taup work info", longer_line},
      {"labrd", "M N K A lda D E tauq taup X ldx Y ldy"},
      {"bdsqr", "uplo N nv nu nc D E V ldv U ldu C ldc rwork info", per_order<4>},
      {"gesvd", "left_svect right_svect M N A lda S U ldu V ldv work lwork c:rwork info", for_gesvd},
      {"gesdd", "svect M N A lda S U ldu V ldv work lwork c:rwork iwork info", for_gesdd},
      {"latrd", "uplo N K A lda E tau W ldw"},
      {"steqr", "evect N D E C ldc rwork info", per_order<2, 2>},
      {"stedc", "evect N D E C ldc work lwork c:rwork c:lrwork iwork liwork info"},
      {"stebz", "erange eorder N vl vu il iu abstol D E nev nsplit W iblock isplit rwork iwork info",
       per_order<4, 0, 3>},
      {"stein", "N D E nev W iblock isplit Z ldz rwork iwork ifail info", per_order<5, 0, 1>},
      {"syev", "evect uplo N A lda D work lwork c:rwork info", per_order<3, 2>},
      {"syevd", "evect uplo N A lda D work lwork c:rwork c:lrwork iwork liwork info"},
      {"sygv", "itype evect uplo N A lda B ldb D work lwork c:rwork info", per_order<3, 2>},
      {"geev", "left_evect right_evect N A lda W r:W+N VL ldvl VR ldvr work lwork c:rwork info", per_order<2>},
  };
  return routines;
}

}  // namespace ksweep::plugin
