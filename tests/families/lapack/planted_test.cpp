#include "families/lapack/tampered.hpp"

namespace ksweep::test {
namespace {

// clang-format off
const std::vector<Tampered> planted_faults{
    // Pivots.
    {"dgetrf --M 9", "first-candidate", "is not the largest"},
    {"dgetrf --M 9", "set:ipiv:3:0:3", "ipiv(3): got 3, expected 4 to 9"},
    {"dgetrf --M 9", "set:ipiv:3:0:10", "ipiv(3): got 10"},
    {"dgetrf --M 9 --matrix diagonal", "set:ipiv:3:0:5", "P L U - A"},
    {"dsytrf --N 9 --uplo lower", "set:ipiv:0:0:0", "out of range"},
    {"dsytrf --N 9 --uplo lower --matrix diagonal", "set:ipiv:2:0:-5", "its neighbour is not"},
    {"dsytrf --N 9 --matrix diagonal", "set:ipiv:4:0:2", "L D L^T - A"},
    {"dlasyf --N 9 --nb 4", "set:kb:0:0:2", "kb: got 2"},
    {"dlaswp --N 3 --k2 6", "swap:A:1:2", "is from the wrong row"},
    // Large matrices, which are read in place.
    {"dgetrf --M 300", "add:A:299:298:1e-10", "P L U - A"},
    {"dgetrf --M 300", "set:A:299:0:1.5", "is not the largest"},
    {"zpotrf --N 200 --uplo upper", "add:A:3:199:1e-10", "L L^H - A"},
    {"dpotrf --N 200 --uplo lower", "set:A:199:3:nan", "A(199,3): got NaN"},
    {"dgerqf --M 140 --N 150", "add:A:139:0:1e-10", "R - A Q^H"},
    {"zgesv --N 150 --nrhs 40", "add:B:149:39:1e-10", "B - A X"},
    {"dsyevd --N 150 --evect vectors", "add:A:0:149:1e-10", "I - Z^H Z"},
    // Supports.
    {"dsyevr --N 5 --evect vectors", "set:isuppz:3:0:6", "isuppz gives rows"},
    {"dstevr --N 5 --evect vectors", "set:isuppz:1:0:2", "isuppz says"},
    // Signs.
    {"dpotrf --N 9 --uplo lower", "scale-column:A:3:3:-1", "A(3,3) is not positive"},
    {"dgeqrf --M 9 --N 1", "scale-row:A:0:0:-1", "R - Q^H A"},
    {"dgesvd --M 9 --left_svect all --right_svect all", "scale-column:U:0:4:-1", "A - U S V^H"},
    {"dgesvd --M 9", "scale-row:S:8:0:-1", "S(8) is negative"},
    {"dbdsqr --N 9 --nu 9 --nv 9", "scale-row:V:2:0:-1", "Q S P^H - B between U and V"},
    {"dbdsqr --N 9 --nu 3 --nc 2", "scale-row:C:2:0:-1", "Q Q^H - I between U and C"},
    {"zlarfg --N 5", "scale-row:alpha:0:0:i", "beta is not real"},
    // Repeated and wrong vectors.
    {"dsyev --N 9 --evect vectors --matrix identity", "copy-column:A:0:1", "I - Z^H Z"},
    {"dsyevd --N 30 --evect vectors", "mix-columns:A:0:1", "A - Z D Z^H"},
    {"dsygv --N 9 --evect vectors --matrix zero", "copy-column:A:0:1", "I - Z^H B Z"},
    {"dsygv --N 9 --evect vectors --itype 3 --matrix zero", "copy-column:A:0:1", "B - Z Z^H"},
    {"dsygv --N 9 --evect vectors", "mix-columns:A:0:1", "A Z - B Z D"},
    {"dsygv --N 9 --evect vectors --itype 2", "mix-columns:A:0:1", "A B Z - Z D"},
    {"zhegv --N 9 --evect vectors --itype 3", "mix-columns:A:0:1", "B A Z - Z D"},
    {"dstedc --N 30 --evect identity --matrix identity", "copy-column:C:0:1", "I - C^H C"},
    {"zsteqr --N 9 --evect vectors", "mix-columns:C:0:1", "T - C D C^H"},
    {"dstein --N 9 --matrix identity", "copy-column:Z:0:1", "I - Z^H Z"},
    {"dstein --N 9", "mix-columns:Z:0:1", "T Z - Z W"},
    {"dgesvd --M 9 --N 4 --left_svect all", "copy-column:U:7:8", "I - U^H U"},
    {"dgesvd --M 9 --left_svect overwrite", "mix-columns:A:0:1", "A A^H - U S^2 U^H"},
    {"dgesvd --M 9 --right_svect all", "mix-columns:V:0:1", "A^H A - V S^2 V^H"},
    {"dgesdd --M 4 --N 9 --svect all", "nudge:V:8:0", "I - V^H V"},
    {"dbdsqr --N 9 --nu 9", "mix-columns:U:0:1", "Q S^2 Q^H - B B^H"},
    {"dbdsqr --N 9 --nv 9", "mix-columns:V:0:1", "P S^2 P^H - B^H B"},
    {"dbdsqr --N 9 --nv 2", "nudge:V:0:0", "P P^H - I"},
    {"zgeev --N 9 --right_evect vectors", "copy-column:VR:0:1", "A VR - VR W"},
    {"zgeev --N 9 --left_evect vectors", "copy-column:VL:0:1", "A^H VL - VL W^H"},
    {"zgeev --N 9 --right_evect vectors", "scale-column:VR:0:2:0", "the length of column 2 of VR"},
    // Values, with and without vectors.
    {"dsyev --N 9", "swap:D:3:4", "D is not sorted"},
    {"dsyev --N 2 --matrix identity", "nudge:D:0:0", "D(0) is 1.0000000001 and D(1) is 1"},
    {"dsteqr --N 9", "swap:D:3:4", "D is not sorted"},
    {"dgesvd --M 9", "swap:S:3:4", "S is not sorted"},
    {"dbdsqr --N 9", "swap:D:3:4", "D is not sorted"},
    {"dstebz --N 9", "swap:W:3:4", "W is not sorted"},
    {"dsyev --N 9", "nudge:D:4:0", "D(4): got"},
    {"dsygv --N 9", "nudge:D:4:0", "D(4): got"},
    {"dstedc --N 9", "nudge:D:4:0", "D(4): got"},
    {"dgesdd --M 9", "nudge:S:4:0", "S(4): got"},
    {"dgelsd --M 9", "nudge:S:4:0", "S(4): got"},
    {"dbdsqr --N 9", "nudge:D:4:0", "D(4): got"},
    {"zgeev --N 9", "nudge:W:4:0", "W(4): got"},
    {"dgeev --N 9 --matrix diagonal", "set:W:17:0:1e-30", "does not start a conjugate pair"},
    {"dstebz --N 9 --erange indices --il 3 --iu 5", "nudge:W:1:0", "W(1): got"},
    {"dstebz --N 9 --erange indices --il 3 --iu 5", "add:nev:0:0:-1", "nev: got 2, expected 3"},
    {"dstebz --N 9 --erange values --vl -4 --vu 4", "add:nev:0:0:-1", "nev: got 8, expected 9"},
    {"dstebz --N 9", "set:nev:0:0:10", "nev: got 10"},
    {"dstebz --N 9", "set:nsplit:0:0:0", "nsplit: got 0"},
    {"dstebz --N 9", "set:nsplit:0:0:2+set:isplit:0:0:4+set:isplit:1:0:9", "where the matrix does not split"},
    {"dstebz --N 9", "set:iblock:2:0:2", "iblock(2): got 2"},
    {"dstebz --N 9 --matrix diagonal", "swap:iblock:2:3", "is not an eigenvalue of block"},
    // info and rank.
    {"dgetrf --M 9", "set:info:0:0:4", "info: got 4, expected 0"},
    {"dgetrf --M 9 --matrix singular", "set:info:0:0:0", "info: got 0"},
    {"dgetrf --M 9 --matrix zero", "set:info:0:0:9", "info: got 9, expected 1"},
    {"dgesv --N 9 --matrix singular", "add:info:0:0:1", "info: got"},
    {"dgetri --N 9 --matrix singular", "add:info:0:0:-1", "info: got"},
    {"dtrtri --N 9 --matrix singular", "set:info:0:0:0", "info: got 0"},
    {"dpotrf --N 9 --matrix indefinite", "add:info:0:0:1", "info: got"},
    {"dposv --N 9 --matrix indefinite", "set:info:0:0:0", "info: got 0"},
    {"dpotri --N 9 --matrix singular", "set:info:0:0:0", "info: got 0"},
    {"dsytrf --N 9 --matrix singular", "set:info:0:0:0", "info: got 0"},
    {"dsytrf --N 1 --matrix singular", "set:A:0:0:1e-323+set:info:0:0:0", "D has no zero"},
    {"dsygv --N 9 --matrix indefinite", "add:info:0:0:-9", "info: got"},
    {"dgels --M 9 --N 5 --matrix singular", "set:info:0:0:0", "info: got 0"},
    {"dsyev --N 9", "set:info:0:0:1", "info: got 1, expected 0"},
    {"dstein --N 9", "set:ifail:1:0:2", "ifail holds 2"},
    {"dgelsd --M 9 --matrix low-rank", "add:rank:0:0:1", "rank: got 5, expected 4"},
    // Memory and batches.
    {"dgeqrf --M 9", "stale-workspace", "A(0,0): got NaN"},
    {"dsyevd --N 9 --evect vectors", "stale-workspace", "got NaN"},
    {"dgeqrf --M 9", "overrun-workspace", "past the end of workspace"},
    {"dgetrf --M 9 --batch 3", "skip-last-member", "in member 2 of the batch"},
    {"dpotrs --N 9 --batch 4 --batching pointers", "skip-last-member", "in member 3 of the batch, B - A X"},
    {"dpotrf --N 9", "set:A:5:2:0", "to the other triangle of A"},
    {"dtrtri --N 9 --diag unit", "set:A:2:2:1", "to the unit diagonal of A"},
    {"dgetrf --M 9 --lda 10", "set:A:9:0:0", "to the padding of A"},
    {"dgetrs --N 9", "nudge:A:1:1", "the input A(1,1) was changed"},
    // One element that is a little off, in each residual.
    {"zgetrf --M 40 --N 30", "nudge:A:17:23", "P L U - A"},
    {"dgetrf_npvt --M 9", "nudge:A:8:8", "L U - A"},
    {"zgetrs --N 9 --trans c", "nudge:B:3:7", "B - A X"},
    {"dgesv --N 9", "nudge:B:8:8", "B - A X"},
    {"dgetri --N 9", "nudge:A:3:7", "I - A^-1 A"},
    {"dgetri_outofplace --N 9", "nudge:C:3:7", "I - A^-1 A"},
    {"dtrtri --N 9", "nudge:A:3:7", "I - A^-1 A"},
    {"dpotrf --N 9", "nudge:A:3:7", "L L^H - A"},
    {"dposv --N 9", "nudge:B:3:7", "B - A X"},
    {"dpotri --N 9", "nudge:A:3:7", "I - A^-1 A"},
    {"dsygv --N 9", "nudge:B:3:7", "L L^H - B"},
    {"zsytrf --N 9", "nudge:A:3:7", "L D L^T - A"},
    {"dlasyf --N 9 --nb 4", "nudge:A:0:1", "L D L^T - A"},
    {"dgeqrf --M 9", "nudge:A:3:7", "R - Q^H A"},
    {"dgeqlf --M 9", "nudge:A:7:3", "L - Q^H A"},
    {"zgelqf --M 9", "nudge:tau:3:0", "L - A Q^H"},
    {"zgerqf --M 5 --N 9", "nudge:A:3:1", "R - A Q^H"},
    {"dgeqrf --M 9 --matrix zero", "set:tau:3:0:1", "I - Q^H Q"},
    {"dorgqr --M 9 --N 5 --K 3", "nudge:A:8:4", "Q - H(1)"},
    {"dlarfg --N 9", "nudge:x:3:0", "(beta, 0)"},
    {"dlarfg --N 9 --matrix zero", "set:tau:0:0:1", "I - H^H H"},
    {"dlarfg --N 0", "set:tau:0:0:1", "tau is not 0"},
    {"dlarf --M 9", "nudge:A:3:7", "H A"},
    {"dlarft --N 9 --K 4", "nudge:T:1:3", "I - V T V^H"},
    {"zlarfb --M 9 --K 4 --side right", "nudge:A:3:7", "A H"},
    {"dlatrd --N 9 --K 4 --uplo lower", "nudge:W:7:2", "A - Q T Q^H"},
    {"dlatrd --N 9 --matrix zero", "set:tau:3:0:1", "I - Q^H Q"},
    {"dlabrd --M 9 --K 4", "nudge:X:7:2", "A - Q B P^H"},
    {"zgebrd --M 5 --N 9", "nudge:taup:2:0", "A - Q B P^H"},
    {"dgebrd --M 9", "nudge:A:2:2", "differs from D(2)"},
    {"dgebrd --M 9", "nudge:A:2:3", "differs from E(2)"},
    {"dgebrd --M 9 --matrix zero", "set:taup:3:0:1", "I - P^H P"},
    {"dgels --M 9 --N 5", "nudge:B:3:1", "A^H (B - A X)"},
    {"dgels --M 5 --N 9", "nudge:B:3:1", "B - A X"},
    {"dgels --M 5 --N 9 --matrix diagonal", "nudge:B:7:1", "null space"},
    {"dgelsd --M 9 --matrix zero", "nudge:B:7:1", "null space"},
};

const std::vector<Tampered> legal_freedoms{
    {"dgetrf --M 12 --N 4 --matrix ties", "last-tie"},
    {"dlarfg --N 9", "other-reflector"},
    {"dgesvd --M 9 --left_svect all --right_svect all", "scale-column:U:0:4:-1+scale-row:V:4:0:-1"},
    {"dgesvd --M 9 --N 4 --left_svect all", "mix-columns:U:7:8"},
    {"zgesdd --M 9 --svect some", "scale-column:U:0:4:i+scale-row:V:4:0:i+scale-row:V:4:0:-1"},
    {"dbdsqr --N 9 --nu 5 --nv 3 --nc 2", "scale-column:U:0:4:-1+scale-row:V:4:0:-1+scale-row:C:4:0:-1"},
    {"dsyev --N 9 --evect vectors", "scale-column:A:0:4:-1"},
    {"zheevd --N 9 --evect vectors", "scale-column:A:0:4:i"},
    {"dsyev --N 9 --evect vectors --matrix repeated", "mix-columns:A:7:8"},
    {"zhegv --N 9 --evect vectors --matrix repeated", "mix-columns:A:7:8"},
    {"dstein --N 9 --matrix identity", "mix-columns:Z:0:1"},
    {"zgeev --N 9 --right_evect vectors", "scale-column:VR:0:2:i"},
    {"zgeev --N 9", "swap:W:0:5"},
    {"dgesv --N 9 --matrix singular", "set:B:0:0:nan"},
    {"dlasyf --N 1 --nb 1", "set:kb:0:0:0"},
};
// clang-format on

}  // namespace

TEST_CASE("each check fails on a planted fault, in a case that passes without it") {
  check_planted_faults(planted_faults);
}

TEST_CASE("signs, phases, tied pivots and the bases of repeated eigenvalues are free") {
  for (const auto& record : run_tampered(legal_freedoms, true))
    CHECK_MESSAGE(record["status"] == "pass", record["case"], ": ", record["reason"]);
}

TEST_CASE("a sweep shrinks a solver's fault and finds its cause") {
  const auto sweep =
      Folder().results("sweep --function dpotrf --max-size 12 --tamper skip-last-member -b " + tampered_backend());
  INFO(sweep.out);
  CHECK(sweep.status == 1);
  REQUIRE(!sweep.of_type("finding").empty());
  CHECK_CONTAINS(sweep.of_type("finding")[0]["case"], "--N 0");
}

}  // namespace ksweep::test
