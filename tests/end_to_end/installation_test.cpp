#include <fmt/format.h>

#include <algorithm>

#include "end_to_end/installation.hpp"

namespace ksweep::test {
namespace {

// As bash asks, for which a word also ends at a colon or an equals sign.
std::vector<std::string> completions_of(const std::string& line) {
  return lines_of(Folder()
                      .shell(fmt::format("COMP_LINE='{}' ksweep complete ksweep '{}' before", line,
                                         line.substr(line.find_last_of(" :=") + 1)))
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

TEST_CASE("the headers for plugins give no warnings") {
  const auto result = Folder().shell(fmt::format(
      "echo '#include <ksweep/plugin.hpp>' | c++ -std=c++20 -Wall -Wextra -Werror -fsyntax-only -I{} -x c++ -",
      build_path("include").string()));
  CHECK_MESSAGE(result.status == 0, result.err);
}

TEST_CASE("the man page has every flag of every command") {
  const Folder folder;
  const auto missing = folder.shell(R"(
    ksweep manual | sed 's/\\-/-/g; s/\\&//g' >page
    for command in $(ksweep --help | sed -n '/^Examples/q; s/^  \([a-z-]*\) .*/\1/p'); do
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
  CHECK(completions_of("ksweep run --function=sdot,zher2") == Lines{"sdot,zher2", "sdot,zher2k"});
  CHECK(completions_of("ksweep run --function sgemv --order=r") == Lines{"row"});
}

TEST_CASE("completion knows the settings, functions and options of the backend on the line") {
  using Lines = std::vector<std::string>;
  const auto settings = completions_of("ksweep run -b cpu_blas:");
  CHECK(std::ranges::count(settings, "library=") == 1);
  CHECK(std::ranges::count(settings, "ktest") == 0);
  CHECK(completions_of("ksweep run -b cpu_blas:label=a,libr") == Lines{"a,library="});
  CHECK(completions_of("ksweep run -b cpu_blas:library=").empty());
  const auto choosy = build_path("tests/choosy.so").string();
  CHECK(completions_of("ksweep sweep -b " + choosy + " --function ") == Lines{"blas", "copy", "dcopy", "scopy"});
  CHECK(completions_of("ksweep list " + choosy + " s") == Lines{"scopy"});
  CHECK(completions_of("ksweep run -b pim_model --function pim_gemv --tile_s") == Lines{"--tile_shape"});
  CHECK(completions_of("ksweep run -b absent --function s").empty());
}

TEST_CASE("each command's help has groups and an example, and fits the window") {
  const Folder folder;
  const auto commands =
      lines_of(folder.shell(R"(ksweep --help | sed -n '/^Examples/q; s/^  \([a-z-]*\) .*/\1/p')").out);
  CHECK(commands.size() > 10);
  for (const auto& command : commands) {
    const auto help = folder.shell("COLUMNS=60 ksweep help " + command).out;
    INFO(command);
    CHECK_CONTAINS(help, ":\n  -");
    CHECK_CONTAINS(help.substr(std::min(help.find("\nExamples:\n"), help.size())), "\n  ksweep " + command);
    for (const auto& line : lines_of(help)) CHECK_MESSAGE(line.size() <= 60, line);
  }
}

}  // namespace ksweep::test
