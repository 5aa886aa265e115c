#include "tools/rocsolver/output.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "tools/rocsolver/parameters.hpp"

namespace ksweep::rocsolver {
namespace {

std::string row(const std::vector<Column>& columns, std::string Column::*part) {
  std::vector<std::string> cells;
  for (const Column& column : columns) cells.push_back(fmt::format("{:<15}", column.*part));
  return fmt::format("{}\n", fmt::join(cells, " "));
}

std::string usage_of(const BenchFunction& function) {
  std::string text;
  for (const auto& parameter : function.parameters) {
    if (!is_flag(parameter.flag)) continue;
    const std::string letters = parameter.letters();
    const auto flag =
        fmt::format("{}{}{}", with_dashes(parameter.flag), letters.empty() ? "" : " ", fmt::join(letters, "|"));
    text += parameter.is_required ? " " + flag : " [" + flag + "]";
  }
  return text;
}

}  // namespace

std::string help_text() {
  std::string text = R"(Times one solver, with the flags and the output of rocsolver-bench.

Usage: ksweep rocsolver-bench -f FUNCTION [FLAG VALUE]...

Options:
  -f, --function NAME   one of those below (default: potf2); * marks those with NAME_batched and NAME_strided_batched
  -r, --precision P     s (the default), d, c or z
  -i, --iters N         timed calls (default: 10)
  -v, --verify 1        checks the result, and exits with status 1 if it is wrong
  --perf 1              prints only the time, in microseconds
  --batch_count N       members of a batch (default: 1)
  --singular 1          makes some of the matrices singular
  --mem_query 1         prints the size of the workspace instead of running
  --hash 1              prints a hash of the results
  --alg_mode 0|1        has no effect, since the backend chooses its algorithm
  --device N            the device's index
  -b, --backend NAME[:KEY=VALUE,...]   what gpu_time_us is of (default: KSWEEP_BACKEND, or else cpu_blas)

Of several letters, the first is the default. Sizes and strides that are left out follow from the others.
The org and orm functions that list both -m and -n need only the one that --side or --storev points to.

Examples:
  ksweep rocsolver-bench -f getrf -r d -m 256 -v 1

Functions:
)";
  for (const BenchFunction& function : bench_functions()) {
    text += fmt::format("  {}{}: {}\n     {}\n", function.name, function.names().size() > 1 ? "*" : "",
                        function.first->summary, usage_of(function));
  }
  return text;
}

std::string banner(const BackendInfo& backend, int64_t device) {
  return fmt::format("ksweep version " KSWEEP_VERSION
                     " (with {1})\nQuery device success: there are 1 devices\n{0:-<79}\n"
                     "Device ID {2} : {3}\nwith the backend {4}\nkernels: {5}\n{0:-<79}\n",
                     "", backend.library, device, backend.device, backend.plugin,
                     backend.kernels.empty() ? "the library's own choice" : backend.kernels);
}

std::string table(std::string_view heading, const std::vector<Column>& columns) {
  return fmt::format("\n{0:=<44}\n{1}\n{0:=<44}\n", "", heading) + row(columns, &Column::name) + row_of_values(columns);
}

std::string row_of_values(const std::vector<Column>& columns) { return row(columns, &Column::value); }

std::string notice_text(std::string_view first_line) {
  return fmt::format("{}...\nNo performance data to collect.\nNo computations to verify.\n", first_line);
}

std::string_view first_line_of(Notice notice) {
  return notice == Notice::invalid_value  ? "Invalid value in arguments"
         : notice == Notice::invalid_size ? "Invalid size arguments"
                                          : "Quick return";
}

}  // namespace ksweep::rocsolver
