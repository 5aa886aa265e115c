#pragma once

#include <string>

namespace ksweep {

// The most that any file of a user's may hold.
inline constexpr size_t max_input_bytes = size_t{256} << 20U;

// These throw UsageError. The path "-" is standard input.
std::string read_whole_file(const std::string& path);
// Checks that the bytes of that file are text, and drops a byte-order mark.
std::string as_text(std::string text, const std::string& path);

inline std::string read_text_file(const std::string& path) { return as_text(read_whole_file(path), path); }

}  // namespace ksweep
