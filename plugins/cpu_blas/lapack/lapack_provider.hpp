#pragma once

#include "common/provider.hpp"

namespace ksweep::plugin {

// Null if there is no LAPACK, and none was asked for.
std::unique_ptr<Provider> make_lapack_provider(const Settings& settings, const std::string& blas_path);

// Whether a LAPACK could provide this function.
bool is_solver(std::string_view function);

}  // namespace ksweep::plugin
