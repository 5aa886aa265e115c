#include "cpu_blas/blas_provider.hpp"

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

class BlasProvider : public Provider {
 public:
  explicit BlasProvider(const CpuLibrary& library) : library_(library) {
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
    description.traits = {KSWEEP_TRAIT_CONCURRENT_CALLERS};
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

  const CpuLibrary& library_;
  std::vector<Offered> offered_;
  RoutineCall call_;
  bool is_composed_ = false;
  Reproducer reproducer_{[this](const Call& call) {
    const Offered& offered = offered_[call.function_index()];
    return cpu_program(offered.entry, *offered.routine, call);
  }};
};

}  // namespace

std::unique_ptr<Provider> make_blas_provider(const CpuLibrary& library) {
  return std::make_unique<BlasProvider>(library);
}

}  // namespace ksweep::plugin
