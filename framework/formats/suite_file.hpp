#pragma once

#include <filesystem>

#include "space/suite.hpp"

namespace ksweep {

// The file that a user means: a path, "-", or the name of a TOML file in the installation's `folder` of configs/.
// Throws UsageError if there is none.
std::string locate_config(const std::string& name, const std::filesystem::path& folder, std::string_view what);

// Reads a suite in the format that its extension names.
Suite read_suite(const std::string& path);

}  // namespace ksweep
