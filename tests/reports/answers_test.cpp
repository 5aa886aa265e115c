#include "reports/results_text.hpp"

namespace ksweep::test {
namespace {

ResultsText sketched(const std::string& label, const std::string& status, const std::string& sketch) {
  return ResultsText(label).add("sdot --N 4", status, "\"sketch\":[" + sketch + "]");
}

TEST_CASE("runs join on the problem, however it was spelt") {
  const Folder folder;
  REQUIRE(folder.ksweep("run --function sgemm --M 4,5 --N 3 --K 2 --out old.jsonl").status == 0);
  REQUIRE(folder.ksweep("run --function sgemm --K 2 --alpha 1.0 --N 3 --M 5,4 --lda 2 --guard start --out new.jsonl")
              .status == 0);
  for (const char* edit : {"true", R"(sed -i 's/,"problem":"[0-9a-f]*"//' new.jsonl)"}) {
    const auto result = folder.shell(std::string(edit) + " && ksweep compare old.jsonl new.jsonl");
    CHECK(result.status == 0);
    CHECK_CONTAINS(result.out, "agree on the 2 problems");
    CHECK_CONTAINS(result.out, "cpu_blas@new");
  }
}

TEST_CASE("a run with several backends ends with the comparison, and names who is wrong") {
  const auto result = Folder().ksweep("run --function sgemm,sdot --M 2 --N 3,4 --K 2 -b cpu_blas" +
                                      test_backend("toy_model", "fault=1"));
  CHECK(result.status == 1);
  CHECK_CONTAINS(result.out, "1 differ; 1 agree; wrong: toy_model");
  CHECK_CONTAINS(result.out, "only cpu_blas");
}

TEST_CASE("real libraries agree on inexact data") {
  const auto netlib = system_library("blas/libblas.so.3");
  if (!netlib) return;
  const auto result = Folder().results(
      "run --function gemm,dot,trsm --M 3,40 --N 17 --K 300 --data real -b cpu_blas -b cpu_blas:library=" + *netlib);
  CHECK(result.status == 0);
  CHECK(result.of_type("case").at(0)["sketch"] != "");
  CHECK_CONTAINS(result.out, "The backends agree on the ");
  CHECK_CONTAINS(result.out, "worst error");
}

TEST_CASE("a function that the host cannot check is compared within tolerance") {
  const Folder folder;
  const auto run = "run --function scan --length 50,100 --data real" + test_backend("own_function", "label=a");
  const auto rounded_otherwise = test_backend("own_function", "label=b,sums=double");
  const auto scaled = test_backend("own_function", "label=c,scale=1.01");
  CHECK(folder.ksweep(run + rounded_otherwise).status == 0);

  const auto pair = folder.ksweep(run + scaled + " --out pair.jsonl");
  CHECK(pair.status == 1);
  CHECK_CONTAINS(pair.out, "FAILED");
  CHECK_CONTAINS(pair.out, "nothing shows who is wrong");
  CHECK(folder.ksweep("report pair.jsonl --out pair.md").status == 1);

  const auto three = folder.ksweep(run + rounded_otherwise + scaled);
  CHECK(three.status == 1);
  CHECK_CONTAINS(three.out, "differ; wrong: c\n");
}

TEST_CASE("a plugin's own function joins by its options when a record does not give the problem") {
  const auto result =
      compare({ResultsText("a").add("scan --n 4 --mode up", "unchecked", R"("problem":"77","digest":"1")"),
               ResultsText("b").add("scan --mode up --n 4", "unchecked", R"("digest":"2")")});
  CHECK(result.status == 1);
  CHECK_CONTAINS(result.out, "differ on 1 of the 1 problem");
}

TEST_CASE("digests that differ are a disagreement although both cases passed") {
  const auto with = [](const char* label, const char* digest) {
    return ResultsText(label).add("sdot --N 4", "pass", fmt::format(R"("digest":"{}")", digest));
  };
  CHECK(compare({with("a", "1f"), with("b", "1f")}).status == 0);
  CHECK(compare({with("a", "1f"), with("b", "2f")}).status == 1);
  CHECK_CONTAINS(compare({with("a", "2f"), with("b", "1f"), with("c", "1f")}).out, "(wrong: a)");
}

TEST_CASE("sketches agree up to the larger tolerance times the larger norm") {
  const auto base = sketched("a", "unchecked", "10,0.001,1,2,3,4");
  CHECK(compare({base, sketched("b", "unchecked", "10,0.01,1,2,3.09,4")}).status == 0);
  CHECK(compare({base, sketched("b", "unchecked", "10,0.01,1,2,3.11,4")}).status == 1);
  CHECK(compare({base, sketched("b", "unchecked", R"(10,0.01,1,2,"nan",4)")}).status == 1);
  CHECK(compare({base, sketched("b", "unchecked", R"("inf",0.01,1,2,9,4)")}).status == 1);
  CHECK_CONTAINS(compare({base, sketched("b", "pass", "10,0.01,9,2,3,4")}).out, "(wrong: a)");
}

TEST_CASE("what cannot be compared is said to be so, and never agrees") {
  const auto dot = [](const char* label, int seed, const char* text, const char* status) {
    return ResultsText(label, seed).add(text, status);
  };
  const auto blind = R"(1,0.01,"nan","nan","nan","nan")";
  const std::vector<std::pair<std::vector<ResultsText>, std::string>> examples{
      {{dot("a", 1, "sdot", "pass"), dot("b", 2, "sdot", "pass")}, "different seeds (1 for a and 2 for b)"},
      {{dot("a", 1, "sdot --N 1", "pass"), dot("b", 1, "sdot --N 2", "pass")}, "a and b have no case in common"},
      {{dot("a", 1, "sdot", "pass"), dot("b", 1, "sdot", "unsupported")}, "computed no case in common"},
      {{dot("a", 1, "sdot", "pass"), dot("b", 1, "sdot", "estimated")}, "computed no case in common"},
      {{dot("a", 1, "sdot", "pass"), dot("b", 1, "sdot", "unchecked")}, "neither a check"},
      {{sketched("a", "unchecked", blind), sketched("b", "unchecked", blind)}, "neither a check"},
      {{dot("a", 1, "sdot", "pass")}, "only one backend"},
  };
  for (const auto& example : examples) {
    const auto result = compare(example.first);
    CHECK(result.status == 2);
    CHECK_CONTAINS(result.err, example.second);
    CHECK_LACKS(result.out, "agree");
  }
}

TEST_CASE("backends that fail alike do not agree") {
  const auto failing = [](const char* label) { return ResultsText(label).add("sdot", "fail", R"("digest":"1")"); };
  const auto result = compare({failing("a"), failing("b")});
  CHECK(result.status == 1);
  CHECK_CONTAINS(result.out, "differ; wrong: a and b");
}

TEST_CASE("a failure that the baseline expects does not fail the comparison") {
  const Folder folder;
  const auto run = "run --function sgemm --M 2 --N 3,4 --K 2 -b cpu_blas" + test_backend("toy_model", "fault=1");
  REQUIRE(folder.ksweep(run + " --write-baseline known.toml").status == 1);
  CHECK(folder.ksweep(run + " --baseline known.toml --out r.jsonl").status == 0);
  CHECK(folder.ksweep("compare r.jsonl --out r.xml").status == 0);
  CHECK_CONTAINS(read_file(folder / "r.xml"), R"(<skipped message="known fail)");
}

}  // namespace
}  // namespace ksweep::test
