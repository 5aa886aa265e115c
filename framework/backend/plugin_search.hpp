// A plugin is NAME.so, in a folder of KSWEEP_PLUGIN_PATH or in the installation. One that is built for several
// platforms is NAME.PLATFORM.so for each; the first of them that opens is used. A family is found in the same way.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace ksweep {

using PluginBuilds = std::vector<std::filesystem::path>;

std::map<std::string, PluginBuilds> installed_plugins();
// Takes a name or a path. Throws UsageError if there is no such plugin.
PluginBuilds find_plugin(const std::string& name);

// Whether the file exports this symbol, or a family's entry point. Nothing of it is run.
bool exports(const std::filesystem::path& path, std::string_view name);
bool is_family(const std::filesystem::path& path);
std::map<std::string, std::filesystem::path> installed_families();
// Takes a name or a path. Throws UsageError if there is no such family.
std::filesystem::path find_family(const std::string& name);

}  // namespace ksweep
