#include "supervisor/identity.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <set>
#include <span>

#include "base/random_stream.hpp"
#include "operands/elements.hpp"

namespace ksweep {
namespace {

void mix(uint64_t& key, std::string_view text) { key = hash_of(std::as_bytes(std::span(text)), key); }

// Empty if it is no file that can be read.
std::string key_of_file(const std::string& path) {
  std::error_code absent;
  std::ifstream file;
  if (std::filesystem::is_regular_file(path, absent)) file.open(path, std::ios::binary);
  if (!file.is_open()) return "";
  uint64_t key = 0;
  std::string block(size_t{1} << 18U, '\0');
  while (file.read(block.data(), static_cast<std::streamsize>(block.size())) || file.gcount() > 0)
    mix(key, {block.data(), static_cast<size_t>(file.gcount())});
  return fmt::format("{:016x}", key);
}

}  // namespace

uint64_t key_of(const std::vector<BoundWalk>& walks) {
  uint64_t key = 0;
  for (const auto& walk : walks) {
    mix(key, walk.space->function);
    for (const Axis& axis : walk.axes) {
      for (const size_t option : axis.options) mix(key, walk.space->options[option].name);
      for (const Value& value : *axis.values) mix(key, to_text(value));
    }
  }
  return key;
}

uint64_t key_of(const Walk& walk, uint64_t named) {
  constexpr uint64_t samples = 1024;
  constexpr uint64_t within_reach = uint64_t{1} << 32U;  // a sweep with a budget has no end
  RandomStream rng{named, walk.size()};
  uint64_t key = rng.next();
  Case subject;
  for (uint64_t i = 0; i < std::min(samples, walk.size()); ++i) {
    walk.write_case(walk.size() <= samples ? i : rng.below(std::min(walk.size(), within_reach)), subject);
    mix(key, to_text(subject));
  }
  return key;
}

std::vector<std::string> files_of(const Backend& backend) {
  std::vector<std::string> files = backend.libraries();
  files.push_back(backend.plugin_path());
  for (const auto& [key, value] : backend.spec().settings) {
    std::error_code absent;
    if (std::filesystem::is_regular_file(value, absent)) files.push_back(value);
  }
  return files;
}

uint64_t key_of_files(const Backend& backend) {
  std::set<std::string> contents;
  for (const auto& [path, key] : keys_of(files_of(backend))) contents.insert(key);
  uint64_t key = 0;
  for (const auto& each : contents) mix(key, each);
  return key;
}

LibraryKeys keys_of(const std::vector<std::string>& paths) {
  static LibraryKeys known;
  LibraryKeys keys;
  for (const auto& path : paths) {
    const auto [entry, is_new] = known.try_emplace(path);
    if (is_new) entry->second = key_of_file(path);
    if (!entry->second.empty()) keys.insert(*entry);
  }
  return keys;
}

}  // namespace ksweep
