// The checks of eigenproblems and singular value decompositions.
#include <algorithm>

#include "families/lapack/tampered.hpp"

namespace ksweep::test {
namespace {

// clang-format off
const std::vector<Tampered> spectral_faults{
    // Hermitian matrices, in each storage.
    {"dsyevr --N 9", "nudge:W:4:0", "W(4): got"},
    {"zheevr --N 9 --matrix arrowhead", "nudge:W:8:0", "W(8): got"},
    {"dsyevr --N 9", "swap:W:3:4", "W is not sorted"},
    {"dsyevr --N 9", "set:info:0:0:1", "info: got 1"},
    {"dsyevr --N 9 --erange indices --il 3 --iu 5", "add:nev:0:0:-1", "nev: got 2, expected 3"},
    {"dsyevx --N 9 --erange values --vl -4 --vu 4", "add:nev:0:0:-1", "nev: got 8, expected 9"},
    {"zheevx --N 9 --evect vectors --erange indices --il 3 --iu 5", "mix-columns:Z:0:1", "A Z - Z W"},
    {"dsyevx --N 9 --evect vectors", "set:ifail:2:0:3", "ifail(2) is not 0"},
    {"dsyevx --N 9 --evect vectors --abstol 1e-30", "set:info:0:0:1", "info: got 1"},
    {"dsyevr --N 9 --evect vectors --matrix identity", "add:Z:0:1:1e-11", "I - Z^H Z"},
    {"dspev --N 9 --evect vectors --matrix identity", "copy-column:Z:0:1", "I - Z^H Z"},
    {"zhbevd --N 9 --KD 3", "nudge:W:4:0", "W(4): got"},
    {"dsyev_2stage --N 9", "nudge:W:4:0", "W(4): got"},
    {"dsterf --N 9", "nudge:D:4:0", "D(4): got"},
    {"zstemr --N 9 --evect vectors", "mix-columns:Z:0:1", "A Z - Z W"},
    {"dstemr --N 9 --evect vectors", "set:isuppz:1:0:2", "isuppz says"},
    {"dpteqr --N 9", "nudge:D:4:0", "D(4): got"},
    {"zpteqr --N 9 --evect vectors", "mix-columns:Z:0:1", "T - Z D Z^H"},
    {"dpteqr --N 9 --matrix indefinite", "set:info:0:0:0", "info: got 0"},
    // Definite pencils.
    {"dsygvd --N 9 --evect vectors", "mix-columns:A:0:1", "A Z - B Z D"},
    {"dsygvd --N 9 --matrix indefinite", "add:info:0:0:-9", "info: got"},
    {"dsygvd --N 9", "nudge:B:3:7", "L L^H - B"},
    {"zhegvx --N 9 --itype 3 --evect vectors --erange indices --iu 4", "scale-column:Z:0:1:2", "I - Z^H B^-1 Z"},
    {"dsbgv --N 9 --KA 3 --KB 2", "nudge:W:4:0", "W(4): got"},
    {"dsygst --N 9", "nudge:A:3:7", "A - L C L^H"},
    {"zhegst --N 9 --itype 2", "nudge:A:3:7", "C - L^H A L"},
    // Reductions.
    {"zhetrd --N 9", "nudge:A:3:7", "A - Q T Q^H"},
    {"dsytrd --N 9", "nudge:D:2:0", "differs from D(2)"},
    {"dsptrd --N 9", "nudge:E:2:0", "differs from E(2)"},
    {"dsytrd --N 9 --matrix zero", "set:tau:3:0:1", "I - Q^H Q"},
    {"dsbtrd --N 9 --KD 3", "nudge:D:4:0", "that T must have"},
    {"dsbtrd --N 9 --KD 3 --vect update", "scale-row:E:4:0:-1", "A - Q T Q^H"},
    {"zgehrd --N 9 --ilo 2 --ihi 7", "nudge:A:0:4", "A - Q (the new A) Q^H"},
    {"dgehrd --N 9 --ilo 2", "nudge:tau:0:0", "tau(0) is not 0"},
    {"zungtr --N 9", "nudge:A:3:7", "Q - H(1)"},
    {"dorgbr --vect p --M 5 --N 9 --K 4", "nudge:A:3:7", "Q - H(1)"},
    {"dormhr --M 9 --N 4", "nudge:C:3:2", "Q C"},
    {"zunmbr --side right --M 4 --N 9", "nudge:C:3:2", "C Q"},
    {"dgbbrd --M 9 --vect both", "nudge:E:3:0", "A - Q (the new A) P^H"},
    {"dgbbrd --M 9 --nc 2 --vect q", "nudge:C:3:1", "(the new C)"},
    {"dgghrd --N 9 --compq vectors --compz identity", "nudge:B:3:7", "B - Q (the new B) Z^H"},
    {"dgghrd --N 9 --compq identity", "nudge:B:7:3", "B(7,3) is not 0"},
    // Schur forms.
    {"dgees --N 9 --jobvs vectors", "nudge:A:1:7", "A - VS (the new A) VS^H"},
    {"dgees --N 9", "add:A:1:7:1e-3", "Frobenius norm"},
    {"zgees --N 9", "nudge:A:4:3", "A(4,3) is not 0"},
    {"dgees --N 9 --matrix diagonal", "nudge:A:4:3", "not in standard form"},
    {"dgees --N 9 --matrix diagonal", "nudge:A:4:3+nudge:A:5:4+set:A:3:3:1+set:A:4:4:1+set:A:3:4:-1", "order 3"},
    {"zgees --N 9", "swap:W:3:4", "W(3): got"},
    {"zgees --N 9 --matrix defective", "nudge:W:3:0", "the trace of A"},
    {"dgees --N 2 --matrix cyclic --draw 1", "set:WI:0:0:1e-30", "conjugate pair"},
    {"dgges --N 2 --matrix diagonal", "nudge:A:1:0", "no conjugate pair"},
    {"dgees --N 9 --sort selected", "add:sdim:0:0:1", "sdim: got"},
    {"dgees --N 9 --sort selected", "set:info:0:0:10", "info: got 10"},
    {"zgeesx --N 9 --sort selected --sense both", "scale-row:rcondv:0:0:-1", "rcondv(0) is negative"},
    {"zgges --N 9 --jobvsl vectors --jobvsr vectors", "nudge:B:1:7", "B - VSL (the new B) VSR^H"},
    {"zgges --N 9 --jobvsl vectors", "mix-columns:VSL:0:1", "the same from VSL"},
    {"dgges3 --N 9 --jobvsr vectors", "mix-columns:VSR:0:1", "the same from VSR"},
    {"zgges --N 9", "scale-row:alpha:3:0:-1+scale-row:beta:3:0:-1", "alpha(3): got"},
    {"zhseqr --N 9 --ilo 2", "nudge:W:4:0", "W(4): got"},
    {"dhgeqz --N 9 --job schur --compq vectors --compz vectors", "nudge:H:1:7", "(the new H)"},
    {"ztrexc --N 9 --compq vectors", "nudge:T:1:7", "T - Q (the new T) Q^H"},
    {"dtrexc --N 9 --matrix diagonal", "set:T:0:0:0+set:info:0:0:1", "info: got 1"},
    {"dtrexc --N 9", "add:to:0:0:-3", "ilst: got"},
    {"ztgexc --N 9 --matrix diagonal", "scale-row:A:8:0:-1", "should now be in row 8"},
    {"dtrsen --N 9", "add:nev:0:0:1", "nev: got"},
    {"dtrsen --N 9 --matrix diagonal", "nudge:WR:2:0", "W(2): got"},
    {"dtgsen --N 2 --draw 4", "scale-row:beta:1:0:2", "in the determinant of the block"},
    // Eigenvectors and balancing.
    {"zggev --N 9", "nudge:alpha:4:0", "chordal error"},
    {"zggev --N 9", "set:alpha:4:0:0+set:beta:4:0:0", "are both 0"},
    {"zggev --N 9 --right_evect vectors", "copy-column:VR:0:1", "A VR beta - B VR alpha"},
    {"zggev3 --N 9 --left_evect vectors", "copy-column:VL:0:1", "A^H VL beta^H"},
    {"zggev --N 9 --left_evect vectors", "scale-column:VL:0:2:2", "the largest element of column 2"},
    {"zgeevx --N 9 --balanc both --matrix reducible --right_evect vectors", "copy-column:VR:0:1", "A VR - VR W"},
    {"dgeevx --N 9", "nudge:abnrm:0:0", "abnrm(0): got"},
    {"ztrevc --N 9 --howmny backtransformed", "copy-column:VR:0:1", "A VR - VR W"},
    {"dtrevc --N 9 --howmny selected", "add:nev:0:0:-1", "nev: got"},
    {"ztgevc --N 9 --side left", "copy-column:VL:0:1", "A^H VL beta^H"},
    {"zhsein --N 30", "copy-column:VR:0:1", "A VR - VR W"},
    {"dgebal --N 9 --job scale --matrix graded", "scale-row:scale:4:0:2", "permuted and scaled"},
    {"dgebal --N 9 --job permute", "set:ilo:0:0:2", "is outside ilo to ihi"},
    {"dgebal --N 9 --job permute", "set:ihi:0:0:10", "ilo is 1 and ihi 10"},
    {"dgebal --N 9 --job permute", "set:scale:4:0:2", "not asked for"},
    {"zggbal --N 9 --job both --matrix reducible", "scale-row:B:0:0:-1", "permuted and scaled"},
    {"dggbak --N 9 --job both --ilo 3 --ihi 7", "scale-row:V:4:0:2", "permuted and scaled"},
    // Sylvester's equations.
    {"ztrsyl --M 9 --N 5 --transB c --isgn -1", "nudge:C:3:2", "op(A) X"},
    {"dtrsyl --M 9 --matrix tiny", "scale-row:scale:0:0:0.5", "op(A) X"},
    {"dtrsyl --M 9", "set:scale:0:0:0", "scale: got 0"},
    {"dtrsyl3 --M 9", "set:info:0:0:1", "info: got 1"},
    {"dtgsyl --M 9 --N 5", "nudge:F:3:2", "A R - L B"},
    {"ztgsyl --M 9 --N 5 --trans c", "nudge:C:3:2", "A^H R + D^H L"},
    // Singular values.
    {"dgesvdx --M 9 --erange indices --il 2 --iu 4", "nudge:S:1:0", "S(1): got"},
    {"dgesvdx --M 9 --erange values", "add:nsv:0:0:-1", "nsv: got 8, expected 9"},
    {"zgesvdx --M 9 --left_svect vectors --right_svect vectors", "scale-column:U:0:4:-1", "A V - U S"},
    {"dbdsvdx --N 9 --svect vectors", "copy-column:Z:0:1", "I - U^H U"},
    {"dbdsdc --N 30 --compq identity", "scale-row:V:4:0:-1", "A V - U S"},
    {"dgesvj --M 9 --jobu u", "mix-columns:A:0:1", "A A^H U"},
    {"zgesvj --M 9 --jobv applied", "mix-columns:V:0:1", "A^H A V"},
    {"dgesvj --M 9", "set:work:0:0:2", "S(0): got"},
    {"dgejsv --M 9 --N 4 --jobu full", "copy-column:U:7:8", "I - U^H U"},
    {"dgesvdq --M 9", "add:rank:0:0:-1", "rank is 8"},
    {"zggsvd3 --M 4 --N 7 --jobv v --jobq q", "nudge:B:5:6", "B - V (the new B) Q^H"},
    {"dggsvd3 --M 9 --jobq q", "nudge:alpha:3:0", "alpha(3)^2 + beta(3)^2"},
    {"dggsvd3 --M 9 --jobq q", "set:k:0:0:5", "k is 5"},
    {"dtgsja --M 9 --jobu update --jobq update", "nudge:A:1:7", "A - U (the new A) Q^H"},
    {"dggsvp3 --M 9 --jobq q", "nudge:B:7:1", "B(7,1) is not 0"},
    {"dorcsd --M 9", "nudge:theta:1:0", "theta(1): got"},
    {"zuncsd --M 9 --jobu2 yes --jobv2t yes", "scale-column:U2:0:1:-1", "X22 - U2 (the new X22) V2^H"},
    {"dorcsd2by1 --M 9 --jobu1 yes", "mix-columns:U1:0:1", "the same from U1"},
};

const std::vector<Tampered> spectral_freedoms{
    {"zheevr --N 9 --evect vectors", "scale-column:Z:0:4:i"},
    {"dsbev --N 9 --KD 3 --evect vectors --matrix repeated", "mix-columns:Z:7:8"},
    {"zggev --N 9", "swap:alpha:0:5+swap:beta:0:5+scale-row:alpha:2:0:2+scale-row:beta:2:0:2"},
    {"dtrsyl --M 1 --N 1", "scale-row:C:0:0:0.5+scale-row:scale:0:0:0.5"},
    {"dgesvj --M 9 --jobu u --jobv vectors", "scale-column:A:0:4:-1+scale-column:V:0:4:-1"},
};
// clang-format on

}  // namespace

TEST_CASE("each check of an eigenproblem or singular value decomposition fails on a planted fault") {
  check_planted_faults(spectral_faults);
}

TEST_CASE("the phases of vectors, and the order and scale of a pencil's eigenvalues, are free") {
  for (const auto& record : run_tampered(spectral_freedoms, true))
    CHECK_MESSAGE(record["status"] == "pass", record["case"], ": ", record["reason"]);
}

TEST_CASE("a sweep asks for all the vectors of large clusters far more often than chance would") {
  const auto sweep =
      Folder().results("sweep -j 1 -b cpu_blas:threads=1 --function dspev --interface fortran --no-shrink");
  const auto is_hard = [](const Record& record) {
    const std::string subject = record["case"];
    return subject.find("--evect vectors") != std::string::npos &&
           subject.find("--matrix arrowhead") != std::string::npos;
  };
  CHECK(std::ranges::count_if(sweep.of_type("case"), is_hard) >= 12);
}

}  // namespace ksweep::test
