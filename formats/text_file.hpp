#pragma once

#include <string>

namespace ksweep {

// The most that any file of a user's may hold.
inline constexpr size_t max_input_bytes = size_t{256} << 20U;

// The whole of a UTF-8 file ("-" is standard input), without a byte-order mark. Throws UsageError.
std::string read_text_file(const std::string& path);

}  // namespace ksweep
