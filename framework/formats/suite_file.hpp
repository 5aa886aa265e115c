#pragma once

#include <filesystem>

#include "space/suite.hpp"

namespace ksweep {

// The file that a user means: a path, "-", or the name of a TOML file in the installation's `folder` of configs/.
// Throws UsageError if there is none.
std::string locate_config(const std::string& name, const std::filesystem::path& folder, std::string_view what);

// How the lists of a hipTensor contraction combine. Such a file does not say, so by default it is guessed.
enum class Expansion { guessed, product, zip };

// Takes --expand out of the words of a command line. Throws UsageError.
Expansion take_expansion(WalkText& command_line);

// Reads a suite in the format that its extension names, or for YAML its keys.
Suite read_suite(const std::string& path, Expansion expansion = Expansion::guessed);

}  // namespace ksweep
