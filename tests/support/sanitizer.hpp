#pragma once

#include <iostream>

namespace ksweep::test {

// AddressSanitizer replaces malloc, so there is then no watched heap, and neither valgrind nor Oclgrind can run
// the program.
// Says that the test was skipped if it returns false.
inline bool has_plain_heap() {
#ifdef __SANITIZE_ADDRESS__
  std::cout << "SKIPPED: a test that needs the usual malloc, which AddressSanitizer has replaced" << std::endl;
  return false;
#else
  return true;
#endif
}

}  // namespace ksweep::test
