#include "hip_blas/code_cache.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <xxhash.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace ksweep::plugin {
namespace {

namespace fs = std::filesystem;

std::string digest_of(std::string_view bytes) {
  const auto hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

fs::path cache_folder() {
  const auto folder = [](const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr && value[0] == '/' ? fs::path(value) : fs::path();
  };
  if (const auto cache = folder("XDG_CACHE_HOME"); !cache.empty()) return cache / "ksweep/kernels";
  return folder("HOME").empty() ? fs::path() : folder("HOME") / ".cache/ksweep/kernels";
}

}  // namespace

CachedCode::CachedCode(const fs::path& compiler, const std::string& recipe) : path_(cache_folder()) {
  std::error_code ignored;
  const auto written = fs::last_write_time(compiler, ignored).time_since_epoch().count();
  if (!path_.empty()) path_ /= digest_of(fmt::format("{} {}\n{}", compiler.string(), written, recipe));
}

// An entry is a line with the code's digest, and then the code.
std::optional<std::string> CachedCode::load() const {
  std::ifstream file(path_, std::ios::binary);
  std::string digest;
  std::ostringstream code;
  if (!std::getline(file, digest) || !(code << file.rdbuf()) || digest_of(code.str()) != digest) return std::nullopt;
  return code.str();
}

// Renamed into place, since other workers may be reading it.
void CachedCode::store(const std::string& code) const {
  if (path_.empty()) return;
  std::error_code ignored;
  if (fs::create_directories(path_.parent_path(), ignored))
    fs::permissions(path_.parent_path(), fs::perms::owner_all, ignored);
  const fs::path draft = fmt::format("{}.{}", path_.string(), getpid());
  std::ofstream(draft, std::ios::binary) << digest_of(code) << '\n' << code;
  fs::rename(draft, path_, ignored);
  fs::remove(draft, ignored);
}

}  // namespace ksweep::plugin
