// GeniePIM's files are comma-separated, so people edit them in spreadsheets. These read what comes back.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace ksweep::geniepim {

using Warn = std::function<void(const std::string& message)>;

// Calls `take` for each line of a file, numbered from 1, and adds the place to any UsageError that it throws.
void each_line(const std::string& path, const std::function<void(std::string_view line, size_t number)>& take);

// Spreadsheets in some languages save with semicolons or tabs. This is the commonest of those and the comma.
char separator_of(std::string_view line);

// Trimmed and unquoted, without the empty cells that pad a short row. Throws UsageError at an open quote.
std::vector<std::string> cells_of(std::string_view line, char separator);

// Takes "4096.0" too. Throws UsageError, with the likely cause.
int64_t parse_whole_number(std::string_view text);

}  // namespace ksweep::geniepim
