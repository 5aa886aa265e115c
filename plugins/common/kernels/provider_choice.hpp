#pragma once

#include <functional>

#include "common/kernels/kernel_runner.hpp"
#include "common/provider.hpp"

namespace ksweep::plugin {

// What a device plugin has to choose from.
struct ProviderChoices {
  std::vector<std::string> vendors;
  // Gets one of `vendors`, or nothing for the first that is installed.
  std::function<std::unique_ptr<Provider>(const std::optional<std::string>&)> make_vendor;
  std::function<std::unique_ptr<KernelRunner>(const std::string& build_options)> make_runner;
};

// The provider that the settings name or imply. Otherwise a vendor's library, or `builtin` if none is installed.
// All but `source` come with the tensor functions.
std::unique_ptr<Provider> choose_provider(const Settings& settings, const ProviderChoices& choices);

// A plugin's own settings, and those of `builtin` and `source`.
std::vector<Setting> with_kernel_settings(std::vector<Setting> settings);

}  // namespace ksweep::plugin
