#pragma once

#include <memory>

#include "reports/report.hpp"

namespace ksweep {

// JUnit XML, in the dialect that GitLab and Jenkins read.
std::unique_ptr<Report> make_junit_report(const std::filesystem::path& path, const Summary& summary);

}  // namespace ksweep
