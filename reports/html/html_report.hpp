#pragma once

#include <memory>

#include "reports/report.hpp"

namespace ksweep {

// One page that needs no other file and no network.
std::unique_ptr<Report> make_html_report(const std::filesystem::path& path, const Summary& summary);

}  // namespace ksweep
