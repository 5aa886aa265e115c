#include "families/lapack/tampered.hpp"

namespace ksweep::test {

TEST_CASE("the residuals of rocSOLVER's own routines find planted faults") {
  check_planted_faults({
      {"dgeblttrf_npvt --nb 3 --nblocks 4", "nudge:B:1:10", "L U - M"},
      {"zgeblttrf_npvt --nb 3 --nblocks 4 --batch 2", "nudge:C:2:7", "L U - M"},
      {"zgeblttrs_npvt --nb 3 --nblocks 4 --nrhs 2", "nudge:X:2:7"},
      {"dsyevj --evect vectors --N 6", "nudge:A:2:1"},
      {"zheevdj --N 6", "nudge:D:2:0"},
      {"dsygvj --evect vectors --N 6", "nudge:A:2:1"},
      {"zhegvdj --N 6", "nudge:D:2:0"},
      {"dsyevdx --evect vectors --erange indices --il 2 --iu 3 --N 6", "nudge:Z:2:1"},
      {"zhegvdx --N 6", "nudge:W:2:0"},
      {"zgesvdj --left_svect all --M 6 --N 4", "nudge:U:2:5", "U^H U"},
      {"dorg2r --M 6 --N 4", "nudge:A:2:1"},
      {"zunml2 --M 6 --N 4", "nudge:C:2:1"},
      {"zhegs2 --N 6", "nudge:A:1:2"},
  });
}

}  // namespace ksweep::test
