#pragma once

#include "python/python_api.hpp"

namespace ksweep::plugin::python {

// The backend for a module whose functions take tensors on an NVIDIA GPU. `module` is the package's Backend, and the
// caller holds the interpreter's lock.
std::unique_ptr<Backend> open_cuda_backend(const Object& module);

}  // namespace ksweep::plugin::python
