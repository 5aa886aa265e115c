#pragma once

#include <filesystem>

#include "base/registry.hpp"
#include "space/suite.hpp"

namespace ksweep {

// Register one of these to read a further kind of file. The reader throws UsageError.
struct SuiteFormat {
  std::string_view extension;  // in lower case, with its dot
  Suite (*read)(const std::string& path, const WalkText& command_line);
};

// Register one of these for an option on the command line that is a reader's, and no function's.
struct ReaderOption {
  std::string_view name;
};

// The file that a user means: a path, "-", or the name of a TOML file in the installation's `folder` of configs/.
// Throws UsageError if there is none.
std::string locate_config(const std::string& name, const std::filesystem::path& folder, std::string_view what);

// Reads each file in the format that its extension names, or else as case lines. Then takes the readers' options out of
// the command line.
Suite read_suites(const std::vector<std::string>& paths, WalkText& command_line);

}  // namespace ksweep
