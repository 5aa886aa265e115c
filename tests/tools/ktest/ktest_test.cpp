#include <fmt/format.h>

#include "support/program.hpp"

namespace ksweep::test {
namespace {

using Totals = std::map<std::string, size_t>;

std::map<std::string, std::string> digests_of(const Result& result) {
  std::map<std::string, std::string> digests;
  for (const auto& record : result.of_type("case")) {
    if (record["status"] == "pass") digests[record["index"]] = record["digest"];
  }
  return digests;
}

}  // namespace

TEST_CASE("the suite lists ktest's cases") {
  const Folder folder;
  CHECK(folder.ksweep("cases ktest --count").out == "3326\n");
  const auto expected = shared_path("formats/ktest-cases.txt");
  if (expected) CHECK(folder.ksweep("cases " + source_path("configs/ktest.toml").string()).out == read_file(*expected));
}

TEST_CASE("every library, through either interface, passes the suite with the same digests") {
  const Folder folder;
  const auto usual = folder.results("run ktest --guard start --out ktest_report.dat");
  CHECK(usual.status == 0);
  CHECK(usual.totals() == Totals{{"pass", 3254}, {"invalid", 72}});
  CHECK(read_file(folder / "ktest_report.dat") == "All tests passed\n");
  CHECK(usual.records.front()["format"] == "1");
  CHECK_CONTAINS(usual.records.back()["totals"], "\"pass\":3254");
  const auto digests = digests_of(usual);
  for (const auto& entry : digests) REQUIRE(entry.second.size() == 16);

  const std::vector<std::pair<std::string, std::string>> builds{{"blis-openmp/libblis.so.4", ""},
                                                                {"blas/libblas.so.3", ""},
                                                                {"blas/libblas.so.3", ",interface=fortran"},
                                                                {"blas64/libblas64.so.3", ""}};
  for (const auto& build : builds) {
    const auto path = system_library(build.first);
    if (!path) continue;
    const auto other =
        folder.results(fmt::format("run ktest --guard start --jobs 1 -b cpu_blas:library={}{}", *path, build.second));
    CHECK_MESSAGE(other.status == 0, other.out);
    CHECK_CONTAINS(other.out, std::filesystem::canonical(*path).string());
    CHECK_CONTAINS(other.out, build.first.starts_with("blas64") ? "64-bit integers" : "32-bit integers");
    CHECK(digests_of(other) == digests);
  }
}

TEST_CASE("data depends on the seed and the problem, and not on how the case is spelt") {
  const Folder folder;
  const auto digest = [&](const std::string& options) {
    return folder.results("run --function sgemm --M 5 --N 4 " + options).of_type("case").at(0)["digest"];
  };
  CHECK(digest("--K 3") == digest("--alpha 1.0 --lda 3 --K=3 --order ROW --guard none"));
  CHECK(digest("--K 3") != digest("--K 3 --seed 2"));
  CHECK(digest("--K 3") != digest("--K 3 --draw 1"));
  CHECK(digest("--K 3 --alpha 1.1").empty());
  // Stored digests stay comparable only while this holds.
  CHECK(digest("--K 3") == "b71422f13e6bcd82");
}

TEST_CASE("the ktest report lists the failed cases in run order, and can be run again") {
  const Folder folder;
  const auto backend = fmt::format(" -b {}:fault=wrong", build_path("tests/misbehaving.so").string());
  CHECK(folder.ksweep("run --function sgemv --M 3,4 --N 9,2 --out ktest_report.dat" + backend).status == 1);
  const std::string rule(65, '-');
  CHECK(lines_of(read_file(folder / "ktest_report.dat")) ==
        std::vector<std::string>{"Failed cases:", rule, "--function sgemv --M 3 --N 9", "--function sgemv --M 3 --N 2",
                                 rule, "Total number of failed cases: 2"});
  CHECK(folder.results("run ktest_report.dat").totals() == Totals{{"pass", 2}});
  CHECK(folder.ksweep("run ktest_report.dat --out ./ktest_report.dat").status == 2);
  CHECK(lines_of(read_file(folder / "ktest_report.dat")).size() == 6);

  CHECK(folder.ksweep("run --function csyrk --transA c --out none.dat").status == 2);
  CHECK(read_file(folder / "none.dat").find("passed") == std::string::npos);
}

TEST_CASE("CLBlast passes ktest's sgemv cases with the CPU's digests, and declines what it cannot do") {
  if (!has_backend("opencl_blas:provider=clblast")) return;
  const Folder folder;
  const auto device = folder.results("run ktest --function sgemv -b opencl_blas:provider=clblast");
  CHECK_CONTAINS(device.out, "OK: 72 pass");
  CHECK(digests_of(device) == digests_of(folder.results("run ktest --function sgemv")));
  CHECK(folder.results("run --function sgemv --M 0,2 --N 2 --incx -1,1 -b opencl_blas:provider=clblast").totals() ==
        Totals{{"pass", 1}, {"unsupported", 3}});
  const auto missing = folder.ksweep("run ktest -b opencl_blas:device=no-such-device");
  CHECK(missing.status == 2);
  CHECK_CONTAINS(missing.err, "(devices: 0: ");
}

TEST_CASE("without a GPU, hip_blas is unavailable and says why") {
  const Folder folder;
  const std::string no_gpu = "HIP_VISIBLE_DEVICES=-1 CUDA_VISIBLE_DEVICES=-1 ksweep ";
  const auto listed = folder.shell(no_gpu + "list");
  CHECK(listed.status == 0);
  const auto run = folder.shell(no_gpu + "run ktest -b hip_blas --out kept.jsonl");
  CHECK(run.status == 2);
  CHECK_FALSE(exists(folder / "kept.jsonl"));
  if (listed.out.find("hip_blas") == std::string::npos) return;  // it was left out of the build
  CHECK_CONTAINS(listed.out, "unavailable: ");
  CHECK_CONTAINS(run.err, "hip_blas is unavailable: ");
  CHECK_CONTAINS(run.err, "no GPU was found");
}

}  // namespace ksweep::test
