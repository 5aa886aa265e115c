#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace ksweep::plugin {

// One entry of the cache of compiled kernels, ksweep/kernels in the user's cache folder. A cache that is damaged or
// cannot be written only costs time.
class CachedCode {
 public:
  // `compiler` is its library's file, and `recipe` everything else on which the code depends.
  CachedCode(const std::filesystem::path& compiler, const std::string& recipe);

  std::optional<std::string> load() const;
  void store(const std::string& code) const;

 private:
  std::filesystem::path path_;  // empty if the user has no cache folder
};

}  // namespace ksweep::plugin
