#pragma once

#include "common/provider.hpp"
#include "common/shared_library.hpp"

namespace ksweep::plugin {

// hipBLAS or cuBLAS, whichever the library is.
std::unique_ptr<Provider> make_vendor_blas(const SharedLibrary& library);

}  // namespace ksweep::plugin
