#include "hip_blas/vendor_blas.hpp"

#include "hip_blas/stand_alone.hpp"
#include "hip_blas/vendor_gemm.hpp"
#include "hip_blas/vendor_routine.hpp"

namespace ksweep::plugin {
namespace {

class VendorBlas : public Provider {
 public:
  VendorBlas(HipDevice& device, const SharedLibrary& library)
      : device_(&device),
        dialect_(library),
        set_pointer_mode_(dialect_.function<int(void*, int)>("setPointerMode")),
        handle_(nullptr, dialect_.function<int(void*)>("destroy")) {
    void* handle = nullptr;
    require_success(dialect_.function<int(void**)>("create")(&handle), "create");
    handle_.reset(handle);
    // By default cuBLAS may add partial sums in the output's type, though the call asks for a wider one.
    constexpr int disallow_reduced_precision_reduction = 16;
    if (auto* set_mode = dialect_.is_cublas() ? dialect_.function<int(void*, int)>("setMathMode") : nullptr)
      require_success(set_mode(handle, disallow_reduced_precision_reduction), "setMathMode");
    for (const auto& routine : blas_signatures()) {
      if (dialect_.symbol(routine.name) != nullptr) offered_.emplace_back(dialect_, routine);
    }
  }

  // Kernels are loaded at their first use, which can take seconds.
  Description describe() override {
    Description description{.library = dialect_.description(handle_.get()),
                            .traits = {KSWEEP_TRAIT_COMPILES_ON_FIRST_USE, KSWEEP_TRAIT_NRM2_NEEDS_POSITIVE_INCREMENT,
                                       KSWEEP_TRAIT_CUTS_SUBNORMAL_PRODUCTS}};
    // rocBLAS documents this of the MI200's matrix instructions.
    if (device_->architecture().starts_with("gfx90a"))
      description.traits.emplace_back(KSWEEP_TRAIT_FLUSHES_16_BIT_SUBNORMALS);
    if (is_nvidia_platform) description.traits.emplace_back(KSWEEP_TRAIT_READS_IMAGINARY_DIAGONAL);
    for (const auto& offered : offered_) {
      const Signature& routine = *offered.routine;
      description.functions.push_back({routine.name, "", with_gemm_extras(routine, offered.batches().options())});
    }
    for (const char* name : mixed_gemms) {
      if (dialect_.has_mixed_gemm()) description.functions.push_back({name, "", library_gemm_options()});
    }
    return description;
  }

  void supports(const Call& call) override {
    BlasCall::require_32_bits(call);
    require_composable_gemm(call);
    if (is_mixed_gemm(call) && is_nvidia_platform) require_cublas_alignment(call);
  }

  std::string composition(const Call& call) override {
    if (!is_mixed_gemm(call) && !has_gemm_extras(call)) return offered_[call.function_index()].composition(call);
    return gemm_composition(call, std::string(call.function()));
  }

  void prepare(const Call& call) override {
    call_.clear();
    call_.add_pointer(handle_.get());
    gemm_.reset();
    if (!is_mixed_gemm(call) && !has_gemm_extras(call))
      return routine_call_.prepare(handle_.get(), offered_[call.function_index()], call);
    require_success(set_pointer_mode_(handle_.get(), 0), "setPointerMode");
    gemm_.emplace(call, dialect_, pointers_, call_);
    void* address = dialect_.symbol(gemm_->function());
    if (address == nullptr) throw Error(KSWEEP_FAILED, "the library has no " + dialect_.name_of(gemm_->function()));
    call_.finish(address, KSWEEP_TYPE_I32);
  }

  void run(const Call& call) override {
    if (!gemm_) return routine_call_.run(call);
    gemm_->form().run(
        *device_, [&] { invoke(gemm_->function()); }, [&] { wait(); });
  }

  void wait() override { check(hipDeviceSynchronize(), "hipDeviceSynchronize"); }

  const void* extension(std::string_view name) override { return reproducer_.find(name); }

 private:
  bool is_mixed_gemm(const Call& call) const { return call.function_index() >= offered_.size(); }

  void invoke(const std::string& function) {
    call_.invoke();
    require_success(static_cast<int>(call_.integer_result()), function);
  }

  void require_success(int status, const std::string& function) const {
    if (status != 0) throw Error(KSWEEP_FAILED, dialect_.name_of(function) + " failed", status);
  }

  HipDevice* device_;
  Dialect dialect_;
  int (*set_pointer_mode_)(void*, int);
  std::unique_ptr<void, int (*)(void*)> handle_;
  std::vector<VendorRoutine> offered_;
  VendorRoutineCall routine_call_{dialect_};
  ForeignCall call_;
  std::optional<VendorGemm> gemm_;
  DeviceTable pointers_;
  Reproducer reproducer_{[this](const Call& call) {
    if (is_mixed_gemm(call))
      throw Error(KSWEEP_UNSUPPORTED, "there is no stand-alone program for " + std::string(call.function()));
    return vendor_program(dialect_, *offered_.at(call.function_index()).routine, call);
  }};
};

}  // namespace

std::unique_ptr<Provider> make_vendor_blas(HipDevice& device, const SharedLibrary& library) {
  return std::make_unique<VendorBlas>(device, library);
}

}  // namespace ksweep::plugin
