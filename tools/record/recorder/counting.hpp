#pragma once

#include "tools/record/recorder/call_reader.hpp"

namespace ksweep::recording {

// Counts one call. Any thread of any process may do so at any time.
void count_call(CallTable& table, const CallReader& reader, const RawArguments& raw);

}  // namespace ksweep::recording
