#pragma once

#include <memory>

#include "report/report.hpp"

namespace ksweep {

// One page that needs no other file and no network.
std::unique_ptr<Report> make_html_report(const std::filesystem::path& path, const Summary& summary);

}  // namespace ksweep
