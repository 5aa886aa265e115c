#include "backends.hpp"

namespace ksweep::test {

TEST_CASE("a large fall in what a function executes is lost coverage, whatever the flags") {
  const Folder folder;
  check_status(folder.ksweep("sweep --max-size 33 --write-baseline a.toml" + declining()), 0);
  for (const std::string flags : {"--max-size 33", "--max-size 9 --seed 2", "--max-size 9 --shard 1/2", "--N 0,1"}) {
    for (const std::string setting : {"MOST=0", "MOST=8", "LISTED=0:1"}) {
      INFO(flags, " ", setting);
      const auto run = folder.ksweep("sweep --baseline a.toml " + flags + declining(setting));
      check_status(run, 1);
      CHECK_CONTAINS(run.out, "lost coverage: dcopy");
    }
  }
}

TEST_CASE("a backend that always declined some cases has lost nothing when the flags pick more of those") {
  const Folder folder;
  const auto backend = declining("LEAST=9");
  check_status(folder.ksweep("sweep --max-size 65 --write-baseline a.toml" + backend), 0);
  for (const std::string flags : {"--max-size 65 --seed 2", "--max-size 9", "--N 1:9", "--max-size 65 --shard 2/3"})
    check_status(folder.ksweep("sweep --baseline a.toml " + flags + backend), 0);
}

TEST_CASE("sizes that no sweep has are covered by the run that names them") {
  const Folder folder;
  const std::string run = "run --function scopy --N 5,70001,70002 ";
  check_status(folder.ksweep(run + "--write-baseline a.toml" + declining()), 0);
  CHECK_CONTAINS(folder.ksweep(run + "--baseline a.toml" + declining("MOST=70000")).out,
                 "lost coverage: scopy executes 33%");
}

TEST_CASE("a baseline of format 1 is not satisfied by empty problems") {
  const Folder folder;
  folder.write("a.toml", "format = 1\n[[coverage]]\nfunctions = ['scopy']\n");
  check_status(folder.ksweep("sweep --max-size 9 --baseline a.toml" + declining("MOST=0")), 1);
  check_status(folder.ksweep("run --function scopy --N 0 --baseline a.toml" + declining()), 0);
}

}  // namespace ksweep::test
