#pragma once

#include <memory>

#include "reports/report.hpp"

namespace ksweep {

// A summary that fits a pull request's comment.
std::unique_ptr<Report> make_markdown_report(const std::filesystem::path& path, const Summary& summary);

}  // namespace ksweep
