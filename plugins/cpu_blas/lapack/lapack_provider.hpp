#pragma once

#include "common/provider.hpp"

namespace ksweep::plugin {

// Null if there is no LAPACK, and none was asked for.
std::unique_ptr<Provider> make_lapack_provider(const Settings& settings);

}  // namespace ksweep::plugin
