#include "framework/worker/unruly.hpp"
#include "support/sanitizer.hpp"

namespace ksweep::test {
namespace {

// Builds libpart.so in the folder.
bool builds_part(const Folder& folder, const std::string& flags) {
  return has_plain_heap() &&
         can_run(fmt::format("gcc -g -shared -fPIC {} {} -o {}", flags,
                             source_path("tests/framework/worker/part.c").string(), (folder / "libpart.so").string()));
}

}  // namespace

TEST_CASE("UBSan's report fails each case that reaches its place") {
  const Folder folder;
  if (!builds_part(folder, "-DOVERFLOWS -fsanitize=undefined")) return;
  const auto run = folder.results(six_cases() + " --incx 1,2" + unruly("open,env.LD_LIBRARY_PATH=."));
  CHECK(run.totals() == Counts{{"pass", 10}, {"crash", 2}});
  CHECK_CONTAINS(run.of_type("finding").at(0)["reason"], "UndefinedBehaviorSanitizer: signed integer overflow");
  CHECK_CONTAINS(run.of_type("finding").at(0)["printed"], "part.c:");

  const auto opened = folder.ksweep(six_cases() + unruly("open-at-once,env.LD_LIBRARY_PATH=."));
  CHECK(opened.status == 2);
  CHECK_CONTAINS(opened.err, "reported while it opened: UndefinedBehaviorSanitizer");
}

TEST_CASE("ASan's report fails its case and keeps its head, whether or not the process goes on") {
  const Folder folder;
  if (!builds_part(folder, "-DOVERREADS -fsanitize=address -fsanitize-recover=address")) return;
  for (const char* halts : {"1", "0"}) {
    const auto run =
        folder.results(six_cases() + unruly("open,env.LD_LIBRARY_PATH=.") +
                       ",env.LD_PRELOAD=$(gcc -print-file-name=libasan.so),env.ASAN_OPTIONS=halt_on_error=" + halts);
    CHECK(run.totals() == Counts{{"pass", 5}, {"crash", 1}});
    const auto third = run.of_type("case").at(2);
    CHECK(third["reason"] == "AddressSanitizer: heap-buffer-overflow");
    CHECK_CONTAINS(lines_of(third["printed"]).at(0), "ERROR: AddressSanitizer");
    CHECK_CONTAINS(third["printed"], "part.c:");
  }
}

}  // namespace ksweep::test
