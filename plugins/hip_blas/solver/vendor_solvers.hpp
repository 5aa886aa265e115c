#pragma once

#include "common/provider.hpp"
#include "common/shared_library.hpp"

namespace ksweep::plugin {

// The solvers of the setting `solver`, or else of the library that goes with `blas`; and those of `blas` itself.
// Null if there is neither, or if the setting is "none".
std::unique_ptr<Provider> make_vendor_solvers(const std::optional<SharedLibrary>& blas, const Settings& settings);

}  // namespace ksweep::plugin
