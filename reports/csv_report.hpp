#pragma once

#include <memory>

#include "reports/report.hpp"

namespace ksweep {

// One row for each case, with a column for each option and each metric.
std::unique_ptr<Report> make_csv_report(const std::filesystem::path& path, const Summary& summary);

}  // namespace ksweep
