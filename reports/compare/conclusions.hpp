#pragma once

#include "reports/compare/summary.hpp"

namespace ksweep {

// Why the answers of some functions were not compared, where another run would mend that.
std::vector<std::string> reasons_to_rerun(const Summary& summary);
// The sentences for Summary::obstacles. `has_overlap` says which backends share a problem with another.
std::vector<std::string> obstacles_in(const Summary& summary, const std::vector<bool>& has_overlap);
// The sentences for Summary::objections.
std::vector<std::string> objections_in(const Summary& summary);
std::vector<std::string> objections_to(const FunctionSummary& function, const Summary& summary);
std::vector<std::string> objections_to_application(const Summary& summary);

// "a, b and c"
std::string labels_of(const std::vector<size_t>& backends, const Summary& summary);

}  // namespace ksweep
