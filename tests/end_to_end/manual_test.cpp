#include <fmt/format.h>

#include <cstdlib>
#include <set>

#include "end_to_end/installation.hpp"

namespace ksweep::test {
namespace {

// The pages take a reader to have this program, and a library for which netlib's stands.
constexpr const char* readers_program = R"(
#include <cblas.h>
static double a[96 * 96], c[96 * 96];
int main(void) {
  for (int i = 0; i < 7; ++i)
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, 96, 96, 96, 1, a, 96, a, 96, 0, c, 96);
}
)";

std::set<std::string> manual_pages() {
  std::set<std::string> pages{"README.md"};
  for (const auto& entry : std::filesystem::directory_iterator(source_path("docs"))) {
    if (entry.path().extension() == ".md") pages.insert("docs/" + entry.path().filename().string());
  }
  // These have tests of their own.
  pages.erase("docs/plugins.md");
  pages.erase("docs/families.md");
  return pages;
}

}  // namespace

// KSWEEP_PAGE=docs/running.md picks one page.
TEST_CASE("the commands of the manual run as pasted, from an installation") {
  const auto netlib = system_library("blas/libblas.so.3");
  if (!netlib || !has_version("cpu_blas", "OpenBLAS 0.3.21") || !has_backend("opencl_blas")) return;
  const Folder installation;
  install_in(installation);
  installation.write("app.c", readers_program);
  REQUIRE(installation.shell("cp " + *netlib + " libmine.so && cc app.c -o app -lblas").status == 0);
  const char* chosen = std::getenv("KSWEEP_PAGE");
  size_t commands = 0;
  for (const auto& page : chosen != nullptr ? std::set<std::string>{chosen} : manual_pages()) {
    const Folder folder;
    folder.shell(fmt::format("ln -s {0}moved . && cp {0}app {0}libmine.so .", (installation / "").string()));
    const PageRun run = run_page(folder, read_file(installation / "moved/share/doc/ksweep" / page));
    CHECK_MESSAGE(run.complaints.empty(), page, ":\n", run.complaints);
    commands += run.commands;
  }
  CHECK((chosen != nullptr || commands > 50));
}

TEST_CASE("a page's command that fails, or gives another verdict or finding, is a complaint") {
  const auto complaints_of = [](const std::string& text) { return run_page(Folder(), text).complaints; };
  CHECK(complaints_of("<!-- file: a.txt -->\n```\n--function sdot --N 2\n```\n```console\n$ ksweep run \\\n a.txt\n"
                      "OK: 1 pass\n```\n<!-- needs: a GPU -->\n```sh\nfalse\n```\n") == "");
  CHECK_CONTAINS(complaints_of("```sh\nksweep run absent.toml\n```\n"), "has the exit status 2");
  CHECK_CONTAINS(complaints_of("```console\n$ ksweep run --function sdot\nFAILED: 1 fail\n```\n"), "exit status 0");
  CHECK_CONTAINS(complaints_of("```console\n$ ksweep run --function sdot\n  sdot: crash when N > 1; 2 cases\n```\n"),
                 "does not print 'sdot: crash when N > 1'");
}

}  // namespace ksweep::test
