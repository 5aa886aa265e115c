#pragma once

#include <optional>

#include "backend/backend_spec.hpp"
#include "family/family_info.hpp"

namespace ksweep {

// A file that a plugin runs inside an interpreter.
struct Script {
  std::string plugin;  // its path
  std::string path;
  std::vector<std::string> command;  // starts the interpreter
};

// The script that this backend's settings name, if its plugin runs scripts. These throw UsageError.
std::optional<Script> script_of(const BackendSpec& backend);
// A backend that would run the family with this name, if that is a script's path or is such a backend already. It has
// the other settings of the first of `backends` with the same plugin, so that one interpreter serves both.
std::optional<BackendSpec> backend_for_family(const std::string& name, const std::vector<BackendSpec>& backends);

// A backend that has no script of its own, and offers a function of this script's family, is to run in its interpreter.
// Call it before that backend is opened.
void use_interpreter_of(const Script& script, const FamilyInfo& family);

}  // namespace ksweep
