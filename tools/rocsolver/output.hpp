// What rocsolver-bench prints, which scripts read by position.
#pragma once

#include "backend/backend_info.hpp"
#include "tools/rocsolver/request.hpp"

namespace ksweep::rocsolver {

std::string help_text();
std::string banner(const BackendInfo& backend, int64_t device);
// A heading between rules, a row of names and a row of values.
std::string table(std::string_view heading, const std::vector<Column>& columns);
std::string row_of_values(const std::vector<Column>& columns);
std::string notice_text(std::string_view first_line);
std::string_view first_line_of(Notice notice);

}  // namespace ksweep::rocsolver
