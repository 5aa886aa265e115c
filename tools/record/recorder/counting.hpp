#pragma once

#include "tools/record/recorder/signature.hpp"

namespace ksweep::recording {

// Counts one call. Any thread of any process may do so at any time.
void count_call(CallTable& table, const Signature& signature, const RawArguments& raw);

}  // namespace ksweep::recording
