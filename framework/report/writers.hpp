#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "results/sink.hpp"

namespace ksweep {

// Throws UsageError if an output is one of the inputs, or is named twice.
void check_distinct(const std::vector<std::string>& outputs, const std::vector<std::string>& inputs);

// The writer for a file's extension. It leaves the file alone until the run begins. Throws UsageError.
std::unique_ptr<Sink> make_writer(const std::filesystem::path& path);

}  // namespace ksweep
