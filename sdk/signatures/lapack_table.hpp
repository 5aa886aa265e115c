#pragma once

#include "signatures/signature.hpp"

namespace ksweep {

// The rows of lapack.cpp, with which lapack_signatures starts.
const std::vector<Signature>& lapack_table();

}  // namespace ksweep
