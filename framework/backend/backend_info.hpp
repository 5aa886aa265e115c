// What a plugin says of itself, as plain data that a worker can send to the host.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "ksweep/plugin.h"

namespace ksweep {

struct OptionInfo {
  std::string name;
  ksweep_option_kind kind = KSWEEP_OPTION_STANDARD;
  std::string accepts;
  std::string walk;
  std::string default_value;
  std::string help;
  std::string unit;
  bool is_condition = false;

  bool operator==(const OptionInfo&) const = default;
  bool has_known_kind() const { return kind >= KSWEEP_OPTION_STANDARD && kind <= KSWEEP_OPTION_INTEGER_LIST; }
};

struct FunctionInfo {
  std::string name;
  std::string note;
  std::vector<OptionInfo> options;
  bool is_composed = false;
  bool has_own_operands = false;      // the backend can describe them, if the host does not know the function
  bool has_previous_options = false;  // it has those of the function before it, and `options` is empty
  // The backend describes operands or is a model, and narrows no standard option here. So it may mean a function of
  // its own by a name that ksweep knows too.
  bool may_be_own = false;
  std::string limits{};  // what a run says that it was tested with only; see ksweep/tailoring.h
};

struct SettingInfo {
  std::string key;
  std::string help;
};

struct BackendInfo {
  // Known once the plugin has loaded.
  std::string plugin;
  std::string description;
  std::vector<SettingInfo> settings;
  bool has_newer_abi = false;
  // Why it did not load or open. The members below are then empty.
  std::string unavailable;
  bool is_misused = false;  // the cause is in the user's settings

  std::string device;
  std::string library;
  std::string kernels;
  std::string fallback;
  std::vector<FunctionInfo> functions;
  std::vector<std::string> traits;
  std::vector<std::string> metrics;
  bool has_device_memory = false;
  ksweep_guarding guarding = KSWEEP_GUARDING_NONE;  // of the device's memory
  bool has_device_timer = false;
  bool is_model = false;

  bool has_guards() const {
    return !has_device_memory || guarding == KSWEEP_GUARDING_MAPPED || guarding == KSWEEP_GUARDING_SHARED;
  }
  bool has_trait(std::string_view name) const { return std::ranges::count(traits, name) > 0; }
};

}  // namespace ksweep
