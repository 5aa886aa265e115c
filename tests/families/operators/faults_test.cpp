#include <fmt/format.h>

#include <array>

#include "support/program.hpp"

namespace ksweep::test {
namespace {

std::string planted(const std::string& mode) {
  return fmt::format(" --jobs 1 -b {}:mode={}", build_path("tests/planted_operators.so").string(), mode);
}

std::string in_every_precision(const std::string& name) {
  return fmt::format(" --function {0},{0}_f16,{0}_bf16", name);
}

TEST_CASE("sound variants of each operator pass") {
  const Folder folder;
  for (const char* variant : {"online+fast+stores+flushes", "backwards+stores+normalises-first"}) {
    const auto swept = folder.ksweep("sweep --function operators --max-size 130 --shard 1/8" + planted(variant));
    CHECK_MESSAGE(swept.status == 0, swept.out);
    const auto long_rows = folder.results(
        "run --function operators --rows 1 --columns 9000 --queries 1 --keys 9000 --head_size 2 --data "
        "real,exact,extreme-huge,extreme-unbalanced,extreme-ties,extreme-subnormal" +
        planted(variant));
    CHECK_MESSAGE(long_rows.totals()["pass"] == 72, long_rows.out);
  }
}

TEST_CASE("each fault fails in every precision, on a case that sound loops pass") {
  struct Planted {
    std::string mode, function, options;
  };
  const std::vector<Planted> faults{
      {"no-max", "softmax", "--data extreme-huge"},
      {"no-max", "attention", "--data extreme-huge"},
      {"max-from-0", "softmax", "--data extreme-unbalanced"},
      {"max-from-0", "attention", "--data extreme-unbalanced"},
      {"max-of-one-block", "softmax", "--columns 1025 --data extreme-huge"},
      {"no-rescaling", "softmax", ""},
      {"pads-with-0", "softmax", "--columns 511 --data extreme-unbalanced"},
      {"pads-with-0", "layer_norm", "--columns 511 --data extreme-unbalanced"},
      {"pads-with-0", "attention", "--keys 127 --data extreme-unbalanced"},
      {"drops-tail", "softmax", "--columns 4097"},
      {"one-block", "layer_norm", "--columns 1025"},
      {"one-block", "attention", "--queries 2 --keys 1025"},
      {"narrow-sums", "softmax", "--columns 4097"},
      {"narrow-sums", "layer_norm", "--columns 4097"},
      {"narrow-sums", "rms_norm", "--columns 4097"},
      {"narrow-sums", "attention", "--queries 2 --keys 257 --data extreme-ties"},
      {"one-pass", "layer_norm", "--columns 100 --data extreme-unbalanced"},
      {"n-1", "layer_norm", "--columns 8"},
      {"no-eps", "rms_norm", "--data extreme-tiny"},
      {"fixed-eps", "layer_norm", "--eps 1e-6 --data extreme-tiny"},
      {"eps-outside", "layer_norm", "--data extreme-tiny"},
      {"packed", "rms_norm", "--pad_x 1"},
      {"packed", "attention", "--kv_heads 2 --layout tokens"},
      {"sees-one-more", "attention", "--causal true --head_size 128"},
      {"sees-one-less", "attention", "--causal true --keys 80 --diagonal end"},
      {"one-diagonal", "attention", "--causal true --keys 65 --diagonal end"},
      {"interleaves-heads", "attention", "--kv_heads 2 --group 2"},
      {"fixed-scale", "attention", "--scale 0.3"},
      {"no-scale", "attention", "--usual_scale true"},
      {"skips-last-row", "softmax", "--rows 1 --columns 2 --data extreme-nonfinite"},
      {"skips-last-row", "attention", ""},
      {"zeros", "softmax", "--columns 70000 --rows 1"},
      {"zeros", "rms_norm", ""},
      {"zeros", "attention", "--queries 1 --keys 70000 --head_size 1"},
  };
  const Folder folder;
  std::string all;
  for (const auto& [mode, function, options] : faults) {
    const auto subject = in_every_precision(function) + " " + options;
    const auto result = folder.results("run --no-shrink" + subject + planted(mode));
    const auto context = mode + subject + result.err;
    CHECK_MESSAGE(result.totals()["fail"] == 3, context);
    all += subject + "\n";
  }
  folder.write("all.txt", all);
  CHECK(folder.results("run all.txt" + planted("none")).totals() == StatusCounts{{"pass", 3 * faults.size()}});
}

TEST_CASE("a sweep gives one finding for each fault, and says what the row held") {
  const std::vector<std::array<std::string, 4>> faults{
      {"no-max", "softmax_f16", "data is extreme-huge or extreme-unbalanced", "that row has logits of 1"},
      {"one-pass", "layer_norm", "data is extreme-unbalanced", "that row has the mean"},
      {"n-1", "rms_norm_bf16", "columns >= 2", "that row's root mean square is"},
      {"sees-one-more", "attention --diagonal start --max-size 5", "causal is true and keys >= 2", "sees 1 of 2 keys"},
  };
  for (const auto& [mode, subject, rule, detail] : faults) {
    const auto result = Folder().results("sweep --shard 1/4 --function " + subject + planted(mode));
    const auto findings = result.of_type("finding");
    REQUIRE_MESSAGE(findings.size() == 1, result.out);
    CHECK_CONTAINS(findings[0]["summary"], rule);
    CHECK_CONTAINS(findings[0]["reason"], detail);
  }
}

TEST_CASE("a case that zeros would pass is unchecked") {
  const std::string command = "run --function softmax_f16 --rows 1 --columns 20000 --data extreme-ties";
  CHECK(Folder().results(command + planted("zeros")).totals()["unchecked"] == 1);
  CHECK(Folder().results(command + planted("none")).totals()["pass"] == 1);
}

TEST_CASE("NaN from a mask is a trait of softmax") {
  const auto command = "run --function softmax --data extreme-nonfinite" + planted("online");
  const auto result = Folder().ksweep(command);
  CHECK(result.status == 0);
  CHECK_CONTAINS(result.out, "a logit of -Inf can make its whole row NaN");
  CHECK(Folder().ksweep(command + " --strict --no-shrink").status == 1);
}

TEST_CASE("strides vary only for a backend that lists them, and illegal options are named") {
  const auto outcome = [](const std::string& subject) {
    const auto record = Folder().results("run --function " + subject + planted("plain")).of_type("case").at(0);
    return record["status"] + ": " + record["reason"];
  };
  CHECK(outcome("softmax --pad_x 1") == "unsupported: the backend has no --pad_x");
  CHECK(outcome("attention --layout tokens") == "unsupported: the backend has no --layout");
  CHECK(outcome("softmax --columns 0") == "invalid: columns must be at least 1");
  CHECK(outcome("rms_norm --eps 0") == "invalid: eps must be positive");
  CHECK_CONTAINS(outcome("attention --causal true --diagonal end --keys 2"), "keys must be at least queries");
  CHECK_CONTAINS(outcome("attention --batch 9000000000000000000 --keys 9000000000000000000"), "skipped");
}

}  // namespace
}  // namespace ksweep::test
