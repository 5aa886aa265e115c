#pragma once

#include "tools/record/recorder/call_reader.hpp"

namespace ksweep::recording {

// Counts one call. Any thread of any process may do so at any time. Returns its entry, or null if the table is full.
CallEntry* count_call(CallTable& table, const CallReader& reader, const RawArguments& raw);
// The same for a call whose arguments cannot be read.
CallEntry* count_call(CallTable& table, std::string_view symbol, Seen seen);

}  // namespace ksweep::recording
