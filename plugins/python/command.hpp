#pragma once

#include "ksweep/plugin.hpp"

namespace ksweep::plugin::python {

// The words that start the interpreter which these settings name, as a worker. Throws Error.
std::vector<std::string> interpreter_command(const Settings& settings);

}  // namespace ksweep::plugin::python
