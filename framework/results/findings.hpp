#pragma once

#include "results/records.hpp"

namespace ksweep {

// The function, the cause, the count and the smallest case, in one line.
std::string summary_of(const Finding& finding);

// As in "cdotc_k+0x137"; empty if there is no backtrace.
std::string_view top_frame_of(std::string_view backtrace);

void add_indices(Finding& finding, const std::vector<uint64_t>& indices);

// Whether a case with this status shows that its function still runs.
inline bool gives_coverage(Status status) { return is_executed(status) || status == Status::skipped; }
// The surprise that functions which a baseline expects did not run.
std::string lost_coverage(const std::string& label, const std::vector<std::string>& functions);
// The error that functions which were asked for did not run.
std::string none_ran(const std::vector<std::string>& functions);

}  // namespace ksweep
