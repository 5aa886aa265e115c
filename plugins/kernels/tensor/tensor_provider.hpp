#pragma once

#include "kernels/kernel_provider.hpp"

namespace ksweep::plugin {

// The tensor functions on our own kernels. Beside a vendor's library they are swept only by name, since they do not
// test it. Throws Error if the tuning file is wrong.
std::unique_ptr<Provider> make_tensor_kernel_provider(std::unique_ptr<KernelRunner> runner,
                                                      const std::optional<std::string>& tuning_path,
                                                      bool is_beside_vendor);

}  // namespace ksweep::plugin
