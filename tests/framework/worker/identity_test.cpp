#include "framework/worker/unruly.hpp"

namespace ksweep::test {
namespace {

// A library is a dependency, or is opened by a late case, which may also close it again.
std::vector<std::string> runs_that_load_part() {
  const auto run = six_cases() + " --incx 1,2";
  return {run + unruly("nothing", "dependent"), run + unruly("open"), run + unruly("open-and-close")};
}

// The folders "old" and "new" get different builds of it.
void put_parts(const Folder& folder) {
  REQUIRE(folder
              .shell(fmt::format("mkdir old new; cp {0} old; cp {0} new; echo rebuilt >>new/libpart.so",
                                 build_path("tests/libpart.so").string()))
              .status == 0);
}

}  // namespace

TEST_CASE("a run is not resumed with another build of any library that it loaded") {
  for (const auto& run : runs_that_load_part()) {
    CAPTURE(run);
    const Folder folder;
    put_parts(folder);
    const auto resume_with = [&](const std::string& place) {
      return folder.shell("cp cut.jsonl r.jsonl; LD_LIBRARY_PATH=" + place + " ksweep " + run +
                          " --out r.jsonl --resume");
    };
    REQUIRE(folder.shell("LD_LIBRARY_PATH=old ksweep " + run + " --out all.jsonl && head -n 12 all.jsonl >cut.jsonl")
                .status == 0);
    CHECK(resume_with("old").status == 0);
    const auto elsewhere = resume_with("new");
    CHECK(elsewhere.status == 2);
    CHECK_CONTAINS(elsewhere.err, "new/libpart.so");

    folder.shell("cp new/libpart.so old");
    CHECK_CONTAINS(resume_with("old").err, "old/libpart.so has changed since");
    CHECK(read_file(folder / "r.jsonl") == read_file(folder / "cut.jsonl"));
  }
}

TEST_CASE("shards that loaded different builds of a library are not one run") {
  for (const auto& run : runs_that_load_part()) {
    CAPTURE(run);
    const Folder folder;
    put_parts(folder);
    const auto shard = [&](const std::string& place, int number) {
      return folder
          .shell(fmt::format("LD_LIBRARY_PATH={0} ksweep {1} --shard {2}/2 --out {0}-{2}.jsonl", place, run, number))
          .status;
    };
    REQUIRE(shard("old", 1) + shard("old", 2) + shard("new", 2) == 0);
    CHECK(folder.ksweep("report old-1.jsonl old-2.jsonl --out r.md").status == 0);
    CHECK(folder.ksweep("report old-1.jsonl new-2.jsonl --out r.md").status == 2);
  }
}

}  // namespace ksweep::test
