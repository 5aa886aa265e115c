#include "cpu_blas/kernel_choice.hpp"

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <span>

namespace ksweep::plugin {
namespace {

constexpr const char* openblas_variable = "OPENBLAS_CORETYPE";
constexpr const char* blis_variable = "BLIS_ARCH_TYPE";

// A set of kernels, and the newest instructions in it, as /proc/cpuinfo names them. Neither library checks that the CPU
// has those of a set that it is told to use.
struct KernelSet {
  const char* name;
  const char* feature;
};

// clang-format off
constexpr auto openblas_sets = std::to_array<KernelSet>({
    {"Prescott", "pni"}, {"Core2", "ssse3"}, {"Atom", "ssse3"}, {"Nano", "ssse3"}, {"Penryn", "sse4_1"},
    {"Dunnington", "sse4_1"}, {"Nehalem", "sse4_2"}, {"Opteron", "3dnow"}, {"Opteron_SSE3", "3dnow"},
    {"Barcelona", "sse4a"}, {"Bobcat", "sse4a"}, {"Sandybridge", "avx"}, {"Bulldozer", "fma4"}, {"Piledriver", "fma4"},
    {"Steamroller", "fma4"}, {"Excavator", "fma4"}, {"Haswell", "avx2"}, {"Zen", "avx2"}, {"SkylakeX", "avx512vl"},
    {"Cooperlake", "avx512_bf16"}, {"SapphireRapids", "amx_bf16"},
    {"armv8", "asimd"}, {"cortexa53", "asimd"}, {"cortexa55", "asimddp"}, {"cortexa57", "asimd"}, {"falkor", "asimd"},
    {"emag8180", "asimd"}, {"thunderx", "asimd"}, {"thunderx2t99", "atomics"}, {"thunderx3t110", "fcma"},
    {"tsv110", "asimdhp"}, {"neoversen1", "asimddp"}, {"armv8sve", "sve"}, {"a64fx", "sve"}, {"neoversev1", "sve"},
    {"neoversen2", "sve2"}, {"neoversev2", "sve2"}, {"armv9sme", "sme"}});
// BLIS lists its own sets. These are the ones that have no namesake above.
constexpr auto further_blis_sets = std::to_array<KernelSet>({
    {"zen2", "avx2"}, {"zen3", "avx2"}, {"zen4", "avx512vl"}, {"zen5", "avx512vl"}, {"skx", "avx512vl"},
    {"knl", "avx512pf"}, {"armsve", "sve"}});
// clang-format on

bool cpu_lacks(const std::string& feature) {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("flags") || line.starts_with("Features"))
      return (line + " ").find(" " + feature + " ") == std::string::npos;
  }
  return false;
}

std::string variable_text(const char* name) {
  const char* text = std::getenv(name);
  return text != nullptr ? text : "";
}

// What the CPU lacks for a set, or null.
const char* missing_feature(const std::string& name) {
  for (const auto sets : {std::span<const KernelSet>(openblas_sets), std::span<const KernelSet>(further_blis_sets)}) {
    for (const KernelSet& set : sets) {
      if (boost::iequals(set.name, name)) return cpu_lacks(set.feature) ? set.feature : nullptr;
    }
  }
  return nullptr;
}

// `is_taken`: whether the set in use is the one that the variable asks for.
void require_usable(const char* variable, const std::string& used, bool is_taken) {
  const std::string asked = variable_text(variable);
  if (asked.empty()) return;
  if (!is_taken) {
    throw Error(KSWEEP_INVALID,
                fmt::format("the library ignores {}={}, and uses its {} kernels", variable, asked, used));
  }
  if (const char* feature = missing_feature(used)) {
    throw Error(KSWEEP_INVALID, fmt::format("this CPU cannot run the {} kernels of {}={}: it lacks {}", used, variable,
                                            asked, feature));
  }
}

bool is_openblas(const LibraryHelpers& library) { return library.find<void()>("openblas_get_corename") != nullptr; }

// In the order of their numbers, whether or not they are in this build. Empty for another library.
std::vector<std::string> blis_sets(const LibraryHelpers& library) {
  std::vector<std::string> names;
  auto* name = library.find<const char*(int)>("bli_arch_string");
  while (name != nullptr && (names.empty() || names.back() != "generic"))
    names.emplace_back(name(static_cast<int>(names.size())));
  return names;
}

// BLIS aborts when it starts with a set that it was built without, and has no other way to tell.
bool blis_starts(const LibraryHelpers& library) {
  const pid_t child = fork();
  if (child == 0) {
    std::signal(SIGABRT, [](int /*signal*/) { _exit(1); });
    close(STDERR_FILENO);
    library.find<void()>("bli_init")();
    _exit(0);
  }
  int status = 0;
  return child < 0 || (waitpid(child, &status, 0) == child && status == 0);
}

}  // namespace

void set_kernel_variable(const Settings& settings) {
  const auto chosen = settings.get("kernels");
  if (chosen && *chosen != "all") setenv(openblas_variable, chosen->c_str(), 1);
}

void choose_kernels(const LibraryHelpers& library, const Settings& settings) {
  const auto chosen = settings.get("kernels");
  if (!chosen || is_openblas(library)) return;
  unsetenv(openblas_variable);
  const auto names = blis_sets(library);
  if (names.empty()) throw Error(KSWEEP_INVALID, "kernels= needs OpenBLAS or BLIS, and this library is neither");
  if (*chosen == "all") return;
  const auto found = std::ranges::find(names, boost::to_lower_copy(*chosen));
  if (found != names.end()) setenv(blis_variable, std::to_string(found - names.begin()).c_str(), 1);
  if (found == names.end() || !blis_starts(library))
    throw Error(KSWEEP_INVALID, fmt::format("this build of BLIS has no {} kernels", *chosen));
}

std::vector<std::string> possible_kernels(const LibraryHelpers& library) {
  std::vector<std::string> names = blis_sets(library);
  if (is_openblas(library)) std::ranges::transform(openblas_sets, std::back_inserter(names), &KernelSet::name);
  std::erase_if(names, missing_feature);
  return names;
}

std::string kernels_in_use(const LibraryHelpers& library) {
  if (auto* core = library.find<const char*()>("openblas_get_corename")) {
    const std::string asked = variable_text(openblas_variable);
    std::string used = core();
    // A build with few sets has one for all the oldest CPUs, and reports it under the first of their names.
    const bool is_oldest = boost::iequals(asked, "Prescott") && used == "Katmai";
    require_usable(openblas_variable, used, is_oldest || boost::iequals(asked, used));
    return used;
  }
  auto* start = library.find<void()>("bli_init");
  auto* architecture = library.find<int()>("bli_arch_query_id");
  auto* name = library.find<const char*(int)>("bli_arch_string");
  if (start == nullptr || architecture == nullptr || name == nullptr) return "";
  start();
  const std::string asked = variable_text(blis_variable);
  std::string used = name(architecture());
  // It takes a number, or -1 for its own choice. Older releases read any name as 0.
  require_usable(blis_variable, used,
                 asked == "-1" || asked == std::to_string(architecture()) || boost::iequals(asked, used));
  return used;
}

}  // namespace ksweep::plugin
