#include "cpu_blas/blas_provider.hpp"

#include <algorithm>
#include <fstream>
#include <map>
#include <optional>

#include "common/library_gemm.hpp"
#include "cpu_blas/composed_gemm.hpp"
#include "cpu_blas/illegal_argument.hpp"
#include "cpu_blas/stand_alone.hpp"
#include "cpu_blas/xerbla.hpp"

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
    for (const auto& routine : blas_signatures()) offer(routine);
  }

  Description describe() override {
    Description description{processor_name(), library_.description(), library_.kernels()};
    description.traits = {KSWEEP_TRAIT_CONCURRENT_CALLERS};
    for (auto& offered : offered_) description.functions.push_back(std::move(offered.function));
    return description;
  }

  void supports(const Call& call) override {
    if (!library_.has_wide_integers()) BlasCall::require_32_bits(call);
    if (has_illegal_argument(call) &&
        (batches_for(call).form_for(call) != BatchForm::single || !composition(call).empty()))
      throw Error(KSWEEP_UNSUPPORTED, "only a single call of the library can have an illegal argument");
  }

  std::string composition(const Call& call) override {
    const Signature& routine = *offered_[call.function_index()].routine;
    return needs_composing(routine, call) ? composed_gemm_text(routine, call) : batches_for(call).composition(call);
  }

  void prepare(const Call& call) override {
    library_.threads().apply(call);
    const Signature& routine = *offered_[call.function_index()].routine;
    is_composed_ = needs_composing(routine, call);
    if (is_composed_) return;
    const Entries& entries = entries_for(call);
    const BatchForm form = batches_for(call).form_for(call);
    const auto& batched = form == BatchForm::strided ? entries.strided : entries.pointers;
    call_.prepare(routine, form == BatchForm::single || form == BatchForm::loop ? entries.plain : batched, call, form);
  }

  void run(const Call& call) override {
    const Signature& routine = *offered_[call.function_index()].routine;
    if (has_illegal_argument(call)) call_.run_illegally(call);
    const XerblaWatch watch;
    is_composed_ ? run_composed_gemm(routine, entries_for(call).plain, call) : call_.run(call);
    // No standard says that a matrix copy takes an empty matrix, and there is nothing to do for one.
    if (routine.facts.is_matrix_copy && (call.integer("M") == 0 || call.integer("N") == 0)) return;
    watch.require_no_refusal();
  }

  const void* extension(std::string_view name) override { return reproducer_.find(name); }

 private:
  struct Entries {
    CpuLibrary::Entry plain{};
    CpuLibrary::Entry strided{};
    CpuLibrary::Entry pointers{};

    BatchSupport batches() const { return {strided.address != nullptr, pointers.address != nullptr}; }
  };
  struct Offered {
    Function function;  // until it is described
    const Signature* routine;
    Entries usual;
    std::map<LibraryInterface, Entries> others{};  // found at their first use
  };

  // With no interface, each through CBLAS if the library has that.
  Entries find_entries(const Signature& routine, std::optional<LibraryInterface> interface) const {
    const auto find = [&](const char* variant) {
      return interface ? library_.find(routine, *interface, variant) : library_.find(routine, variant);
    };
    Entries entries{find("")};
    if (entries.plain.address == nullptr || !routine.facts.has_cpu_batches) return entries;
    // MKL's strided imatcopy wants room for a square matrix in each member, which a batch need not have.
    const bool is_in_place = routine.facts.is_matrix_copy && !routine.takes("B");
    if (!is_in_place) entries.strided = find("_batch_strided");
    entries.pointers = find("_batch");
    return entries;
  }

  void offer(const Signature& routine) {
    const Entries usual = find_entries(routine, std::nullopt);
    if (usual.plain.address == nullptr) return;
    const bool has_cblas = !usual.plain.is_fortran();
    const bool has_fortran = !has_cblas || library_.find(routine, LibraryInterface::fortran).address != nullptr;
    Function function{routine.name, !has_cblas && library_.has_cblas() ? "through its Fortran symbol" : "",
                      with_gemm_extras(routine, usual.batches().options())};
    add_interface_option(routine, has_cblas, has_fortran, function.options);
    library_.threads().add_to(function.options);
    if (!reports_to_us_) reports_to_us_ = takes_our_xerbla(library_.helpers(), usual.plain.address);
    // BLAS checks no argument of a routine on vectors, and no standard covers the matrix copies.
    if (*reports_to_us_ && routine.has_matrix && !routine.facts.is_matrix_copy)
      add_illegal_option(routine, function.options);
    offered_.push_back({std::move(function), &routine, usual});
    for (const auto& name : gemms_composed_of(routine)) {
      const auto options = with_gemm_extras(routine, BatchSupport().options());
      offered_.push_back({{name, "composed of " + routine.name, options, true}, &routine, {usual.plain}});
    }
  }

  const Entries& entries_for(const Call& call) {
    Offered& offered = offered_[call.function_index()];
    const auto usual = offered.usual.plain.is_fortran() ? LibraryInterface::fortran : LibraryInterface::cblas;
    const LibraryInterface interface = interface_of(call, usual);
    if (interface == usual) return offered.usual;
    const auto [known, is_new] = offered.others.try_emplace(interface);
    if (is_new) known->second = find_entries(*offered.routine, interface);
    return known->second;
  }

  BatchSupport batches_for(const Call& call) {
    BatchSupport batches = entries_for(call).batches();
    if (batches.has_strided && call.integer("batch") > 1)
      batches.has_strided = has_plain_strides(call, library_.has_wide_integers() ? INT64_MAX : INT32_MAX);
    return batches;
  }

  const CpuLibrary& library_;
  std::vector<Offered> offered_;
  RoutineCall call_;
  bool is_composed_ = false;
  std::optional<bool> reports_to_us_;  // through xerbla
  Reproducer reproducer_{[this](const Call& call) {
    const Signature& routine = *offered_[call.function_index()].routine;
    if (needs_composing(routine, call))
      throw Error(KSWEEP_UNSUPPORTED, "it is no call of the library, but " + composed_gemm_text(routine, call));
    prepare(call);
    return cpu_program(library_, routine, call_, call);
  }};
};

}  // namespace

std::unique_ptr<Provider> make_blas_provider(const CpuLibrary& library) {
  return std::make_unique<BlasProvider>(library);
}

}  // namespace ksweep::plugin
