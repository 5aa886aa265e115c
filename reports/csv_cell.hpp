#pragma once

#include <string>
#include <string_view>

namespace ksweep {

// A user's text as one cell that a spreadsheet shows as text.
std::string csv_cell(std::string_view text);

}  // namespace ksweep
