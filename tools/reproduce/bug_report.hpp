#pragma once

#include "reports/entries.hpp"
#include "tools/reproduce/reproducer.hpp"

namespace ksweep {

// Markdown for a library's bug tracker. `reproducer` is null if there is no program; `file` is its name.
std::string bug_report(const FindingEntry& entry, const BackendInfo& backend, const Reproducer* reproducer,
                       const std::string& file);

}  // namespace ksweep
