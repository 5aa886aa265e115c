#include "cpu_blas/blas_provider.hpp"

#include <algorithm>
#include <fstream>

#include "common/library_gemm.hpp"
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

// MKL's strided functions take no members that interleave, or that lie closer than their padding makes them.
bool has_plain_strides(const Call& call, int64_t largest_integer) {
  for (const auto* const* operand = call.abi().operands; *operand != nullptr; ++operand) {
    int64_t packed = 0;
    for (int32_t i = 0; i < (*operand)->rank; ++i)
      packed = std::max(packed, (*operand)->extents[i] * std::abs((*operand)->strides[i]));
    const int64_t given = call.integer(("stride" + std::string((*operand)->name)).c_str());
    const int64_t stride = given < 0 ? packed + call.integer("gap") : given;
    if (stride > largest_integer || (stride != 0 && stride < packed)) return false;
  }
  return true;
}

class BlasProvider : public Provider {
 public:
  explicit BlasProvider(const CpuLibrary& library) : library_(library) {
    for (const auto& routine : blas_signatures()) {
      Offered offered{{routine.name}, &routine, library_.find(routine)};
      if (offered.plain.address == nullptr) continue;
      if (routine.facts.has_cpu_batches) {
        // MKL's strided imatcopy wants room for a square matrix in each member, which a batch need not have.
        const bool is_in_place = routine.facts.is_matrix_copy && !routine.takes("B");
        if (!is_in_place) offered.strided = library_.find(routine, "_batch_strided");
        offered.pointers = library_.find(routine, "_batch");
      }
      if (offered.plain.is_fortran() && library_.has_cblas()) offered.function.note = "through its Fortran symbol";
      offered.function.options = with_gemm_extras(routine, offered.batches().options());
      offered_.push_back(offered);
      for (const auto& name : gemms_composed_of(routine)) {
        const auto options = with_gemm_extras(routine, BatchSupport().options());
        offered_.push_back({{name, "composed of " + routine.name, options, true}, &routine, offered.plain});
      }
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

  std::string composition(const Call& call) override {
    const Offered& offered = offered_[call.function_index()];
    return needs_composing(*offered.routine, call) ? composed_gemm_text(*offered.routine, call)
                                                   : batches_for(offered, call).composition(call);
  }

  void prepare(const Call& call) override {
    const Offered& offered = offered_[call.function_index()];
    is_composed_ = needs_composing(*offered.routine, call);
    if (is_composed_) return;
    const BatchForm form = batches_for(offered, call).form_for(call);
    const auto& batched = form == BatchForm::strided ? offered.strided : offered.pointers;
    call_.prepare(*offered.routine, form == BatchForm::single || form == BatchForm::loop ? offered.plain : batched,
                  call, form);
  }

  void run(const Call& call) override {
    const Offered& offered = offered_[call.function_index()];
    is_composed_ ? run_composed_gemm(*offered.routine, offered.plain, call) : call_.run(call);
  }

  const void* extension(std::string_view name) override { return reproducer_.find(name); }

 private:
  struct Offered {
    Function function;
    const Signature* routine;
    CpuLibrary::Entry plain;
    CpuLibrary::Entry strided{};
    CpuLibrary::Entry pointers{};

    BatchSupport batches() const { return {strided.address != nullptr, pointers.address != nullptr}; }
  };

  BatchSupport batches_for(const Offered& offered, const Call& call) const {
    BatchSupport batches = offered.batches();
    if (batches.has_strided && call.integer("batch") > 1)
      batches.has_strided = has_plain_strides(call, library_.has_wide_integers() ? INT64_MAX : INT32_MAX);
    return batches;
  }

  const CpuLibrary& library_;
  std::vector<Offered> offered_;
  RoutineCall call_;
  bool is_composed_ = false;
  Reproducer reproducer_{[this](const Call& call) {
    const Offered& offered = offered_[call.function_index()];
    return cpu_program(offered.plain, *offered.routine, call);
  }};
};

}  // namespace

std::unique_ptr<Provider> make_blas_provider(const CpuLibrary& library) {
  return std::make_unique<BlasProvider>(library);
}

}  // namespace ksweep::plugin
