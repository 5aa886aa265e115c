#include <fstream>

#include "cpu_blas/composed_gemm.hpp"
#include "cpu_blas/stand_alone.hpp"

namespace ksweep::plugin {
namespace {

std::string processor_name() {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("model name")) return line.substr(std::min(line.size(), line.find(':') + 2));
  }
  return "the CPU";
}

class CpuBlas : public Backend {
 public:
  explicit CpuBlas(const Settings& settings) : library_(settings) {
    for (const auto& routine : blas_routines()) {
      const auto entry = library_.find(routine);
      if (entry.address == nullptr) continue;
      const auto options = routine.family == "gemm" ? composed_gemm_options() : std::vector<Option>{};
      const bool is_exception = entry.is_fortran && library_.has_cblas();
      offered_.push_back({{routine.name, is_exception ? "through its Fortran symbol" : "", options}, &routine, entry});
      for (const auto& name : gemms_composed_of(routine))
        offered_.push_back({{name, "composed of " + routine.name, options, true}, &routine, entry});
    }
  }

  Description describe() override {
    Description description{processor_name(), library_.description(), library_.kernels()};
    for (const auto& offered : offered_) description.functions.push_back(offered.function);
    return description;
  }

  void supports(const Call& call) override {
    if (!library_.has_wide_integers()) BlasCall::require_32_bits(call);
  }

  void prepare(const Call& call) override {
    const Offered& offered = offered_[call.function_index()];
    is_composed_ = needs_composing(*offered.routine, call);
    if (!is_composed_) call_.prepare(*offered.routine, offered.entry, call);
  }

  void run(const Call& call) override {
    const Offered& offered = offered_[call.function_index()];
    is_composed_ ? run_composed_gemm(*offered.routine, offered.entry, call) : call_.run(call);
  }

  const void* extension(std::string_view name) override { return reproducer_.find(name); }

 private:
  struct Offered {
    Function function;
    const BlasRoutine* routine;
    CpuLibrary::Entry entry;
  };

  CpuLibrary library_;
  std::vector<Offered> offered_;
  RoutineCall call_;
  bool is_composed_ = false;
  Reproducer reproducer_{[this](const Call& call) {
    const Offered& offered = offered_[call.function_index()];
    return cpu_program(offered.entry, *offered.routine, call);
  }};
};

}  // namespace
}  // namespace ksweep::plugin

const ksweep_plugin* ksweep_plugin_entry() {
  static const ksweep::plugin::Plugin<ksweep::plugin::CpuBlas> plugin(
      "cpu_blas", "a BLAS library on the CPU",
      {{"library", "its path (default: the system's)"},
       {"threads", "how many threads it may use (default: its own choice)"},
       {"interface", "cblas or fortran (default: CBLAS wherever the library has it)"},
       {"integers", "32 or 64 bits (default: detected)"},
       {"prefix", "before its symbols, such as scipy_ (default: detected)"},
       {"suffix", "after its symbols, such as 64_ (default: detected)"}});
  return plugin.abi();
}
