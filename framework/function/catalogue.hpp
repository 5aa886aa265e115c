#pragma once

#include <deque>

#include "base/registry.hpp"
#include "function/function.hpp"

namespace ksweep {

// Each family that is built in registers one of these.
struct BuiltInFamily {
  std::string_view group;  // what --function takes for all of it
  void (*add_functions)(std::vector<Function>&);
  // Its names are common ones, such as "softmax", which a plugin or an outside family may mean in its own way.
  bool yields_names = false;
};

// Every function that the host can check.
const std::deque<Function>& catalogue();
// The same, but quick: some are only outlines (Function::complete).
const std::deque<Function>& catalogue_outlines();
// The one of that name, or null. It is complete, and as quick to get.
const Function* standard_function(std::string_view name);
// Whether the function is of a built-in family that yields its names.
bool yields_its_name(const Function& function);
// It takes the place of any function of that name. Call it before any backend is opened.
void add_to_catalogue(Function function);

}  // namespace ksweep
