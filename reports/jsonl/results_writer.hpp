#pragma once

#include <filesystem>
#include <memory>

#include "reports/jsonl/finished_cases.hpp"
#include "reports/output_file.hpp"
#include "results/sink.hpp"

namespace ksweep {

// The results file: JSON Lines, appended as the run goes.
std::unique_ptr<Sink> make_results_writer(const std::filesystem::path& path);

// Writes after the finished part of an earlier run, which is looked at from `begin` on. Both must outlive the sink.
std::unique_ptr<Sink> make_results_appender(OutputFile& file, const FinishedPart& finished);

}  // namespace ksweep
