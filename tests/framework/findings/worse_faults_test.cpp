#include "backends.hpp"

namespace ksweep::test {

TEST_CASE("an entry excuses its own fault, under other seeds too, and nothing much worse") {
  struct Change {
    std::string sweep;
    std::string before;
    std::string after;
    std::string told;
  };
  const std::vector<Change> changes{
      {"ddot", "rounds", "constant", "its relative error reaches"},
      {"ddot --data exact", "rounds", "constant", "its relative error reaches"},
      {"ddot --calling once", "seldom", "often", "it fails "},
      {"ddot --calling once", "seldom", "often-nan", "it gives NaN or Inf"},
      {"daxpy", "edge-1", "edge-1-nan", "it gives NaN or Inf"},
      {"daxpy --no-shrink", "edge-1", "edge-1:edge-2", "daxpy: wrong value"},
      {"daxpy --no-shrink", "reads", "reads-always", "daxpy: read past the end of x"},
      {"daxpy", "reads", "writes", "it writes a guard"},
  };
  for (const auto& change : changes) {
    INFO(change.before, " to ", change.after);
    const Folder folder;
    const auto sweep = "sweep --max-size 33 --function " + change.sweep;
    check_status(folder.ksweep(sweep + worsening(change.before) + "--write-baseline a.toml"), 1);
    INFO(read_file(folder / "a.toml"));
    for (const std::string seed : {"1", "2"})
      check_status(folder.ksweep(sweep + worsening(change.before) + "--baseline a.toml --seed " + seed), 0);
    const auto worse = folder.ksweep(sweep + worsening(change.after) + "--baseline a.toml --write-baseline b.toml");
    check_status(worse, 1);
    CHECK_CONTAINS(worse.out, change.told);
    check_status(folder.ksweep(sweep + worsening(change.after) + "--baseline b.toml"), 0);
  }
}

TEST_CASE("an update lowers the figures of a fault that has become milder") {
  const Folder folder;
  const std::string sweep = "sweep --max-size 33 --function ddot";
  folder.ksweep(sweep + worsening("constant") + "--write-baseline a.toml");
  folder.ksweep(sweep + worsening("rounds") + "--write-baseline a.toml");
  check_status(folder.ksweep(sweep + worsening("rounds") + "--baseline a.toml"), 0);
  check_status(folder.ksweep(sweep + worsening("constant") + "--baseline a.toml"), 1);
}

TEST_CASE("naming the options that a fault needs does not make it worse") {
  const Folder folder;
  folder.ksweep("sweep --max-size 33 --function daxpy --no-shrink --write-baseline a.toml" + worsening("reads"));
  check_status(
      folder.ksweep("sweep --function daxpy --N 5,9 --incx 1 --guard end --baseline a.toml" + worsening("reads")), 0);
}

TEST_CASE("an entry of format 1 is held to its note, and an update gives it figures") {
  const Folder folder;
  const auto reason = folder.results("run --function ddot --N 8" + worsening("rounds")).of_type("case").at(0)["reason"];
  folder.write("a.toml",
               "format = 1\n[[known]]\nfunction = 'ddot'\nsymptom = 'wrong value'\nwhen = ['N >= 8']\n"
               "case = '--function ddot --N 8'\nnote = '" +
                   reason + "'\n");
  const std::string sweep = "sweep --max-size 33 --function ddot --baseline a.toml";
  check_status(folder.ksweep(sweep + worsening("constant")), 1);
  folder.shell("sed \"s/^note = .*/note = 'result: got 1000000001, expected 1000000000'/\" a.toml > other_data.toml");
  for (const std::string fault : {"rounds", "constant"}) {
    check_status(folder.ksweep("sweep --max-size 33 --function ddot --baseline other_data.toml" + worsening(fault)),
                 fault == "rounds" ? 0 : 1);
  }
  const auto same = folder.ksweep(sweep + worsening("rounds") + "--write-baseline a.toml");
  check_status(same, 0);
  CHECK_CONTAINS(same.err, "a.toml has format 1");
  for (const auto* part : {"format = 2\n", "\nerror = ", "\nfrequency = "})
    CHECK_CONTAINS(read_file(folder / "a.toml"), part);
}

}  // namespace ksweep::test
