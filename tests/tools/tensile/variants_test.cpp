#include <fmt/format.h>

#include <set>

#include "support/program.hpp"
#include "tools/tensile/configuration_text.hpp"

namespace ksweep::test {
namespace {

constexpr const char* first_folder = "data/z_tt_cc_sb1_a1_b0/";

std::string small_complex() {
  return configuration_text("DataType: z, Batched: True", "Range: [[3], [4], [2], [4, 1, 5]]");
}

std::set<std::string> graded(const Result& result, const std::string& grade) {
  std::set<std::string> names;
  for (const auto& line : lines_of(result.out)) {
    if (line.ends_with(" " + grade)) names.insert(line.substr(0, line.find(' ')));
  }
  return names;
}

}  // namespace

TEST_CASE("128 distinct variants run in order, each with its folder") {
  const Folder folder;
  folder.write("z.yaml", small_complex());
  const auto result = folder.ksweep("tensile ./z.yaml --jobs 3 --out all.jsonl");
  CHECK(result.status == 0);
  const auto lines = lines_of(result.out);
  REQUIRE(lines.size() == 257);
  CHECK(lines[0] == "z_tt_cc_sb1_a1_b0 started");
  CHECK(lines[1] == "z_tt_cc_sb1_a1_b0 PASS");
  CHECK(lines[3] == "z_tt_cc_sb1_a1_b2 PASS");
  CHECK(lines[5] == "z_tt_cc_sb1_a2_b0 PASS");
  CHECK(lines[255] == "z_nn_nn_sb0_a2_b2 PASS");
  CHECK(lines[256] == "128 variants: 128 passed, 0 failed, 0 unsupported (problems: 256 pass)");
  std::set<std::string> cases;
  for (const auto& record : read_records(folder / "all.jsonl")) {
    if (record["type"] == "case") cases.insert(record["case"]);
  }
  CHECK(cases.size() == 256);

  const std::string variant = "data/z_nt_cn_sb0_a1_b2/";
  const auto again = lines_of(folder.ksweep("cases " + variant + "test.yaml").out);
  REQUIRE(again.size() == 2);
  CHECK_CONTAINS(again[1],
                 "--transA n --conjA true --transB t --alpha 1 --beta 2 --separateD true --batching pointers");
  CHECK(read_records(folder / (variant + "results.jsonl")).at(2)["case"] == again[1]);
  CHECK_CONTAINS(read_file(folder / (variant + "test.log")), "pass " + again[1] + "\nclientExit=0 (PASS)");
  CHECK(folder.ksweep("report " + variant + "results.jsonl --out one.csv").status == 0);
}

TEST_CASE("a library that forgets to conjugate fails only the variants that ask it to") {
  const Folder folder;
  folder.write("z.yaml", small_complex());
  const auto result = folder.ksweep("tensile z.yaml " + backend_with("forgets-conjugate"));
  CHECK(result.status == 1);
  CHECK(graded(result, "PASS").size() == 96);
  CHECK(graded(result, "FAIL").size() == 32);
  for (const auto& name : graded(result, "FAIL")) CHECK_MESSAGE((name[2] == 't' && name[5] == 'c'), name);
  CHECK_CONTAINS(result.err, "wrong value when transA");
  const auto log = read_file(folder / first_folder / "test.log");
  CHECK_CONTAINS(log, "repeat: ");
  CHECK(log.find("(PASS)") == std::string::npos);
}

TEST_CASE("a variant passes only if every problem of every type does") {
  const Folder folder;
  const std::string sizes = "{BenchmarkFinalParameters: [ProblemSizes: [Exact: [3, 4, 5]]]}";
  folder.write(
      "mixed.yaml",
      fmt::format("BenchmarkProblems: [[{{DataType: s}}, {0}], [{{DataType: c}}, {0}], [{{DataType: d}}, {0}]]",
                  sizes));
  const auto result = folder.ksweep("tensile mixed.yaml --no-shrink " + backend_with("forgets-conjugate"));
  CHECK_CONTAINS(result.out, "96 passed, 32 failed, 0 unsupported (problems: 352 pass, 32 fail)");
}

TEST_CASE("a variant with a problem that did not run is UNSUPPORTED") {
  const Folder folder;
  // lda suits A as 3 by 5, but not as 5 by 3.
  folder.write("some.yaml",
               configuration_text("DataType: s", "Exact: [2, 2, 2], Exact: {sizes: [3, 4, 5], stridesA: [1, 3]}"));
  folder.write("none.yaml",
               configuration_text("DataType: s", "Exact: [2, 2, 2], Exact: {sizes: [3, 4, 5], stridesC: [1, 1]}"));
  const auto both = folder.ksweep("tensile some.yaml none.yaml");
  CHECK_CONTAINS(both.out, "256 variants: 64 passed, 0 failed, 192 unsupported");
  for (const auto& name : graded(both, "PASS")) CHECK(name.starts_with("some_n"));
  CHECK_CONTAINS(read_file(folder / "data/some_tt_cc_sb1_a1_b0/test.log"), "lda must be at least 5");
  CHECK(folder.ksweep("tensile none.yaml").status == 2);
}

TEST_CASE("a rerun replaces earlier results and nothing else") {
  const Folder folder;
  folder.write("z.yaml", small_complex());
  const auto in_folder = [&](const std::string& command) {
    return folder.shell(fmt::format("mkdir -p {0} && cd {0} && {1}", first_folder, command)).out;
  };
  in_folder("mkdir 1_BenchmarkProblems && touch notes 1_BenchmarkProblems/old");
  CHECK(folder.ksweep("tensile z.yaml").status == 0);
  CHECK(folder.ksweep("tensile z.yaml --seed 2").status == 0);
  CHECK(in_folder("find . -type f | LC_ALL=C sort") ==
        "./1_BenchmarkProblems/old\n./notes\n./results.jsonl\n./test.log\n./test.yaml\n");

  for (const std::string name : {"test.yaml", "test.log", "results.jsonl"}) {
    in_folder(fmt::format("mv {0} ours && echo mine > {0}", name));
    CHECK_CONTAINS(folder.ksweep("tensile z.yaml").err, name + " would be replaced, but ksweep did not write it");
    CHECK(in_folder(fmt::format("cat {0} && mv ours {0}", name)) == "mine\n");
  }

  folder.write(fmt::format("{}z.yaml", first_folder), small_complex());
  CHECK_CONTAINS(folder.ksweep(fmt::format("tensile {}z.yaml", first_folder)).err, "is an input");
  CHECK_CONTAINS(folder.ksweep(fmt::format("tensile z.yaml {}z.yaml", first_folder)).err, "the same names");
  const auto linked = folder.shell(
      "cd data && mv z_nn_nn_sb0_a2_b2 .. && ln -s ../z_nn_nn_sb0_a2_b2 && cd .. && ksweep tensile z.yaml");
  CHECK(linked.status == 2);
  CHECK_CONTAINS(linked.err, "data/z_nn_nn_sb0_a2_b2: it is a link");
}

TEST_CASE("a bad file is refused before anything runs") {
  const Folder folder;
  folder.write("z.yaml", small_complex());
  folder.write("bad.yaml", configuration_text("DataType: s, MirrorDimsA: [2]", "Exact: [1, 2, 3]"));
  const auto result = folder.ksweep("tensile z.yaml bad.yaml");
  CHECK(result.status == 2);
  CHECK_CONTAINS(result.err, "bad.yaml:3: MirrorDimsA is unsupported");
  CHECK(!exists(folder / "data"));
}

}  // namespace ksweep::test
