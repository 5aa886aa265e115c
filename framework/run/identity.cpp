#include "run/identity.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <span>

#include "operands/elements.hpp"
#include "space/dice.hpp"

namespace ksweep {
namespace {

void mix(uint64_t& key, std::string_view text) { key = hash_of(std::as_bytes(std::span(text)), key); }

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
  Dice dice{named, walk.size()};
  uint64_t key = dice.next();
  Case subject;
  for (uint64_t i = 0; i < std::min(samples, walk.size()); ++i) {
    walk.write_case(walk.size() <= samples ? i : dice.below(std::min(walk.size(), within_reach)), subject);
    mix(key, to_text(subject));
  }
  return key;
}

std::vector<std::string> files_of(const Backend& backend) {
  std::vector<std::string> files{backend.plugin_path()};
  const auto add = [&](const std::string& path) {
    std::error_code absent;
    const auto is_it = [&](const std::string& known) { return std::filesystem::equivalent(known, path, absent); };
    if (std::filesystem::is_regular_file(path, absent) && std::ranges::none_of(files, is_it)) files.push_back(path);
  };
  for (const auto& [key, value] : backend.spec().settings) add(value);
  const std::string& library = backend.info().library;
  for (size_t start = library.find('/'); start != std::string::npos;) {
    const size_t end = library.find_first_of(" ,;)]", start);
    add(library.substr(start, end - start));
    start = library.find('/', end);
  }
  return files;
}

uint64_t key_of_files(const Backend& backend) {
  uint64_t key = 0;
  std::string block(size_t{1} << 18U, '\0');
  for (const auto& path : files_of(backend)) {
    std::ifstream file(path, std::ios::binary);
    while (file.read(block.data(), static_cast<std::streamsize>(block.size())) || file.gcount() > 0)
      mix(key, {block.data(), static_cast<size_t>(file.gcount())});
  }
  return key;
}

}  // namespace ksweep
