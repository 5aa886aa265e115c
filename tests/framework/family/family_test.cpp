#include <fmt/format.h>

#include "base/text.hpp"
#include "support/program.hpp"

namespace ksweep::test {
namespace {

std::string test_library(const std::string& name) { return build_path("tests/" + name + ".so").string(); }
std::string operators(const std::string& mode) { return fmt::format("-b {}:mode={}", test_library("operators"), mode); }
std::string with_softmax(const std::string& mode) { return operators(mode) + " --family " + test_library("softmax"); }

Record only_finding(const Folder& folder, const std::string& arguments) {
  const auto result = folder.results("sweep --jobs 1 " + arguments);
  CHECK(result.status == 1);
  const auto findings = result.of_type("finding");
  REQUIRE_MESSAGE(findings.size() == 1, result.out);
  CHECK(folder.ksweep(shell_line(findings[0].replay)).status == 1);
  return findings[0];
}

}  // namespace

TEST_CASE("honest loops in single precision pass the default bound, with any data and in any order") {
  for (const auto* variant : {"", "backwards"}) {
    const auto result = Folder().results(fmt::format("sweep {} --seed {}", with_softmax(variant), 1 + strlen(variant)));
    CHECK_MESSAGE(result.status == 0, result.out, result.err);
    CHECK(result.totals()["pass"] > 10000);
    CHECK(result.totals()["unchecked"] < 100);  // an Inf that leaves no output defined
  }
}

TEST_CASE("each fault of a softmax gives one finding, with its smallest case") {
  const Folder folder;
  const auto finding = [&](const char* mode) {
    return only_finding(folder, with_softmax(mode) + " --function softmax");
  };
  CHECK(finding("tail")["cause"] == "wrong value when columns >= 9 and columns % 8 = 1");
  CHECK_CONTAINS(finding("nomax")["case"], "--data extreme-");
  CHECK(finding("off")["case"] == "--function softmax --rows 1 --columns 1");
  CHECK_CONTAINS(finding("noop")["reason"], "got NaN, expected 1; the NaN came from what y held before the call");
  CHECK_CONTAINS(finding("overrun")["reason"], "past the end of y");
}

TEST_CASE("a backend that writes nothing passes no case, even where NaN is expected") {
  const auto result = Folder().results(
      "run --function softmax --rows 1 --columns 2 --data extreme-nonfinite --draw 0:30 " + with_softmax("noop"));
  CHECK(result.totals() == std::map<std::string, size_t>{{"fail", 31}});
}

TEST_CASE("a kernel that drops a NaN has a trait, which --strict fails") {
  const auto command =
      "run --function softmax --rows 1 --columns 2 --data extreme-nonfinite --draw 0:30 " + with_softmax("clamps");
  const auto lenient = Folder().ksweep(command);
  CHECK(lenient.status == 0);
  CHECK_CONTAINS(lenient.out, "a NaN among the inputs does not reach");
  CHECK(Folder().ksweep(command + " --strict").status == 1);
}

TEST_CASE("a family's strides, bounds and checks each catch their fault") {
  const Folder folder;
  const auto padded = folder.results("run --function row_sums --M 2 --N 3 --ldx 3,4 --jobs 1 " + operators("packed"));
  CHECK(padded.of_type("case")[0]["status"] == "pass");
  CHECK_CONTAINS(padded.of_type("case")[1]["reason"], "the NaN came from the padding of x, at x(0,3)");
  CHECK(folder.results("run --function row_sums --M 8 --N 3,30,300 " + operators("tf32")).totals()["fail"] == 3);
  CHECK_CONTAINS(folder.ksweep("run --function swap_axes --step -2 " + operators("ulp")).out, "y(2,0,1): got");
  CHECK(only_finding(folder, "--function argsort " + operators("tail"))["reason"] == "y does not sort x");
}

TEST_CASE("a case that breaks a family's rule is invalid, and names the rule") {
  const auto reason = [](const std::string& subject) {
    const auto record = Folder().results("run " + with_softmax("") + " --function " + subject).of_type("case").at(0);
    CHECK(record["status"] == "invalid");
    return record["reason"];
  };
  CHECK(reason("softmax --rows 0") == "rows must be in 1:");
  CHECK(reason("row_sums --order column --M 7 --ldx 6") == "ldx must be at least 7");
  CHECK(reason("row_sums --incy 0") == "the elements of y must not overlap");
  CHECK(reason("swap_axes --a 1000") == "a * b * c <= 1000 must hold");
  CHECK_CONTAINS(reason("swap_axes --a 4000000000 --b 4000000000"), "it overflows");
}

TEST_CASE("a family's functions are timed, compared and kept in baselines") {
  const Folder folder;
  const auto compared = folder.results(fmt::format("run {} {} --function row_sums --N 100 --time --time-limit 0.001",
                                                   operators(""), operators("backwards")));
  CHECK_MESSAGE(compared.status == 0, compared.out);
  CHECK_CONTAINS(compared.out, "agree");
  CHECK(compared.of_type("case").at(1)["seconds"] != "");
  const auto sweep = [&](const char* mode, const char* flag) {
    return folder.ksweep(fmt::format("sweep --function softmax {} {} known.toml", with_softmax(mode), flag)).status;
  };
  sweep("tail", "--write-baseline");
  CHECK(sweep("tail", "--baseline") == 0);
  CHECK(sweep("off", "--baseline") == 1);
}

TEST_CASE("a family is found in the plugin path, and in a worker that is started afresh") {
  const Folder folder;
  const auto path = "mkdir -p path && cp " + test_library("softmax") + " path && KSWEEP_PLUGIN_PATH=path ksweep ";
  CHECK_CONTAINS(folder.shell(path + "run --function softmax " + operators(",env.MALLOC_ARENA_MAX=1")).out,
                 "OK: 1 pass");
  CHECK(folder.shell(path + "cases --function softmax --rows 2").out == "--function softmax --rows 2\n");
  CHECK_CONTAINS(folder.shell(path + "list").out, "a family that defines softmax");
  const auto without =
      folder.shell(build_path("tests/ksweep_core").string() + " run --function softmax " + operators(""));
  CHECK(without.status == 2);
  CHECK_CONTAINS(without.out, "--family");
  CHECK_CONTAINS(folder.ksweep("run --function sgemm -b " + test_library("softmax")).err, "is a family and no backend");
}

TEST_CASE("with no families and no tools built in, ksweep still sweeps softmax") {
  const auto core = [](const std::string& arguments) {
    return Folder().shell(build_path("tests/ksweep_core").string() + " " + arguments);
  };
  CHECK(core("sweep --function softmax " + with_softmax("")).status == 0);
  CHECK_CONTAINS(core("sweep --function softmax " + with_softmax("tail")).out, "columns % 8 = 1");
  CHECK_CONTAINS(core("cases --function sgemm").err, "unknown function");
  CHECK_CONTAINS(core("tensile").err, "unknown command");
}

TEST_CASE("a loaded family takes precedence over a function that is built in") {
  const auto listed =
      Folder().shell("FAMILY=sgemm ksweep cases --function sgemm --rows 5 --family " + test_library("awkward_family"));
  CHECK(listed.out == "--function sgemm --rows 5\n");
}

TEST_CASE("a family that goes wrong is named, and the backend is not blamed") {
  const std::map<std::string, std::string> messages{
      {"dies", "it died while loading (SIGABRT)"},
      {"version", "the family has ABI version 99."},
      {"both-judges", "softmax must have either a `reference` or a `check`"},
      {"no-output", "the function 'softmax': it has no output"},
      {"typo", "unknown name 'colums'"},
      {"strides", "the operand 'x': it needs as many strides as extents"},
      {"type", "element type 77"},
      {"role", "the option 'rows': this ksweep knows no role 77"},
      {"default", "its default is not among those that it accepts"},
      {"reserved", "two options are named 'draw'"},
      {"crash", "failed on --function softmax: the worker ended with SIGABRT in the family's code"},
      {"error", "its `reference` failed: no table for this size"},
      {"lazy", "its `reference` did not write y(0,0)"}};
  for (const auto& [fault, message] : messages) {
    const auto result = Folder().shell(fmt::format("FAMILY={} ksweep run --function softmax {} --family {}", fault,
                                                   operators(""), test_library("awkward_family")));
    CHECK(result.status == 2);
    CHECK_CONTAINS(result.err, "awkward_family.so");
    CHECK_CONTAINS(result.err, message);
  }
}

}  // namespace ksweep::test
