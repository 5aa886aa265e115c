#include "framework/worker/unruly.hpp"
#include "ksweep/plugin.h"

namespace ksweep::test {
namespace {

Result count_with(const std::string& settings, const std::string& functions = "count") {
  return Folder().results(fmt::format("run --function {} --no-shrink -b {}:{}", functions,
                                      build_path("tests/own_outputs.so").string(), settings));
}

}  // namespace

TEST_CASE("an output of a plugin's own function must be written whole") {
  // Half of a complex element is enough.
  const std::vector<std::pair<int, int>> last_elements{
      {KSWEEP_TYPE_F32, 4}, {KSWEEP_TYPE_C32, 4}, {KSWEEP_TYPE_BF16, 2}, {KSWEEP_TYPE_I8, 1}, {KSWEEP_TYPE_I32, 4}};
  for (const auto& [type, bytes] : last_elements) {
    CHECK(count_with(fmt::format("type={}", type)).totals() == Counts{{"unchecked", 1}});
    const auto partly = count_with(fmt::format("type={},leaves={}", type, bytes));
    CHECK(partly.status == 1);
    CHECK_CONTAINS(partly.out, "y(4999) was not written");
    CHECK_CONTAINS(count_with(fmt::format("type={},leaves=99999", type)).out, "5,000 of 5,000 elements");
  }
  CHECK(count_with("adds=1").totals() == Counts{{"fail", 1}});
}

TEST_CASE("a newer plugin's element type or option kind is unsupported") {
  const auto typed = count_with("type=77");
  CHECK(typed.totals() == Counts{{"unsupported", 1}});
  CHECK_CONTAINS(typed.of_type("case").at(0)["reason"], "y has the element type 77");
  const auto kinded = count_with("kind=77", "count,plain_count");
  CHECK(kinded.totals() == Counts{{"unsupported", 1}, {"unchecked", 1}});
  CHECK_CONTAINS(kinded.of_type("case").at(0)["reason"] + kinded.of_type("case").at(1)["reason"],
                 "step is of the kind 77");
}

TEST_CASE("a plugin may accept only sizes beyond those that a sweep walks") {
  const Folder folder;
  for (const char* accepted : {"70000:", "70000:2147483647"}) {
    const auto run =
        folder.results(std::string("sweep --jobs 1 --budget 0.05") + unruly("nothing,accepts=") + accepted);
    CHECK_MESSAGE(run.status == 0, run.err);
    CHECK(run.totals()["pass"] > 0);
    CHECK(run.totals()["unsupported"] == 0);
  }
}

TEST_CASE("what a plugin prints as it fails to open is shown") {
  const Folder folder;
  for (const std::string command : {"run --function ddot", "check-plugin"})
    CHECK_CONTAINS(folder.ksweep(command + unruly("complain")).err,
                   "no device, after printing: the licence has expired");
}

TEST_CASE("check-plugin gives the loader its variables") {
  const auto check = "check-plugin" + unruly("nothing", "dependent");
  CHECK_CONTAINS(Folder().ksweep(check).err, "libpart.so");
  CHECK(Folder().ksweep(check + ",env.LD_LIBRARY_PATH=" + build_path("tests").string()).status == 0);
}

TEST_CASE("check-plugin tries what a plugin composes, and names its fallback") {
  const auto checked = Folder().ksweep("check-plugin" + unruly("compose"));
  CHECK(checked.status == 0);
  CHECK_CONTAINS(checked.out, "of those cases out of other calls");
  CHECK_CONTAINS(checked.out, "it computes with loops, since the device is busy");
  CHECK_CONTAINS(Folder().ksweep("check-plugin" + unruly("compose-with-no-call")).out,
                 "ksweep.composition/1 lacks a call");
}

}  // namespace ksweep::test
