#include "backend/plugin_search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "space/text.hpp"
#include "space/usage_error.hpp"

namespace ksweep {

std::filesystem::path program_path() { return std::filesystem::read_symlink("/proc/self/exe"); }
std::filesystem::path installation_root() { return program_path().parent_path().parent_path(); }

std::map<std::string, PluginBuilds> installed_plugins() {
  const char* extra = std::getenv("KSWEEP_PLUGIN_PATH");
  std::vector<std::filesystem::path> folders;
  for (const auto folder : split(extra != nullptr ? extra : "", ':')) {
    if (!folder.empty()) folders.push_back(std::filesystem::absolute(folder));
  }
  folders.push_back(installation_root() / "lib/ksweep");

  std::map<std::string, PluginBuilds> plugins;
  for (const auto& folder : folders) {
    std::map<std::string, PluginBuilds> here;
    std::error_code absent;
    for (const auto& entry : std::filesystem::directory_iterator(folder, absent)) {
      const auto file = entry.path().filename().string();
      if (file.ends_with(".so")) here[file.substr(0, file.find('.'))].push_back(entry.path());
    }
    for (auto& [name, builds] : here) std::ranges::sort(builds);
    plugins.merge(here);  // an earlier folder wins
  }
  return plugins;
}

bool is_plain_library(const std::string& name) {
  const bool is_bare = name.find('/') == std::string::npos;
  if (is_bare && !name.ends_with(".so") && name.find(".so.") == std::string::npos) return false;
  std::ifstream file(name, std::ios::binary);
  if (!file) return is_bare && name.starts_with("lib");  // for the loader to find
  // A plugin that has hidden or mangled its entry still holds the name, and so gets the complaint about that.
  constexpr std::string_view entry = "ksweep_plugin_entry";
  std::string block(size_t{1} << 20U, '\0');
  const auto read_from = [&](size_t start) {
    file.read(&block[start], static_cast<std::streamsize>(block.size() - start));
    return file.gcount() > 0;
  };
  if (!read_from(0) || !block.starts_with("\177ELF")) return false;
  do {
    if (block.find(entry) != std::string::npos) return false;
    std::copy(block.end() - entry.size(), block.end(), block.begin());
  } while (read_from(entry.size()));
  return true;
}

PluginBuilds find_plugin(const std::string& name) {
  if (name.find('/') != std::string::npos || name.ends_with(".so")) {
    if (!std::filesystem::is_regular_file(name)) throw UsageError(fmt::format("there is no plugin at {}", name));
    return {std::filesystem::absolute(name)};
  }
  std::vector<std::string> names;
  for (const auto& [known, builds] : installed_plugins()) {
    if (known == name || known == "lib" + name) return builds;
    names.push_back(known);
  }
  throw UsageError(unknown_name("backend", name, names));
}

}  // namespace ksweep
