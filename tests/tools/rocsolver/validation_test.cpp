#include "support/program.hpp"

namespace ksweep::test {

TEST_CASE("each option of one letter takes rocsolver-bench's letters, and no other") {
  struct Letters {
    std::string line;
    std::string accepted;
  };
  const std::vector<Letters> options{
      {"-f getrf -m 6 -r", "sdcz"},          {"-f getrs -n 6 --trans", "NTC"},
      {"-f larf -m 6 --side", "LR"},         {"-f potrf -n 6 --uplo", "UL"},
      {"-f trtri -n 6 --diag", "NU"},        {"-f larft -n 6 -k 2 --storev C --direct", "FB"},
      {"-f larft -n 6 -k 2 --storev", "CR"}, {"-f syev -n 6 --evect", "NV"},
      {"-f sygv -n 6 --itype", "123"},       {"-f gesvd -m 6 --left_svect", "ASON"}};
  const Folder folder;
  for (const auto& option : options) {
    for (const char letter : option.accepted + 'Q') {
      const auto line = "rocsolver-bench --iters 1 --verify 1 " + option.line + ' ' + letter;
      const auto result = folder.ksweep(line);
      INFO(line, ": ", result.err);
      CHECK(result.status == (letter == 'Q' ? 255 : 0));
      CHECK((result.out.find(" error ") == std::string::npos) == (letter == 'Q'));
    }
  }
}

}  // namespace ksweep::test
