// Checks that a plugin keeps the rules of plugin.h.
#pragma once

#include <string>
#include <vector>

#include "supervisor/backend.hpp"

namespace ksweep {

struct Complaint {
  std::string what;
  std::string fix;
};
using Complaints = std::vector<Complaint>;

// The fixed part of the ABI, and the plugin's description of itself.
struct CheckedPlugin {
  Complaints complaints;
  std::string version;  // of its ABI; empty if it did not load
  BackendInfo info;     // complete only if `plugin` is set and `unavailable` is empty
};

// Versions, the sizes of structs, required members and extensions.
CheckedPlugin check_structs(const std::string& plugin_path, const BackendSpec& spec);

// Names and option spaces. `taken` are the flags that an option would collide with, such as "--seed".
Complaints check_description(const BackendInfo& info, const std::vector<std::string>& taken);

struct CallResults {
  Complaints complaints;
  size_t functions = 0;
  size_t cases = 0;
  size_t composed = 0;               // cases that the plugin says it made out of other calls
  std::vector<std::string> untried;  // why, for each function that needs a newer ksweep
  std::vector<std::string> faulty;   // functions that pass some cases and fail others
  std::optional<Case> working;       // one of the cases that passed
};

// Runs a few small cases of each of these functions.
CallResults check_calls(Backend& backend, const std::vector<const OfferedFunctions::Entry*>& entries);

// Times a case that works by the device's own clock.
Complaints check_timer(Backend& backend, const Case& working);

// Opens the backend with nonsense for each setting in turn.
Complaints check_bad_settings(const Backend& backend);
// Opens and closes it several times in one process, and runs the case each time.
Complaints check_reopening(const Backend& backend, const std::optional<Case>& working);

}  // namespace ksweep
