#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "cli/detail_flags.hpp"
#include "reports/compare/summary.hpp"
#include "reports/merged_results.hpp"

namespace ksweep {

// Gives results files to the console and the reports, as a run gives them its records. `settings` needs no origins.
ExitStatus show_stored_run(MergedResults& files, const std::vector<std::string>& outputs, ComparisonSettings settings,
                           const DetailFlags& detail, const Invocation& invocation);

}  // namespace ksweep
