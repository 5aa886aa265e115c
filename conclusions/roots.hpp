// Joins the findings that have one root cause. Two faults that are shown as one are worse than one that is shown as
// two, so every join rests on something that was seen.
#pragma once

#include <functional>
#include <span>

#include "findings/cause.hpp"

namespace ksweep {

struct GroupedCauses {
  Finding finding;
  std::vector<const Cause*> causes;  // the main one first
};

// Sets the roots of one backend's findings. `was_tested` says whether many cases of a function have passed.
void assign_roots(std::span<GroupedCauses> groups, const std::function<bool(const std::string&)>& was_tested);

// See Concluder.
void join_kernel_sets(std::vector<Finding>& findings, std::span<const BackendRecord> backends);

}  // namespace ksweep
