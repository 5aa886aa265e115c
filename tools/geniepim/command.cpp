#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iostream>

#include "base/interruption.hpp"
#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "cli/command.hpp"
#include "cli/selection.hpp"
#include "formats/shipped_file.hpp"
#include "reports/writers.hpp"
#include "tools/geniepim/csv_report.hpp"

namespace ksweep {
namespace {

// A value name such as "1|2" lists what the flag takes.
void check(const Flag& flag, const std::string& text) {
  if (text.empty()) throw UsageError(fmt::format("{} {} is required", flag.names, flag.value_name));
  const auto words = split(flag.value_name, '|');
  if (words.size() > 1 && std::ranges::count(words, text) == 0)
    throw UsageError(fmt::format("{} must be {}, not '{}'", flag.names, fmt::join(words, " or "), text));
}

struct Arguments {
  std::string configuration;
  std::string mode = "gemm";
  std::string workload;
  std::string output;
  std::string format = "1";
  std::string backend = "pim_model";
  std::string ignore_header = "0";
  bool skip_bad_rows = false;

  explicit Arguments(const Invocation& invocation) {
    const std::vector<Flag> flags{
        {"--config_input_file", "FILE", "the machine's 57 lists", &configuration, "Input"},
        {"--gemm_gen_mode", "gemm|models", "whether the workload lists GEMVs (the default) or language models", &mode,
         "Input"},
        {"--gemm_gen_input", "FILE", "the workload", &workload, "Input"},
        {"--output_file", "FILE", "the CSV file to write", &output, "Output"},
        {"--output_file_format", "1|2", "1: condensed (the default); 2: detailed", &format, "Output"},
        {"--output_ignore_header", "0|1", "1: leave out the line of column names", &ignore_header, "Output"},
        {"--skip_bad_rows", "", "go on after a row that breaks a rule of the machine", &skip_bad_rows, "Output"},
        {"-b,--backend", "NAME[:KEY=VALUE,...]", "the model (default: pim_model)", &backend, "Input"},
    };
    invocation.parse("Reads the files of AMD GeniePIM and writes its figures.", flags);
    for (const Flag& flag : flags) {
      if (const auto* text = std::get_if<std::string*>(&flag.target)) check(flag, **text);
    }
    configuration = own_or_shipped(configuration);
    workload = own_or_shipped(workload);
    check_distinct({output}, {configuration, workload});
  }
};

void warn(const std::string& message) { std::cerr << "ksweep: warning: " << message << '\n'; }

ExitStatus geniepim_command(const Invocation& invocation) {
  using namespace geniepim;
  const Arguments arguments(invocation);
  Model model(backends_named({arguments.backend}).at(0));
  auto lists = read_configuration(arguments.configuration, model.space(), warn);
  Workload workload(arguments.workload, arguments.mode == "gemm" ? Workload::Format::gemm : Workload::Format::models,
                    warn);
  const Study study(model.space(), std::move(lists), std::move(workload));

  catch_interruptions();
  const RowCounts rows =
      write_study(arguments.output, study, model,
                  {arguments.format == "2", arguments.ignore_header == "0", arguments.skip_bad_rows}, warn);
  if (!rows.error.empty()) {
    std::cerr << "ksweep: " << rows.error << '\n';
  } else if (rows.written + rows.refused == 0) {
    throw UsageError(arguments.workload, "it lists no GEMVs");
  }
  if (rows.is_saved && rows.written + rows.refused > 0) {
    const auto rest = rows.refused == 0         ? ""
                      : arguments.skip_bad_rows ? "; skipped " + counted(rows.refused, "bad row")
                                                : "; --skip_bad_rows goes on after a bad row";
    std::cerr << fmt::format("wrote {} to {}{}\n", counted(rows.written, "row"), arguments.output, rest);
  }
  return rows.error.empty() && rows.written > 0 ? ExitStatus::ok : ExitStatus::error;
}

const Command geniepim_entry(130, "geniepim", "read the files of AMD GeniePIM and write its figures", geniepim_command,
                             "ksweep geniepim --config_input_file configs/pim/stock.in --gemm_gen_input "
                             "configs/pim/layers.in --output_file rows.csv");

}  // namespace
}  // namespace ksweep
