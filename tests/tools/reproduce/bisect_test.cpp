// The recipe of docs/reproducing.md, on a repository in which two commits cannot be tested.
#include <fmt/format.h>

#include "support/program.hpp"

namespace ksweep::test {
namespace {

std::string library_source(const std::string& last_index, const std::string& further = "") {
  return fmt::format(R"(double cblas_ddot(int n, const double* x, int incx, const double* y, int incy) {{
  double sum = 0;
  for (int i = 0; i < {}; ++i) sum += x[i * incx] * y[i * incy];
  return sum;
}}
{})",
                     last_index, further);
}

TEST_CASE("git bisect run finds the commit that broke a case, and skips those that do not build or load") {
  if (!can_run("git --version")) return;
  const auto page = read_file(source_path("docs/reproducing.md"));
  const size_t start = page.find("#!/bin/sh");
  REQUIRE(start != std::string::npos);
  const Folder folder;
  folder.write("bisect.sh", page.substr(start, page.find("```", start) - start));
  REQUIRE(folder
              .shell("mkdir library && cd library && git init -q && git config user.name test && git config user.email "
                     "test@example.org")
              .status == 0);
  folder.write("library/Makefile", "libmine.so: dot.c\n\tcc -shared -fPIC dot.c -o $@\nclean:\n\trm -f libmine.so\n");
  for (const auto& [subject, source] : std::vector<std::pair<std::string, std::string>>{
           {"first", library_source("n")},
           {"good", library_source("n", "int version = 2;")},
           {"does not load", library_source("n", "extern int missing; int* pointer = &missing;")},
           {"does not build", library_source("n", "nonsense")},
           {"still good", library_source("n", "int version = 3;")},
           {"drops the tail", library_source("n / 2 * 2")},
           {"last", library_source("n / 2 * 2", "int version = 4;")}}) {
    folder.write("library/dot.c", source);
    REQUIRE(folder.shell(fmt::format("cd library && git add -A && git commit -qm '{}'", subject)).status == 0);
  }
  const auto result = folder.shell(
      "cd library && git bisect start HEAD HEAD~6 && git bisect run sh ../bisect.sh --function ddot --N 3");
  CHECK_MESSAGE(result.status == 0, result.err);
  CHECK(folder.shell("cd library && git log -1 --format=%s refs/bisect/bad").out == "drops the tail\n");
  CHECK_CONTAINS(folder.shell("cd library && git bisect log").out, "# skip:");
  for (const int back : {2, 3}) {
    const auto checkout = fmt::format("cd library && git checkout -q refs/bisect/bad~{}", back);
    CHECK(folder.shell(checkout + " && sh ../bisect.sh --function ddot --N 3").status == 125);
  }
}

}  // namespace
}  // namespace ksweep::test
