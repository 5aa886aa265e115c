#include "cli/launcher_rank.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <span>

#include "base/usage_error.hpp"
#include "space/value.hpp"

namespace ksweep {
namespace {

// The names of a launcher's variables.
struct Launcher {
  const char* rank = nullptr;
  const char* count = nullptr;
  const char* local_rank = nullptr;
  const char* local_count = nullptr;
  const char* node_count = nullptr;  // where there is no local count
  bool ends_together = false;
};

// mpirun comes first: within a Slurm job, its ranks inherit the variables of the daemon that srun started.
constexpr std::array launchers{
    Launcher{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE",
             nullptr, true},
    Launcher{"PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID", "MPI_LOCALNRANKS"},  // MPICH and Intel MPI
    Launcher{"FLUX_TASK_RANK", "FLUX_JOB_SIZE", "FLUX_TASK_LOCAL_ID", nullptr, "FLUX_JOB_NNODES"},
    Launcher{"PALS_RANKID", "PMI_SIZE", "PALS_LOCAL_RANKID", "PALS_LOCAL_SIZE"},  // Cray
    Launcher{"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_LOCALID", "SLURM_STEP_TASKS_PER_NODE"},
    Launcher{"SLURM_PROCID", "SLURM_NTASKS", "SLURM_LOCALID", "SLURM_TASKS_PER_NODE"},
};

std::string_view variable(const char* name) {
  const char* text = name != nullptr ? std::getenv(name) : nullptr;
  return text != nullptr ? text : "";
}

// Of a list by node, such as "4(x2),3", the first.
std::optional<uint64_t> number_in(const char* name) {
  const auto text = variable(name);
  if (text.empty()) return std::nullopt;
  try {
    const int64_t number = parse_integer(text.substr(0, text.find_first_of("(,")));
    if (number < 0 || number > INT32_MAX) throw UsageError(fmt::format("'{}' is out of range", text));
    return number;
  } catch (const UsageError& error) {
    throw UsageError(name, error.what());
  }
}

// Flux, PALS and srun can pose as MPICH's launcher, but keep their own names for the place on a machine.
void find_local_place(std::span<const Launcher> candidates, Rank& rank) {
  const auto launcher =
      std::ranges::find_if(candidates, [](const Launcher& one) { return number_in(one.local_rank).has_value(); });
  if (launcher == candidates.end()) return;
  rank.local_rank = number_in(launcher->local_rank);
  const uint64_t nodes = std::max<uint64_t>(1, number_in(launcher->node_count).value_or(rank.shard.count));
  rank.local_count =
      std::max<uint64_t>(1, number_in(launcher->local_count).value_or((rank.shard.count + nodes - 1) / nodes));
}

std::optional<Rank> task_rank() {
  // A batch script is task 0 of SLURM_NTASKS, although no other task runs.
  const bool is_batch_script = variable("ENVIRONMENT") == "BATCH" && variable("SLURM_STEP_NUM_TASKS").empty();
  for (const Launcher& launcher : launchers) {
    if (is_batch_script && std::string_view(launcher.rank) == "SLURM_PROCID") break;
    const auto rank = number_in(launcher.rank);
    const auto count = number_in(launcher.count);
    if (!rank || !count) continue;
    if (*rank >= *count)
      throw UsageError(fmt::format("{} is {}, but {} is only {}", launcher.rank, *rank, launcher.count, *count));
    Rank found{.shard = {*rank + 1, *count}, .ends_together = launcher.ends_together};
    find_local_place({&launcher, launchers.data() + launchers.size()}, found);
    return found;
  }
  if (number_in("PALS_RANKID"))
    throw UsageError("this mpiexec does not tell how many ranks it started; export that number as PMI_SIZE");
  return std::nullopt;
}

std::optional<Shard> array_shard() {
  const auto id = number_in("SLURM_ARRAY_TASK_ID");
  const auto count = number_in("SLURM_ARRAY_TASK_COUNT");
  if (!id || !count) return std::nullopt;
  const uint64_t first = number_in("SLURM_ARRAY_TASK_MIN").value_or(0);
  const uint64_t step = std::max<uint64_t>(1, number_in("SLURM_ARRAY_TASK_STEP").value_or(1));
  const uint64_t last = first + (*count - 1) * step;
  if (*count == 0 || number_in("SLURM_ARRAY_TASK_MAX").value_or(last) != last || *id < first || *id > last ||
      (*id - first) % step != 0) {
    throw UsageError("the job array's indices are not evenly spaced; use a range, as in --array=1-8");
  }
  return Shard{(*id - first) / step + 1, *count};
}

}  // namespace

Rank rank_from_launcher() {
  const auto task = task_rank();
  const auto job = array_shard();
  if (!task && !job)
    throw UsageError(
        "this was not started by srun, a Slurm job array, mpirun, mpiexec or flux run; give I/N, as in 2/4");
  Rank rank = task.value_or(Rank{});
  if (job) {
    const Shard within = rank.shard;
    rank.shard = {(job->number - 1) * within.count + within.number, job->count * within.count};
  }
  rank.shard = Shard::parse(rank.shard.text());  // for its limits
  return rank;
}

// Through PMIx, which Open MPI brings with it, so that ksweep itself needs no MPI.
void wait_for_other_ranks() {
  void* pmix = variable("PMIX_NAMESPACE").empty() ? nullptr : dlopen("libpmix.so.2", RTLD_NOW | RTLD_GLOBAL);
  if (pmix == nullptr) return;
  const auto start = reinterpret_cast<int (*)(void*, void*, size_t)>(dlsym(pmix, "PMIx_Init"));
  const auto fence = reinterpret_cast<int (*)(const void*, size_t, const void*, size_t)>(dlsym(pmix, "PMIx_Fence"));
  const auto finish = reinterpret_cast<int (*)(const void*, size_t)>(dlsym(pmix, "PMIx_Finalize"));
  if (start == nullptr || fence == nullptr || finish == nullptr || start(nullptr, nullptr, 0) != 0) return;
  fence(nullptr, 0, nullptr, 0);
  finish(nullptr, 0);
}

}  // namespace ksweep
