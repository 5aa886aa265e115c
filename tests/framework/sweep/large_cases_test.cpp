#include <doctest/doctest.h>

#include <algorithm>

#include "backend/offered_functions.hpp"
#include "results/condition.hpp"
#include "support/program.hpp"
#include "sweep/function_sweep.hpp"

namespace ksweep::test {
namespace {

class SweptCases {
 public:
  explicit SweptCases(const FunctionInfo& info, const SweepSettings& settings = {})
      : offering_({info}), function_(&*offering_.entry_of(*offering_.names().find(info.name)[0]).function) {
    const FunctionSweep sweep(*function_, {}, settings);
    Case subject;
    for (uint64_t i = 0; i < sweep.size(); ++i) {
      sweep.write_case(i, subject);
      points.push_back(Point::of(*function_, subject).value());
    }
  }

  bool has(std::initializer_list<const char*> conditions) const {
    Rule rule;
    for (const char* text : conditions) rule.push_back(Condition::parse(function_->space, text));
    return std::ranges::any_of(points, [&](const Point& point) { return holds(rule, point); });
  }

  std::vector<Point> points;

 private:
  OfferedFunctions offering_;
  const Function* function_;
};

}  // namespace

TEST_CASE("a sweep has long, thin and big shapes, and large strides, in little memory") {
  const SweptCases gemm({.name = "zgemm"});
  CHECK(gemm.has({"M > 1048576", "N * K <= 9"}));
  CHECK(gemm.has({"N > 1048576", "M * K <= 9"}));
  CHECK(gemm.has({"K > 1048576", "M * N <= 9"}));
  CHECK(gemm.has({"M > 1024", "N > 1024", "K > 1024"}));
  CHECK(gemm.has({"padding(ldb) > 65000"}));
  CHECK(padded_elements(std::ranges::max(gemm.points, {}, padded_elements)) < 5e6);
  const SweptCases gemv({.name = "sgemv"});
  CHECK(gemv.has({"incx > 65536"}));
  CHECK(gemv.has({"incy < -2000"}));
  CHECK(SweptCases({.name = "dtrsv"}).has({"N > 1024"}));
}

TEST_CASE("solvers go past their crossovers, even if their sizes bound each other") {
  const SweptCases orgqr({.name = "dorgqr"});
  CHECK(orgqr.has({"M > 256", "N > 256", "K > 256"}));
  CHECK(orgqr.has({"M > 16384"}));
  CHECK(SweptCases({.name = "zpotrf"}).has({"N > 512"}));
}

TEST_CASE("large cases stay within --max-size and within what the backend accepts") {
  const SweptCases bounded({.name = "sgemv"}, {.max_size = 5000});
  CHECK(bounded.has({"M > 4000"}));
  for (const char* beyond : {"M > 5000", "N > 5000", "incx > 5000", "incy < -5000", "padding(lda) > 5000"})
    CHECK_FALSE(bounded.has({beyond}));
  const SweptCases picky({.name = "saxpy", .options = {{"N", KSWEEP_OPTION_STANDARD, "8:300000:8", "", "", "", ""}}});
  CHECK(picky.has({"N = 262144"}));
  CHECK_FALSE(picky.has({"N > 300000"}));
  CHECK_FALSE(picky.has({"N % 8 != 0"}));
}

TEST_CASE("the suite named large has huge cases of every function") {
  const auto cases = Folder().ksweep("cases large --function dgemv").out;
  CHECK_CONTAINS(cases, "--M 41943");
  CHECK_CONTAINS(cases, "--lda 5368709");
  CHECK_CONTAINS(cases, "--batch 1310");
}

TEST_CASE("faults that need a long vector or a large increment are found, with their thresholds") {
  const auto library = build_path("tests/short_sighted.so").string();
  const auto findings =
      Folder().results("sweep -j 1 --function sscal -b cpu_blas:library=" + library).of_type("finding");
  std::string causes;
  for (const auto& finding : findings) causes += finding["cause"] + "\n";
  CHECK_CONTAINS(causes, "when N >= 100001");
  CHECK_CONTAINS(causes, "incx >= 32768");
}

}  // namespace ksweep::test
