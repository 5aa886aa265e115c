#pragma once

#include <filesystem>
#include <memory>

#include "results/sink.hpp"

namespace ksweep {

// ktest_report.dat: the failed cases in run order, or "All tests passed".
std::unique_ptr<Sink> make_ktest_report(const std::filesystem::path& path);

}  // namespace ksweep
