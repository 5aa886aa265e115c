#pragma once

#include <span>

#include "kernels/builtin/planner.hpp"

namespace ksweep::plugin {

// A BLAS function in terms of the planner's three operations.
struct BuiltinRoutine {
  std::string_view family;
  bool has_complex;
  void (*plan)(const Call& call, Planner& planner);
};

std::span<const BuiltinRoutine> builtin_routines();

}  // namespace ksweep::plugin
