#include "cpu_blas/kernel_choice.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <cstdlib>
#include <fstream>
#include <map>

#include "ksweep/plugin.hpp"

namespace ksweep::plugin {
namespace {

// The newest instructions in OpenBLAS's and BLIS's sets of kernels, as /proc/cpuinfo names them. Neither library checks
// that the CPU has those of a set that it is told to use.
const std::map<std::string, std::string>& needed_features() {
  static const std::map<std::string, std::string> features{{"opteron", "3dnow"},
                                                           {"opteron_sse3", "3dnow"},
                                                           {"nehalem", "sse4_2"},
                                                           {"sandybridge", "avx"},
                                                           {"bulldozer", "fma4"},
                                                           {"piledriver", "fma4"},
                                                           {"steamroller", "fma4"},
                                                           {"excavator", "fma4"},
                                                           {"haswell", "avx2"},
                                                           {"zen", "avx2"},
                                                           {"zen2", "avx2"},
                                                           {"zen3", "avx2"},
                                                           {"zen4", "avx512vl"},
                                                           {"zen5", "avx512vl"},
                                                           {"skylakex", "avx512vl"},
                                                           {"skx", "avx512vl"},
                                                           {"knl", "avx512pf"},
                                                           {"cooperlake", "avx512_bf16"},
                                                           {"sapphirerapids", "amx_bf16"},
                                                           {"armv8sve", "sve"},
                                                           {"armsve", "sve"},
                                                           {"a64fx", "sve"},
                                                           {"neoversev1", "sve"},
                                                           {"armv9sme", "sme"}};
  return features;
}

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

// `is_taken`: whether the set in use is the one that the variable asks for.
void require_usable(const char* variable, const std::string& used, bool is_taken) {
  const std::string asked = variable_text(variable);
  if (asked.empty()) return;
  if (!is_taken) {
    throw Error(KSWEEP_INVALID,
                fmt::format("the library ignores {}={}, and uses its {} kernels", variable, asked, used));
  }
  const auto needed = needed_features().find(boost::to_lower_copy(used));
  if (needed == needed_features().end() || !cpu_lacks(needed->second)) return;
  throw Error(KSWEEP_INVALID, fmt::format("this CPU cannot run the {} kernels of {}={}: it lacks {}", used, variable,
                                          asked, needed->second));
}

}  // namespace

std::string kernels_in_use(const LibraryHelpers& library) {
  if (auto* core = library.find<const char*()>("openblas_get_corename")) {
    constexpr const char* variable = "OPENBLAS_CORETYPE";
    const std::string asked = variable_text(variable);
    std::string used = core();
    // A build with few sets has one for all the oldest CPUs, and reports it under the first of their names.
    const bool is_oldest = boost::iequals(asked, "Prescott") && used == "Katmai";
    require_usable(variable, used, is_oldest || boost::iequals(asked, used));
    return used;
  }
  auto* start = library.find<void()>("bli_init");
  auto* architecture = library.find<int()>("bli_arch_query_id");
  auto* name = library.find<const char*(int)>("bli_arch_string");
  if (start == nullptr || architecture == nullptr || name == nullptr) return "";
  start();
  constexpr const char* variable = "BLIS_ARCH_TYPE";
  const std::string asked = variable_text(variable);
  std::string used = name(architecture());
  // It takes a number, or -1 for its own choice. Older releases read any name as 0.
  require_usable(variable, used,
                 asked == "-1" || asked == std::to_string(architecture()) || boost::iequals(asked, used));
  return used;
}

}  // namespace ksweep::plugin
