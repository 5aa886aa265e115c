#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "backend/abi_reading.hpp"
#include "backend/backend_info.hpp"

namespace ksweep {

// A plugin loaded into this process and opened, which only a worker may do. The structs are this host's versions of the
// plugin's, with zero in the members that it lacks. The library stays loaded until the process ends.
class LoadedBackend {
 public:
  // A failure to load or open is in info().unavailable.
  LoadedBackend(const std::filesystem::path& path, const std::map<std::string, std::string>& settings);
  LoadedBackend(const LoadedBackend&) = delete;
  LoadedBackend& operator=(const LoadedBackend&) = delete;
  ~LoadedBackend();

  const BackendInfo& info() const { return info_; }
  BackendInfo& info() { return info_; }
  const ksweep_backend& abi() const { return backend_; }
  const std::optional<ksweep_device_memory>& device_memory() const { return device_memory_; }
  const ksweep_device_guards& device_guards() const { return device_guards_; }  // all zero if it has none
  const std::optional<ksweep_device_timer>& device_timer() const { return device_timer_; }
  const std::optional<ksweep_model>& model() const { return model_; }
  const std::optional<ksweep_composition>& composition() const { return composition_; }
  const std::optional<ksweep_own_operands>& own_operands() const { return own_operands_; }
  // Why a function that the backend does not list is unsupported.
  std::string reason_for_lacking(const std::string& function) const;
  template <class Extension>
  std::optional<Extension> extension(const char* name) const {
    const void* theirs = backend_.extension != nullptr ? backend_.extension(backend_.state, name) : nullptr;
    return theirs != nullptr ? std::optional(read_sized(static_cast<const Extension*>(theirs))) : std::nullopt;
  }

 private:
  ksweep_plugin load(const std::filesystem::path& path);
  void open(const ksweep_plugin& plugin, const std::map<std::string, std::string>& settings);
  void read_description();

  BackendInfo info_;
  ksweep_backend backend_{};
  std::optional<ksweep_device_memory> device_memory_;
  ksweep_device_guards device_guards_{};
  std::optional<ksweep_device_timer> device_timer_;
  std::optional<ksweep_model> model_;
  std::optional<ksweep_composition> composition_;
  std::optional<ksweep_own_operands> own_operands_;
};

}  // namespace ksweep
