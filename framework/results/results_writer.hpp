#pragma once

#include <filesystem>
#include <memory>

#include "results/origin.hpp"
#include "results/sink.hpp"

namespace ksweep {

// The results file: JSON Lines, appended as the run goes. Records that are merged from files have origins.
std::unique_ptr<Sink> make_results_writer(const std::filesystem::path& path, std::vector<Origin> origins = {});

}  // namespace ksweep
