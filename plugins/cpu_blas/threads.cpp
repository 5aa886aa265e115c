#include "cpu_blas/threads.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

namespace ksweep::plugin {
namespace {

// The names of a library's functions; the last two may be empty.
struct ThreadCalls {
  const char* set_count = "";
  const char* get_count = "";
  const char* set_dynamic = "";  // unless it is given 0, the library may use fewer threads than it reports
  const char* get_limit = "";    // a limit that `get_count` ignores
};

// A library that passes calls on comes before those that it may load, and OpenMP, on which any may be built, last.
constexpr std::array<ThreadCalls, 6> thread_calls{{
    {"flexiblas_set_num_threads", "flexiblas_get_num_threads"},
    {"openblas_set_num_threads", "openblas_get_num_threads"},
    {"bli_thread_set_num_threads", "bli_thread_get_num_threads"},
    {"MKL_Set_Num_Threads", "MKL_Get_Max_Threads", "MKL_Set_Dynamic"},
    {"nvpl_blas_set_num_threads", "nvpl_blas_get_max_threads"},
    {"omp_set_num_threads", "omp_get_max_threads", "omp_set_dynamic", "omp_get_thread_limit"},
}};

std::optional<int> count_after_asking(const LibraryHelpers& library, int count) {
  // A BLIS that was built without threads still reports the count that it was given.
  if (auto* has_threads = library.find<int()>("bli_info_get_enable_threading"); has_threads && has_threads() == 0)
    return 1;
  for (const ThreadCalls& calls : thread_calls) {
    // BLIS's counts have 64 bits and the others' 32. In a register, the wider serves for both.
    auto* set_count = library.find<void(int64_t)>(calls.set_count);
    auto* get_count = library.find<int()>(calls.get_count);
    if (set_count == nullptr || get_count == nullptr) continue;
    if (auto* set_dynamic = library.find<void(int)>(calls.set_dynamic)) set_dynamic(0);
    set_count(count);
    auto* get_limit = library.find<int()>(calls.get_limit);
    return get_limit != nullptr ? std::min(get_count(), get_limit()) : get_count();
  }
  return std::nullopt;
}

}  // namespace

void set_thread_variables(const Settings& settings) {
  // Idle threads that spin would take the cores from the other workers.
  setenv("OPENBLAS_THREAD_TIMEOUT", "18", 0);
  setenv("GOMP_SPINCOUNT", "10000", 0);
  const auto threads = settings.get("threads");
  if (!threads) return;
  if (threads->empty() || threads->size() > 4 || threads->starts_with('0') ||
      threads->find_first_not_of("0123456789") != std::string::npos) {
    throw Error(KSWEEP_INVALID, fmt::format("threads must be a number from 1, not '{}'", *threads));
  }
  for (const char* name : {"OPENBLAS_NUM_THREADS", "BLIS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS"}) {
    setenv(name, threads->c_str(), 1);
  }
  // These divide the work of one loop or one part of a library, and would overrule the count.
  for (const char* name :
       {"BLIS_JC_NT", "BLIS_PC_NT", "BLIS_IC_NT", "BLIS_JR_NT", "BLIS_IR_NT", "MKL_DOMAIN_NUM_THREADS"})
    unsetenv(name);
}

std::string set_threads(const LibraryHelpers& library, const Settings& settings) {
  const auto setting = settings.get("threads");
  if (!setting) return "";
  const int wanted = std::stoi(*setting);
  const auto count = count_after_asking(library, wanted);
  if (!count) return "threads not confirmed";
  return fmt::format("{} thread{}{}", *count, *count == 1 ? "" : "s",
                     *count == wanted ? "" : fmt::format(" and not the {} asked for", wanted));
}

}  // namespace ksweep::plugin
