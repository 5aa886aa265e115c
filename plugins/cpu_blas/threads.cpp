#include "cpu_blas/threads.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

namespace ksweep::plugin {
namespace {

// The names of the functions of a ThreadControl.
struct ThreadCalls {
  const char* set_count = "";
  const char* get_count = "";
  const char* set_dynamic = "";
  const char* get_dynamic = "";
  const char* get_limit = "";
  bool spins = false;
};

// A library that passes calls on comes before those that it may load, and OpenMP, on which any may be built, last.
constexpr std::array<ThreadCalls, 6> thread_calls{{
    {"flexiblas_set_num_threads", "flexiblas_get_num_threads"},
    {"openblas_set_num_threads", "openblas_get_num_threads"},
    {.set_count = "bli_thread_set_num_threads", .get_count = "bli_thread_get_num_threads", .spins = true},
    {"MKL_Set_Num_Threads", "MKL_Get_Max_Threads", "MKL_Set_Dynamic", "MKL_Get_Dynamic"},
    {"nvpl_blas_set_num_threads", "nvpl_blas_get_max_threads"},
    {"omp_set_num_threads", "omp_get_max_threads", "omp_set_dynamic", "omp_get_dynamic", "omp_get_thread_limit"},
}};

std::optional<int> count_after_asking(const LibraryHelpers& library, int count) {
  if (is_built_without_threads(library)) return 1;
  const auto control = find_thread_control(library);
  if (!control) return std::nullopt;
  if (control->set_dynamic != nullptr) control->set_dynamic(0);
  control->set_count(count);
  return control->get_limit != nullptr ? std::min(control->get_count(), control->get_limit()) : control->get_count();
}

}  // namespace

std::optional<ThreadControl> find_thread_control(const LibraryHelpers& library) {
  for (const ThreadCalls& calls : thread_calls) {
    auto* set_count = library.find<void(int64_t)>(calls.set_count);
    auto* get_count = library.find<int()>(calls.get_count);
    if (set_count == nullptr || get_count == nullptr) continue;
    return ThreadControl{set_count,
                         get_count,
                         library.find<void(int)>(calls.set_dynamic),
                         library.find<int()>(calls.get_dynamic),
                         library.find<int()>(calls.get_limit),
                         calls.spins};
  }
  return std::nullopt;
}

// Such a BLIS still reports the count that it was given.
bool is_built_without_threads(const LibraryHelpers& library) {
  return std::ranges::any_of(std::array{"bli_info_get_enable_threading", "openblas_get_parallel"},
                             [&](const char* name) {
                               auto* has_threads = library.find<int()>(name);
                               return has_threads != nullptr && has_threads() == 0;
                             });
}

void set_thread_variables(const Settings& settings) {
  // Idle threads that spin would take the cores from the other workers.
  setenv("OPENBLAS_THREAD_TIMEOUT", "18", 0);
  setenv("GOMP_SPINCOUNT", "10000", 0);
  setenv("KMP_BLOCKTIME", "1", 0);
  const auto threads = settings.get("threads");
  if (!threads) return;
  if (threads->empty() || threads->size() > 4 || threads->starts_with('0') ||
      threads->find_first_not_of("0123456789") != std::string::npos) {
    throw Error(KSWEEP_INVALID, fmt::format("threads must be a number from 1, not '{}'", *threads));
  }
  for (const char* name : thread_variables) setenv(name, threads->c_str(), 1);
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
