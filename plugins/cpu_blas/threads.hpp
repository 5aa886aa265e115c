#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "cpu_blas/library_helpers.hpp"
#include "ksweep/plugin.hpp"

namespace ksweep::plugin {

inline constexpr std::array thread_variables{"OPENBLAS_NUM_THREADS", "BLIS_NUM_THREADS", "MKL_NUM_THREADS",
                                             "OMP_NUM_THREADS"};

// A library's functions for its number of threads. Only the first two are always there.
struct ThreadControl {
  void (*set_count)(
      int64_t);  // BLIS's counts have 64 bits and the others' 32. In a register, the wider serves for both
  int (*get_count)();
  void (*set_dynamic)(int);  // unless it is given 0, the library may use fewer threads than it reports
  int (*get_dynamic)();
  int (*get_limit)();  // a limit that `get_count` ignores
  // Its threads wait for each other without ever giving up their cores, even in the smallest calls.
  bool spins;
};

std::optional<ThreadControl> find_thread_control(const LibraryHelpers& library);
bool is_built_without_threads(const LibraryHelpers& library);

// Sets the variables that libraries read when they load. Throws Error if the setting `threads` is no count.
void set_thread_variables(const Settings& settings);

// Gives a loaded library the setting `threads`, and says what it then reports, as in "8 threads". Empty without it.
std::string set_threads(const LibraryHelpers& library, const Settings& settings);

}  // namespace ksweep::plugin
