#include "backend/plugin_search.hpp"

#include <fmt/format.h>
#include <gelf.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "base/installation.hpp"
#include "base/text.hpp"
#include "base/usage_error.hpp"

namespace ksweep {
namespace {

constexpr std::string_view plugin_entry = "ksweep_plugin_entry";

bool is_path(const std::string& name) { return name.find('/') != std::string::npos || name.ends_with(".so"); }

// A file that is neither a plugin nor a family counts as a plugin, so that it can say what is wrong with it.
bool is_plugin(const std::filesystem::path& path) { return exports(path, plugin_entry) || !is_family(path); }

// With a name, only those files are opened that it may mean.
std::map<std::string, PluginBuilds> installed_libraries(bool (*is_wanted)(const std::filesystem::path&),
                                                        const std::string& name = "") {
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
      const auto stem = file.substr(0, file.find('.'));
      const bool may_be_meant = name.empty() || stem == name || stem == "lib" + name;
      if (may_be_meant && file.ends_with(".so") && is_wanted(entry.path())) here[stem].push_back(entry.path());
    }
    for (auto& [stem, builds] : here) std::ranges::sort(builds);
    plugins.merge(here);  // an earlier folder wins
  }
  return plugins;
}

}  // namespace

bool exports(const std::filesystem::path& path, std::string_view name) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
  if (!file) return false;
  elf_version(EV_CURRENT);
  const std::unique_ptr<Elf, int (*)(Elf*)> elf(elf_begin(fileno(file.get()), ELF_C_READ_MMAP, nullptr), elf_end);
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf.get(), section)) != nullptr;) {
    GElf_Shdr header{};
    if (gelf_getshdr(section, &header) == nullptr || header.sh_type != SHT_DYNSYM) continue;
    Elf_Data* symbols = elf_getdata(section, nullptr);
    GElf_Sym symbol{};
    for (int i = 0; gelf_getsym(symbols, i, &symbol) != nullptr; ++i) {
      const char* its_name =
          symbol.st_shndx != SHN_UNDEF ? elf_strptr(elf.get(), header.sh_link, symbol.st_name) : nullptr;
      if (its_name != nullptr && its_name == name) return true;
    }
  }
  return false;
}

std::map<std::string, PluginBuilds> installed_plugins() { return installed_libraries(is_plugin); }

PluginBuilds find_plugin(const std::string& name) {
  if (is_path(name)) {
    if (!std::filesystem::is_regular_file(name)) throw UsageError(fmt::format("there is no plugin at {}", name));
    if (is_family(name) && !exports(name, plugin_entry))
      throw UsageError(fmt::format("{0} is a family and no backend; load it with --family {0}", name));
    return {std::filesystem::absolute(name)};
  }
  const auto meant = installed_libraries(is_plugin, name);
  if (!name.empty() && !meant.empty()) return meant.begin()->second;
  std::vector<std::string> names;
  for (const auto& [known, builds] : installed_plugins()) names.push_back(known);
  throw UsageError(unknown_name("backend", name, names));
}

bool is_family(const std::filesystem::path& path) { return exports(path, "ksweep_family_entry"); }

std::map<std::string, std::filesystem::path> installed_families() {
  std::map<std::string, std::filesystem::path> families;
  for (const auto& [name, builds] : installed_libraries(is_family)) families[name] = builds.front();
  return families;
}

std::filesystem::path find_family(const std::string& name) {
  if (std::filesystem::is_regular_file(name)) return name;
  const auto families = installed_families();
  if (!is_path(name) && families.contains(name)) return families.at(name);
  throw UsageError(fmt::format("there is no family at {}", name));
}

}  // namespace ksweep
