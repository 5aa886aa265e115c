#include "reports/wrapping.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "reports/times/figures.hpp"
#include "support/program.hpp"

namespace ksweep::test {
namespace {

using WrappedLines = std::vector<std::string>;

TEST_CASE("text is wrapped at spaces, with a flag beside its value") {
  CHECK(wrapped("case --M 16 --incx -1 --time -b x", 13) == WrappedLines{"case --M 16", "--incx -1", "--time -b x"});
  CHECK(wrapped("see /usr/lib/blas/libblas.so", 16) == WrappedLines{"see /usr/lib/", "blas/libblas.so"});
  CHECK(wrapped("ééééé", 2) == WrappedLines{"éé", "éé", "é"});
  CHECK(wrapped("\033[32mOK\033[0m: 1 pass", 10).size() == 1);
}

TEST_CASE("a wrapped command gives a shell the same words") {
  const std::vector<std::string> words{
      "--after", "--function sdot --N 3", "--label", "it's a b", "-b", std::string(50, 'x'), "--M", "16", "--alpha",
      "-1"};
  for (size_t width = 20; width < 140; width += 7) {
    const auto lines = wrapped_command("  ", "printf '%s\\n' " + shell_line(words), width);
    CHECK(lines_of(Folder().shell(fmt::to_string(fmt::join(lines, "\n"))).out) == words);
    for (const auto& line : lines) CHECK_MESSAGE((line.size() <= width || width < 55), line);
  }
}

TEST_CASE("a time has a fitting unit, also where rounding carries it over") {
  CHECK(time_text(8.5e-7) == "850 ns");
  CHECK(time_text(999.7e-6) == "1.00 ms");
  CHECK(time_text(13.485664288) == "13.5 s");
  CHECK(time_text(4000) == "4,000 s");
  CHECK(figure_text(9.996) == "10.0");
  CHECK(metric_text("host_ns", 5.27116e8) == "527.1 ms");
  CHECK(metric_text("tokens_per_s", 118.876) == "118.9");
  CHECK(metric_text("commands", 18743296) == "18,743,296");
  CHECK(metric_text("commands", 0) == "0");
}

}  // namespace
}  // namespace ksweep::test
