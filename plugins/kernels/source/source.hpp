#pragma once

#include "kernels/kernel_provider.hpp"

namespace ksweep::plugin {

// The user's kernel that a TOML file describes. Throws Error if the file is wrong or the kernel does not compile.
std::unique_ptr<Provider> make_source_provider(std::unique_ptr<KernelRunner> runner, const std::string& path);

}  // namespace ksweep::plugin
