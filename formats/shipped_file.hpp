#pragma once

#include <filesystem>
#include <string>

#include "base/installation.hpp"

namespace ksweep {

// The manual names ksweep's own files as they lie in the source tree, under configs/ and examples/. Gives the installed
// file for such a name, unless the current folder has that file. Any other text is returned as it is. Only for inputs.
inline std::string own_or_shipped(const std::string& path) {
  if (!path.starts_with("configs/") && !path.starts_with("examples/")) return path;
  std::error_code absent;
  const auto shipped = installation_root() / "share/ksweep" / path;
  return !std::filesystem::exists(path, absent) && exists(shipped, absent) ? shipped.string() : path;
}

}  // namespace ksweep
