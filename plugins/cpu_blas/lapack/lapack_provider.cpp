#include "cpu_blas/lapack/lapack_provider.hpp"

#include <algorithm>

#include "common/blas_call.hpp"
#include "common/lapack/solver_call.hpp"
#include "cpu_blas/lapack/lapack_call.hpp"
#include "cpu_blas/lapack/lapack_library.hpp"
#include "cpu_blas/lapack/unpivoted_lu.hpp"

namespace ksweep::plugin {
namespace {

class LapackProvider : public Provider {
 public:
  explicit LapackProvider(LapackLibrary library) : library_(std::move(library)), call_(library_.has_wide_integers()) {
    for (const LapackRoutine& routine : lapack_routines()) {
      for (const SolverPrecision& precision : solver_precisions) offer(routine, precision);
    }
  }

  Description describe() override { return {.library = library_.description(), .functions = functions_}; }

  void supports(const Call& call) override {
    if (!library_.has_wide_integers()) BlasCall::require_32_bits(call);
  }

  size_t workspace(const Call& call) override { return call_.plan(entries_[call.function_index()], call); }

  void prepare(const Call& call) override { call_.prepare(call); }

  void run(const Call& call) override {
    const LapackEntry& entry = entries_[call.function_index()];
    if (!entry.arguments.empty()) return call_.run();
    UnpivotedLu{entry.address, gemms_.at(entry.type)}.run(call);
  }

  std::string composition(const Call& call) override {
    const std::string& parts = parts_[call.function_index()];
    if (call.integer("batch") > 1) return "a loop over " + parts;
    return entries_[call.function_index()].routine->made_of.empty() ? "" : "calls of " + parts;
  }

 private:
  void offer(const LapackRoutine& routine, const SolverPrecision& precision) {
    const std::string name = precision.letter + family_in(routine.family, precision.type);
    const std::string part = precision.letter + std::string(routine.made_of);
    const bool is_of_blas = routine.arguments.empty();
    void* address = is_of_blas ? library_.blas_routine(part) : library_.routine(routine.made_of.empty() ? name : part);
    const std::string gemm = precision.letter + std::string("gemm");
    if (is_of_blas) gemms_[precision.type] = library_.blas_routine(gemm);
    if (address == nullptr || (is_of_blas && gemms_[precision.type] == nullptr)) return;

    const bool is_composed = !routine.made_of.empty();
    parts_.push_back(!is_composed ? name : is_of_blas ? part + " and " + gemm : part);
    const std::string note = is_composed ? "composed of " + parts_.back() + "; " : "";
    functions_.push_back({name, note + "with batches composed of single calls", batch_options(), is_composed});
    entries_.push_back({&routine, address, precision.type, words_for(routine.arguments, precision.type)});
  }

  LapackLibrary library_;
  std::vector<Function> functions_;
  std::vector<LapackEntry> entries_;  // by function
  std::vector<std::string> parts_;    // by function: the routines that it calls
  std::map<ksweep_type, void*> gemms_;
  LapackCall call_;
};

}  // namespace

std::unique_ptr<Provider> make_lapack_provider(const Settings& settings, const std::string& blas_path) {
  auto library = LapackLibrary::open(settings, blas_path);
  return library ? std::make_unique<LapackProvider>(std::move(*library)) : nullptr;
}

bool is_solver(std::string_view function) {
  return std::ranges::any_of(lapack_routines(), [&](const LapackRoutine& routine) {
    return std::ranges::any_of(solver_precisions, [&](const SolverPrecision& precision) {
      return function == precision.letter + family_in(routine.family, precision.type);
    });
  });
}

}  // namespace ksweep::plugin
