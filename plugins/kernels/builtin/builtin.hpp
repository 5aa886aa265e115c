#pragma once

#include "kernels/kernel_provider.hpp"

namespace ksweep::plugin {

// Our own kernels. Throws Error if the tuning file is wrong.
std::unique_ptr<Provider> make_builtin_provider(std::unique_ptr<KernelRunner> runner,
                                                const std::optional<std::string>& tuning_path);

}  // namespace ksweep::plugin
