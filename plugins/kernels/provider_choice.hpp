#pragma once

#include <functional>

#include "common/provider.hpp"
#include "kernels/kernel_runner.hpp"

namespace ksweep::plugin {

// What a device plugin has to choose from.
struct ProviderChoices {
  std::vector<std::string> vendors;  // in order of preference, as people write them; `provider` has them in lower case
  // Gets a value of `provider`, or nothing if `library` alone decides. Throws MissingLibrary if it is not installed.
  std::function<std::unique_ptr<Provider>(const std::optional<std::string>&)> make_vendor;
  std::function<std::unique_ptr<KernelRunner>(const std::string& build_options)> make_runner;
};

// The provider that the settings name or imply. Otherwise a vendor's library, or `builtin` if none is installed.
// One that is installed but broken is an error. All but `source` come with the tensor functions.
std::unique_ptr<Provider> choose_provider(const Settings& settings, const ProviderChoices& choices);

// A plugin's own settings, and those of `builtin` and `source`.
std::vector<Setting> with_kernel_settings(std::vector<Setting> settings);

}  // namespace ksweep::plugin
