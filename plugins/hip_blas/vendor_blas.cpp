#include "hip_blas/vendor_blas.hpp"

#include "common/element_size.hpp"
#include "hip_blas/stand_alone.hpp"
#include "hip_blas/vendor_gemm.hpp"

namespace ksweep::plugin {
namespace {

void conjugate_on_device(const ksweep_operand& vector) {
  std::vector<std::byte> copy((vector.buffer_elements - vector.offset) * element_size(vector.type));
  check(hipMemcpy(copy.data(), HipDevice::address_of(vector), copy.size(), hipMemcpyDeviceToHost), "hipMemcpy");
  conjugate_vector(vector, copy.data());
  check(hipMemcpy(HipDevice::address_of(vector), copy.data(), copy.size(), hipMemcpyHostToDevice), "hipMemcpy");
}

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
    for (const auto& routine : blas_routines()) {
      if (void* address = dialect_.symbol(routine.name)) offered_.emplace_back(&routine, address);
    }
  }

  // Kernels are loaded at their first use, which can take seconds.
  Description describe() override {
    Description description{.library = dialect_.description(handle_.get()),
                            .traits = {KSWEEP_TRAIT_COMPILES_ON_FIRST_USE, KSWEEP_TRAIT_NRM2_NEEDS_POSITIVE_INCREMENT}};
    // rocBLAS documents this of the MI200's matrix instructions.
    if (device_->architecture().starts_with("gfx90a"))
      description.traits.emplace_back(KSWEEP_TRAIT_FLUSHES_16_BIT_SUBNORMALS);
    if (is_nvidia_platform) description.traits.emplace_back(KSWEEP_TRAIT_READS_IMAGINARY_DIAGONAL);
    for (const auto& [routine, address] : offered_) {
      const bool has_batches =
          routine->family == "gemm" && dialect_.symbol(routine->name + "StridedBatched") != nullptr;
      description.functions.push_back(
          {routine->name, "", has_batches ? library_gemm_options() : std::vector<Option>{}});
    }
    for (const char* name : mixed_gemms) {
      if (dialect_.has_mixed_gemm()) description.functions.push_back({name, "", library_gemm_options()});
    }
    return description;
  }

  void supports(const Call& call) override {
    BlasCall::require_32_bits(call);
    if (is_mixed_gemm(call) && is_nvidia_platform) require_cublas_alignment(call);
  }

  void prepare(const Call& call) override {
    call_.clear();
    call_.add_pointer(handle_.get());
    gemm_.reset();
    if (!is_mixed_gemm(call) && !is_extended_gemm(call)) return prepare_routine(call);
    require_success(set_pointer_mode_(handle_.get(), 0), "setPointerMode");
    gemm_.emplace(call, dialect_, pointers_, call_);
    void* address = dialect_.symbol(gemm_->function());
    if (address == nullptr) throw Error(KSWEEP_FAILED, "the library has no " + dialect_.name_of(gemm_->function()));
    call_.finish(address, KSWEEP_TYPE_I32);
  }

  void run(const Call& call) override {
    if (!gemm_) return run_routine(call);
    gemm_->form().run(
        *device_, [&] { invoke(gemm_->function()); }, [&] { wait(); });
  }

  void wait() override { check(hipDeviceSynchronize(), "hipDeviceSynchronize"); }

  const void* extension(std::string_view name) override { return reproducer_.find(name); }

 private:
  bool is_mixed_gemm(const Call& call) const { return call.function_index() >= offered_.size(); }

  void prepare_routine(const Call& call) {
    const auto& [routine, address] = offered_[call.function_index()];
    blas_.read(*routine, call);
    conjugated_ = blas_.make_column_major();
    const bool has_scalars_on_device = routine->family.starts_with("rot") && routine->family != "rot";
    require_success(set_pointer_mode_(handle_.get(), has_scalars_on_device ? 1 : 0), "setPointerMode");

    const auto add_all = [&](std::span<const BlasArgument> arguments) {
      for (const auto& argument : arguments) std::visit([&](const auto& value) { add(value); }, argument.value);
    };
    add_all(blas_.arguments());
    if (routine->family == "trmm" && dialect_.trmm_has_output()) add_all(std::span(blas_.arguments()).last(2));
    if (const auto* result = blas_.result())
      call_.add_pointer(result->type == KSWEEP_TYPE_I64 ? &index_ : result->data);
    call_.finish(address, KSWEEP_TYPE_I32);
  }

  void run_routine(const Call& call) {
    index_ = -1;
    for (const auto* vector : conjugated_) conjugate_on_device(*vector);
    invoke(blas_.routine().name);
    for (const auto* vector : conjugated_) conjugate_on_device(*vector);
    const auto* result = blas_.result();
    if (result != nullptr && result->type == KSWEEP_TYPE_I64)
      *static_cast<int64_t*>(result->data) = index_from_zero(index_, call);
  }

  void invoke(const std::string& function) {
    call_.invoke();
    require_success(static_cast<int>(call_.integer_result()), function);
  }

  void require_success(int status, const std::string& function) const {
    if (status != 0) throw Error(KSWEEP_FAILED, dialect_.name_of(function) + " failed", status);
  }

  void add(BlasFlag flag) { call_.add_integer(dialect_.code_of(flag)); }
  void add(int64_t integer) { call_.add_integer(integer); }
  void add(const BlasScalar& scalar) {
    call_.add_number(scalar.type, scalar.value);
    call_.pass_by_address();
  }
  void add(const ksweep_operand* operand) { call_.add_pointer(HipDevice::address_of(*operand)); }

  HipDevice* device_;
  Dialect dialect_;
  int (*set_pointer_mode_)(void*, int);
  std::unique_ptr<void, int (*)(void*)> handle_;
  std::vector<std::pair<const BlasRoutine*, void*>> offered_;
  BlasCall blas_;
  ForeignCall call_;
  std::vector<const ksweep_operand*> conjugated_;
  int32_t index_ = 0;
  std::optional<VendorGemm> gemm_;
  DeviceTable pointers_;
  Reproducer reproducer_{
      [this](const Call& call) { return vendor_program(dialect_, *offered_.at(call.function_index()).first, call); }};
};

}  // namespace

std::unique_ptr<Provider> make_vendor_blas(HipDevice& device, const SharedLibrary& library) {
  return std::make_unique<VendorBlas>(device, library);
}

}  // namespace ksweep::plugin
