// The files in version-0.1/ were written by that release, and must never be written again. Only the paths in them were
// shortened, and `device` was taken out of the baseline and the tuning file so that they apply on any machine.
#include "reports/results_text.hpp"

namespace ksweep::test {
namespace {

class OldFiles : public Folder {
 public:
  OldFiles() { std::filesystem::copy(source_path("tests/reports/version-0.1"), *this / ""); }

  // Runs the cases of an old file again, into new.jsonl.
  Result run_again(const std::string& name, const std::string& flags = "") const {
    std::string cases;
    for (const auto& record : read_records(*this / name)) {
      if (record["type"] == "case") cases += record["case"] + "\n";
    }
    write("cases.txt", cases);
    return ksweep("run cases.txt --jobs 1 --out new.jsonl " + flags);
  }
};

std::string library_with(const std::string& fault) {
  return fmt::format(" -b cpu_blas:library={},env.FAULT=:{}:", build_path("tests/worsening.so").string(), fault);
}

TEST_CASE("an old results file loses no field, and gives every report") {
  const OldFiles folder;
  for (const auto* name : {"findings.jsonl", "timed.jsonl", "traits.jsonl", "model.jsonl", "unchecked.jsonl"}) {
    CAPTURE(name);
    const auto result =
        folder.ksweep(fmt::format("report {} --out r.jsonl --out r.html --out r.xml --out r.csv --out r.md", name));
    CHECK_MESSAGE(result.status == (std::string(name) == "findings.jsonl" ? 1 : 0), result.err);
    const auto before = read_records(folder / name);
    const auto after = read_records(folder / "r.jsonl");
    REQUIRE(before.size() == after.size());
    for (size_t i = 0; i < before.size(); ++i) {
      for (const auto& field : before[i].fields) CHECK(after[i][field.first] == field.second);
      CHECK(after[i].replay == before[i].replay);
    }
  }
}

TEST_CASE("old shards are merged, and a missing one is named") {
  const OldFiles folder;
  CHECK_CONTAINS(folder.ksweep("report shard-1.jsonl shard-2.jsonl --out r.md").out, "OK: 6 pass");
  CHECK_CONTAINS(folder.ksweep("report shard-1.jsonl --out r.md").err, "shard 2 of 2 is missing");
}

// If this fails, a function's inputs have changed: add a revision to families/common/input_revisions.cpp.
TEST_CASE("no answer differs from the old one, and those of changed inputs are named") {
  const OldFiles folder;
  REQUIRE(folder.run_again("answers.jsonl").status == 0);
  for (const auto* command :
       {"compare answers.jsonl new.jsonl", "report answers.jsonl new.jsonl --out both.jsonl", "compare both.jsonl"}) {
    const auto result = folder.ksweep(command);
    CHECK_MESSAGE(result.status == 0, result.out);
  }
  const auto text = folder.ksweep("compare both.jsonl").out;
  CHECK_CONTAINS(text, "The backends agree on the ");
  CHECK_CONTAINS(text, "were not compared, since the runs gave them different inputs");
  CHECK_CONTAINS(text.substr(text.find("answers of")), "gemm_hhs");
}

TEST_CASE("times are compared although the inputs have changed") {
  const OldFiles folder;
  REQUIRE(folder.run_again("timed.jsonl", "--time --time-limit 0.001").status == 0);
  const auto result = folder.ksweep("compare timed.jsonl new.jsonl");
  CHECK_MESSAGE(result.status == 0, result.out, result.err);
  CHECK_CONTAINS(result.out, "cpu_blas@new against cpu_blas@timed");
}

TEST_CASE("answers of one revision still differ") {
  const auto file_of = [](const char* label, const char* digest) {
    return ResultsText(label).add("dsdot --N 4", "unchecked", fmt::format(R"("digest":"{}")", digest));
  };
  CHECK(compare({file_of("a", "1"), file_of("b", "2")}).status == 1);
}

TEST_CASE("old answers of an unchecked function are compared with new ones") {
  const OldFiles folder;
  for (const auto* scale : {"1", "1.01"}) {
    folder.run_again("unchecked.jsonl", test_backend("own_function", fmt::format("scale={}", scale)));
    const auto result = folder.ksweep("compare unchecked.jsonl new.jsonl");
    CHECK_MESSAGE(result.status == (std::string(scale) == "1" ? 0 : 1), result.out);
  }
}

TEST_CASE("a run with other inputs is not resumed") {
  const OldFiles folder;
  const std::string run = "ksweep run --function dsdot --N 1:4 --out r.jsonl";
  const auto result = folder.shell(run + R"( && sed -i 's/"dsdot":[0-9]*/"dsdot":0/' r.jsonl && )" + run + " --resume");
  CHECK(result.status == 2);
  CHECK_CONTAINS(result.err, "other inputs");

  const auto before = read_file(folder / "shard-1.jsonl");
  CHECK(folder.ksweep("run --function sdot --N 1:6 --shard 1/2 --out shard-1.jsonl --resume").status == 2);
  CHECK(read_file(folder / "shard-1.jsonl") == before);
}

TEST_CASE("an old baseline excuses its fault and no other") {
  const OldFiles folder;
  const std::string sweep = "sweep --function daxpy --max-size 9 --jobs 1 --baseline baseline.toml";
  const auto same = folder.ksweep(sweep + library_with("edge-1"));
  CHECK_MESSAGE(same.status == 0, same.out, same.err);
  CHECK_CONTAINS(same.out, "the baseline expects");
  CHECK(folder.ksweep(sweep + library_with("edge-1::edge-2")).status == 1);
}

TEST_CASE("an old tuning file chooses the tiles") {
  if (!has_backend("opencl_blas:provider=builtin")) return;
  const OldFiles folder;
  const auto result =
      folder.ksweep("make-ktest -b opencl_blas:tuning=tuning.toml --function sgemm --data unit --cl k.cl");
  REQUIRE_MESSAGE(result.status == 0, result.err);
  CHECK_CONTAINS(read_file(folder / "k.cl"), "#define TILE_M 24\n");
}

}  // namespace
}  // namespace ksweep::test
