#include <fmt/format.h>

#include "base/text.hpp"
#include "support/program.hpp"

namespace ksweep::test {
namespace {

Result run_cases_of(const std::string& stem, const std::string& ctest_arguments = "") {
  const Folder folder;
  folder.write("CTestTestfile.cmake", fmt::format("include([[{}]])\nadd_cases(sample [[{}]] {})\n",
                                                  source_path("tests/list_cases.cmake").string(),
                                                  build_path("tests/sample_cases").string(), stem));
  return folder.shell(shell_quote(source_path("scripts/run-tests.sh").string()) + " . " + ctest_arguments);
}

TEST_CASE("a skipped case is not counted as passed, and hides neither passes nor failures") {
  const auto all = run_cases_of("sample_cases");
  CHECK(all.status != 0);
  CHECK(lines_of(all.out).back() == "2 passed, 1 skipped, 1 failed");
  CHECK_CONTAINS(all.out, "sample: is skipped (Skipped)");
  CHECK_CONTAINS(all.out, "sample: skips a part and fails (Failed)");

  const auto without_failure = run_cases_of("sample_cases", "--exclude-regex fails");
  CHECK(without_failure.status == 0);
  CHECK(without_failure.out.ends_with("SKIPPED: `false` fails\n2 passed, 1 skipped, 0 failed\n"));
  CHECK(without_failure.out.find("100%") == std::string::npos);
}

TEST_CASE("a file without cases fails") {
  const auto result = run_cases_of("no_such_file");
  CHECK(result.status != 0);
  CHECK(lines_of(result.out).back() == "0 passed, 0 skipped, 1 failed");
}

}  // namespace
}  // namespace ksweep::test
