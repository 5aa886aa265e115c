#pragma once

#include <string>

namespace ksweep {

// How workers are started.
struct Launch {
  std::string launcher;        // a command, such as valgrind, that takes the worker's own as its last arguments
  bool is_in_process = false;  // the worker is a thread of the host, where a debugger sees it
};

// The choice is the whole program's. Make it before any backend is opened.
inline Launch& chosen_launch() {
  static Launch launch;
  return launch;
}

}  // namespace ksweep
