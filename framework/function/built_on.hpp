#pragma once

#include <string_view>

namespace ksweep {

// A family registers these to say which routines, by their documentation, do their work through another. A wrong value
// has no backtrace, so nothing else shows that two findings may be one fault.
struct BuiltOn {
  std::string_view routine;  // names without the precision, as in Function::family
  std::string_view users;    // separated by spaces
};

}  // namespace ksweep
