#include "base/text.hpp"
#include "figures.hpp"

namespace ksweep::test {
namespace {

const std::string placements = " --tile_shape 1:64:x2,12 --split_k 1,2,4";

TEST_CASE("--best keeps the fastest valid choice for each problem") {
  for (const auto* function : {"--function sgemv --estimate --N 1024", "--function pim_gemv"}) {
    const auto winners = modelled(function + placements + " --M 768,4096 --best");
    REQUIRE(winners.size() == 2);
    for (const auto& winner : winners) {
      const auto size = winner["case"].substr(winner["case"].find(" --M"));
      double fastest = 1;
      for (const auto& record : modelled(function + placements + size)) {
        if (record["status"] == "estimated") fastest = std::min(fastest, std::stod(record["seconds"]));
      }
      CHECK(std::stod(winner["seconds"]) == fastest);
    }
  }
}

TEST_CASE("--best-of leaves the other options in the problem") {
  const auto sweep = "--function pim_gemv --stacks 1,2,4" + placements;
  CHECK(modelled(sweep + " --best").size() == 1);
  CHECK(modelled(sweep + " --best-of tile_shape,split_k").size() == 3);
}

TEST_CASE("a problem with no valid choice keeps its reason") {
  const auto cases = modelled("--function pim_gemv --K 1001,1024 --split_k 2,4 --best");
  REQUIRE(cases.size() == 2);
  CHECK(cases[0]["reason"] == "--split_k must divide K");
  CHECK(cases[1]["status"] == "estimated");
}

TEST_CASE("a wrong answer never wins, and is still reported") {
  const auto result = Folder().results("run --function sscal --N 9 --alpha 2 --effort 0,2,1 --best -b " +
                                       shell_quote(build_path("tests/lazy_model.so").string()));
  CHECK(result.status == 1);
  const auto cases = result.of_type("case");
  REQUIRE(cases.size() == 2);
  CHECK(cases[0]["status"] == "fail");
  CHECK(cases[1]["case"].ends_with("--effort 1"));
}

TEST_CASE("the results of --best are complete for report") {
  const Folder folder;
  REQUIRE(folder.results("run -b pim_model --function pim_gemv --M 768,4096 --best" + placements).status == 0);
  const auto report = folder.ksweep("report results.jsonl --out rows.csv");
  CHECK_MESSAGE(report.status == 0, report.err);
  CHECK(lines_of(read_file(folder / "rows.csv")).size() == 3);
}

TEST_CASE("--write-tuning saves the winners") {
  const Folder folder;
  const auto result = folder.ksweep(
      "run -b pim_model --function sgemv --transA t --M 64 --N 128 --tile_shape 16,1 --best --write-tuning t.toml");
  REQUIRE(result.status == 0);
  CHECK_CONTAINS(result.out, "tile_shape");
  CHECK_CONTAINS(result.out, " 1  230.5 ns");
  const auto text = read_file(folder / "t.toml");
  CHECK(text.starts_with("format = 1\nbackend = \"pim_model\"\ndevice = \""));
  CHECK_CONTAINS(text,
                 "[[best]]\nfunction = \"sgemv\"\nproblem = { transA = \"t\", M = 64, N = 128 }\n"
                 "options = { tile_shape = 1 }\nseconds = ");

  CHECK(folder.ksweep("run -b pim_model --function sgemv --split_k 3 --best --write-tuning t.toml").status == 2);
  CHECK(read_file(folder / "t.toml") == text);
}

TEST_CASE("--best is refused where it cannot work") {
  const auto error_of = [](const std::string& more) { return Folder().ksweep("run --function sgemv " + more).err; };
  CHECK_CONTAINS(error_of("-b cpu_blas --best"), "--best needs --time");
  CHECK_CONTAINS(error_of("-b pim_model --write-tuning t.toml"), "needs --best");
  CHECK_CONTAINS(error_of("-b pim_model --best-of tile_shap"), "did you mean 'tile_shape'");
  CHECK_CONTAINS(error_of("-b pim_model -b pim_model:label=b --best --write-tuning t.toml"), "one backend");
}

}  // namespace
}  // namespace ksweep::test
