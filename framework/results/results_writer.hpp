#pragma once

#include <filesystem>
#include <memory>

#include "results/sink.hpp"

namespace ksweep {

// The results file: JSON Lines, appended as the run goes.
std::unique_ptr<Sink> make_results_writer(const std::filesystem::path& path);

}  // namespace ksweep
