#pragma once

#include <map>
#include <string>

namespace ksweep::pim {

// A machine as a TOML file, whose keys are options of the plugin and give them other defaults.
struct MachineFile {
  std::string name;
  std::map<std::string, std::string> defaults{};
};

// Takes a path, or the name of a machine that is installed with the plugin. Throws plugin::Error.
MachineFile read_machine_file(const std::string& name_or_path);

}  // namespace ksweep::pim
