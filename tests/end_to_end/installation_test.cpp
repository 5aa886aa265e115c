#include <fmt/format.h>

#include "end_to_end/installation.hpp"

namespace ksweep::test {
namespace {

std::vector<std::string> completions_of(const std::string& line) {
  const size_t last = line.rfind(' ');
  const auto before = line.substr(0, last);
  return lines_of(Folder()
                      .shell(fmt::format("COMP_LINE='{}' ksweep complete ksweep '{}' '{}'", line, line.substr(last + 1),
                                         before.substr(before.rfind(' ') + 1)))
                      .out);
}

}  // namespace

TEST_CASE("an installation that was moved runs ktest, and the commands of the page on plugins") {
  const Folder folder;
  install_in(folder);
  CHECK(folder.shell("moved/bin/ksweep run ktest").status == 0);
  CHECK(follow_page(folder, "docs/plugins.md") == 4);
  CHECK_CONTAINS(read_file(folder / "first-plugins/report.html"), "Eigen");
  CHECK_CONTAINS(read_file(folder / "first-plugins/build/CMakeCache.txt"), "/moved/lib/cmake/ksweep");
  for (const auto* file : {"lib/ksweep/pim_model.so", "share/man/man1/ksweep.1", "share/doc/ksweep/copyright",
                           "share/bash-completion/completions/ksweep", "share/ksweep/configs/baselines/openblas.toml"})
    CHECK_MESSAGE(exists(folder / "moved" / file), file);
  CHECK(!exists(folder / "moved/lib/ksweep/planted.so"));
}

TEST_CASE("the man page has every flag of every command") {
  const Folder folder;
  const auto missing = folder.shell(R"(
    ksweep manual | sed 's/\\-/-/g; s/\\&//g' >page
    for command in $(ksweep --help | sed -n 's/^  \([a-z-]*\) .*/\1/p'); do
      sed -n "/^.SS \"ksweep $command[ \"]/,/^.S[SH] /p" page >section
      grep -qE '^.(TP|nf)' section || echo "$command"
      for flag in $(ksweep "$command" --help | grep -oE '^  (-., )?--[^ ]+' | grep -oE -- '--[a-zA-Z_-]+'); do
        [ "$flag" = --help ] && continue
        grep -q -e "$flag" section && echo "$flag" >>found || echo "$command $flag"
      done
    done)");
  CHECK(missing.out == "");
  CHECK(lines_of(read_file(folder / "found")).size() > 80);
}

TEST_CASE("completion knows commands, flags, backends, suites, functions and options") {
  using Lines = std::vector<std::string>;
  CHECK(completions_of("ksweep comp") == Lines{"compare"});
  CHECK(completions_of("ksweep sweep --bud") == Lines{"--budget"});
  CHECK(completions_of("ksweep rocsolver-bench --mem") == Lines{"--mem_query"});
  CHECK(completions_of("ksweep run -b cp") == Lines{"cpu_blas"});
  CHECK(completions_of("ksweep check-plugin pi") == Lines{"pim_model"});
  CHECK(completions_of("ksweep run kt") == Lines{"ktest"});
  CHECK(completions_of("ksweep sweep --baseline open") == Lines{"openblas"});
  CHECK(completions_of("ksweep run --function zher2") == Lines{"zher2", "zher2k"});
  CHECK(completions_of("ksweep run --function sgemv --tra") == Lines{"--transA"});
  CHECK(completions_of("ksweep run --function sgemv --order ") == Lines{"column", "row"});
  CHECK(completions_of("ksweep run --out ").empty());
}

}  // namespace ksweep::test
