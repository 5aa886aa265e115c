#include "reports/changed_library.hpp"

#include <string_view>

namespace ksweep {
namespace {

// The loader may find libNAME in another folder next time. The kernels that a runtime compiles share their names, and
// are told apart by their folders.
std::string_view library_name(std::string_view path) {
  const auto file = path.substr(path.rfind('/') + 1);
  return file.starts_with("lib") ? file : path;
}

}  // namespace

std::optional<std::string> changed_library(const LibraryKeys& earlier, const LibraryKeys& later) {
  for (const auto& [path, key] : later) {
    bool is_known = false;
    bool is_same = false;
    for (const auto& [earlier_path, earlier_key] : earlier) {
      if (library_name(earlier_path) != library_name(path)) continue;
      is_known = true;
      is_same = is_same || earlier_key == key;
    }
    if (is_known && !is_same) return path;
  }
  return std::nullopt;
}

}  // namespace ksweep
