// The checks that need no mathematics.
#include <fmt/format.h>

#include "support/program.hpp"

namespace ksweep::test {
namespace {

Result run_unjudged(const std::string& fault, const std::string& options) {
  return Folder().results(fmt::format("run --no-shrink --function twice --data real -b {}:env.FAULT={} {}",
                                      build_path("tests/unjudged.so").string(), fault, options));
}

}  // namespace

TEST_CASE("a function with no reference is unchecked, and its tier says so") {
  CHECK(run_unjudged("none", "--rows 0:3 --ld 3,5 --path usual,other").totals() == StatusCounts{{"unchecked", 16}});
  const Folder folder;
  CHECK_CONTAINS(folder.ksweep("list --json " + build_path("tests/unjudged.so").string()).out, R"("tier": "contract")");
  CHECK_CONTAINS(folder.ksweep("list --json cpu_blas dgetrf").out, R"("tier": "checked")");
}

TEST_CASE("each part of the contract fails on a planted fault, also for a family from outside") {
  struct Planted {
    const char* fault;
    const char* options;
    const char* reason;
  };
  for (const auto& [fault, options, reason] : std::vector<Planted>{
           {"padding", "--ld 4", "without --ld"},
           {"condition", "--path other", "without --path"},
           {"stale", "", "but 0 when the workspace holds large numbers"},
           {"unwritten", "", "y(0,0) was not written"},
           {"input", "", "the input x(0,0) was changed"},
           {"overrun", "--guard none", "past the end of workspace"},
       }) {
    const Record record = run_unjudged(fault, options).of_type("case").at(0);
    CHECK_MESSAGE(record["status"] == "fail", fault);
    CHECK_CONTAINS(record["reason"], reason);
  }
}

TEST_CASE("other rounding, and signs that follow from it, are no fault") {
  for (const char* fault : {"rounding", "signs"})
    CHECK(run_unjudged(fault, "--rows 1,4 --path other --draw 0:99").totals() == StatusCounts{{"unchecked", 200}});
}

}  // namespace ksweep::test
