#include "hip_blas/vendor_blas.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "common/blas_call.hpp"
#include "common/element_size.hpp"
#include "common/foreign_call.hpp"
#include "hip_blas/hip_device.hpp"

namespace ksweep::plugin {
namespace {

// How the two libraries differ. Both are column-major, and take a handle first and scalars by address.
class Dialect {
 public:
  explicit Dialect(const SharedLibrary& library)
      : library_(library), is_cublas_(library.own_symbol("cublasCreate_v2") != nullptr) {
    if (symbol("create") == nullptr) throw Error(KSWEEP_UNSUPPORTED, library.path() + " is neither hipBLAS nor cuBLAS");
  }

  std::string name_of(std::string function) const {
    function[0] = static_cast<char>(std::toupper(function[0]));
    return is_cublas_ ? "cublas" + function + "_v2" : "hipblas" + function;
  }
  void* symbol(const std::string& function) const { return library_.own_symbol(name_of(function)); }
  template <class Signature>
  Signature* function(const std::string& name) const {
    return reinterpret_cast<Signature*>(symbol(name));
  }

  int code_of(BlasFlag flag) const {
    using enum BlasFlag;
    if (!is_cublas_) return static_cast<int>(flag);
    return flag == adjoint ? 2 : flag == transposed || flag == upper || flag == unit || flag == right ? 1 : 0;
  }

  // It has a separate output, except in hipBLAS before version 2.
  bool trmm_has_output() const {
    return is_cublas_ ||
           !(file_version().starts_with('0') || file_version().starts_with("1.") || file_version() == "1");
  }

  std::string description(void* handle) const {
    int version = 0;
    if (is_cublas_) function<int(void*, int*)>("getVersion")(handle, &version);
    const auto number =
        is_cublas_ ? fmt::format("{}.{}.{}", version / 10000, version / 100 % 100, version % 100) : file_version();
    return fmt::format("{} {}{}[{}]", is_cublas_ ? "cuBLAS" : "hipBLAS", number, number.empty() ? "" : " ",
                       library_.path());
  }

 private:
  std::string file_version() const {
    const size_t place = library_.path().rfind(".so.");
    return place == std::string::npos ? "" : library_.path().substr(place + 4);
  }

  SharedLibrary library_;
  bool is_cublas_;
};

void conjugate_on_device(const ksweep_operand& vector) {
  std::vector<std::byte> copy((vector.buffer_elements - vector.offset) * element_size(vector.type));
  check(hipMemcpy(copy.data(), HipDevice::address_of(vector), copy.size(), hipMemcpyDeviceToHost), "hipMemcpy");
  conjugate_vector(vector, copy.data());
  check(hipMemcpy(HipDevice::address_of(vector), copy.data(), copy.size(), hipMemcpyHostToDevice), "hipMemcpy");
}

class VendorBlas : public Provider {
 public:
  explicit VendorBlas(const SharedLibrary& library)
      : dialect_(library),
        set_pointer_mode_(dialect_.function<int(void*, int)>("setPointerMode")),
        handle_(nullptr, dialect_.function<int(void*)>("destroy")) {
    void* handle = nullptr;
    require_success(dialect_.function<int(void**)>("create")(&handle), "create");
    handle_.reset(handle);
    for (const auto& routine : blas_routines()) {
      if (void* address = dialect_.symbol(routine.name)) offered_.emplace_back(&routine, address);
    }
  }

  // Kernels are loaded at their first use, which can take seconds.
  Description describe() override {
    Description description{.library = dialect_.description(handle_.get()),
                            .traits = {KSWEEP_TRAIT_COMPILES_ON_FIRST_USE}};
    for (const auto& [routine, address] : offered_) description.functions.push_back({routine->name});
    return description;
  }

  void supports(const Call& call) override { BlasCall::require_32_bits(call); }

  void prepare(const Call& call) override {
    const auto& [routine, address] = offered_[call.function_index()];
    blas_.read(*routine, call);
    conjugated_ = blas_.make_column_major();
    const bool has_scalars_on_device = routine->family.starts_with("rot") && routine->family != "rot";
    require_success(set_pointer_mode_(handle_.get(), has_scalars_on_device ? 1 : 0), "setPointerMode");

    call_.clear();
    call_.add_pointer(handle_.get());
    const auto add_all = [&](std::span<const BlasArgument> arguments) {
      for (const auto& argument : arguments) std::visit([&](const auto& value) { add(value); }, argument.value);
    };
    add_all(blas_.arguments());
    if (routine->family == "trmm" && dialect_.trmm_has_output()) add_all(std::span(blas_.arguments()).last(2));
    if (const auto* result = blas_.result())
      call_.add_pointer(result->type == KSWEEP_TYPE_I64 ? &index_ : result->data);
    call_.finish(address, KSWEEP_TYPE_I32);
  }

  void run(const Call& call) override {
    index_ = -1;
    for (const auto* vector : conjugated_) conjugate_on_device(*vector);
    call_.invoke();
    require_success(static_cast<int>(call_.integer_result()), blas_.routine().name);
    for (const auto* vector : conjugated_) conjugate_on_device(*vector);
    const auto* result = blas_.result();
    if (result != nullptr && result->type == KSWEEP_TYPE_I64)
      *static_cast<int64_t*>(result->data) = index_from_zero(index_, call);
  }

  void wait() override { check(hipDeviceSynchronize(), "hipDeviceSynchronize"); }

 private:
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

  Dialect dialect_;
  int (*set_pointer_mode_)(void*, int);
  std::unique_ptr<void, int (*)(void*)> handle_;
  std::vector<std::pair<const BlasRoutine*, void*>> offered_;
  BlasCall blas_;
  ForeignCall call_;
  std::vector<const ksweep_operand*> conjugated_;
  int32_t index_ = 0;
};

}  // namespace

std::unique_ptr<Provider> make_vendor_blas(const SharedLibrary& library) {
  return std::make_unique<VendorBlas>(library);
}

}  // namespace ksweep::plugin
