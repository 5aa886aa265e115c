#include "opencl_blas/clblast.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "common/blas_call.hpp"
#include "common/element_size.hpp"
#include "common/foreign_call.hpp"
#include "opencl_blas/clblast_gemm.hpp"
#include "opencl_blas/stand_alone.hpp"

namespace ksweep::plugin {
namespace {

constexpr int not_implemented = -1024;

// CLBlastSgemm, CLBlastiSamax
std::string symbol_of(const BlasRoutine& routine) {
  std::string name = routine.name;
  char& precision = name[name.starts_with('i') ? 1 : 0];
  precision = static_cast<char>(std::toupper(precision));
  return "CLBlast" + name;
}

// These are exported, but only return CLBlastNotImplemented.
bool is_stub(const BlasRoutine& routine) {
  return routine.family.starts_with("rot") || routine.family == "tbsv" || routine.family == "tpsv";
}

// CLBlast refuses zero sizes, and its increments are unsigned.
std::vector<Option> limits_of(const BlasRoutine& routine) {
  auto options = routine.family == "gemm" ? library_gemm_options() : std::vector<Option>{};
  for (const char* name : {"M", "N", "K", "incx", "incy"}) {
    const bool is_bandwidth = name == std::string_view("K") && routine.takes("x");
    if (routine.takes(name) && !is_bandwidth) options.push_back({.name = name, .accepts = "1:"});
  }
  if (routine.family == "omatcopy") options.push_back({.name = "conjA", .accepts = "false"});
  return options;
}

std::string_view meaning_of(int status) {
  switch (status) {
    case not_implemented: return "it is not implemented";
    case -1017: return "a size is invalid";
    case -1016: return "lda is too small";
    case -1015: return "ldb is too small";
    case -1014: return "ldc is too small";
    case -1011: return "the buffer of A is too small";
    case -1010: return "the buffer of B is too small";
    case -1009: return "the buffer of C is too small";
    case -1008: return "the buffer of x is too small";
    case -1007: return "the buffer of y is too small";
    case CL_BUILD_PROGRAM_FAILURE: return "its kernel does not compile";
    default: return "it failed";
  }
}

class ClBlast : public Provider {
 public:
  ClBlast(OpenClDevice& device, const SharedLibrary& library)
      : device_(&device),
        library_(library),
        path_(library.path()),
        queue_(device.queue()()),
        result_(device.allocate(sizeof(std::complex<double>))) {
    for (const auto& routine : blas_routines()) {
      void* address = library.own_symbol(symbol_of(routine));
      const bool has_type = real_type(routine.type) == KSWEEP_TYPE_F32 || device.has_double_precision();
      if (address != nullptr && has_type && !is_stub(routine)) offered_.emplace_back(&routine, address);
    }
    if (offered_.empty()) throw Error(KSWEEP_UNSUPPORTED, path_ + " is not CLBlast");
  }

  Description describe() override {
    const auto file = std::filesystem::path(path_).filename().string();
    const size_t version = file.find(".so.");
    Description description{
        .library =
            fmt::format("CLBlast {}[{}]", version == std::string::npos ? "" : file.substr(version + 4) + " ", path_),
        .traits = {KSWEEP_TRAIT_ANY_TIE, KSWEEP_TRAIT_COMPILES_ON_FIRST_USE}};
    if (!device_->has_single_subnormals()) description.traits.emplace_back(KSWEEP_TRAIT_FLUSHES_SUBNORMALS);
    for (const auto& [routine, address] : offered_)
      description.functions.push_back({routine->name, "", limits_of(*routine)});
    return description;
  }

  void prepare(const Call& call) override {
    const auto& [routine, address] = offered_[call.function_index()];
    blas_.read(*routine, call);
    views_.clear();
    call_.clear();
    gemm_.reset();
    symbol_ = symbol_of(*routine);
    if (is_extended_gemm(call)) {
      symbol_ += gemm_.emplace(call, call_).suffix();
    } else {
      add_arguments();
    }
    call_.add_pointer(&queue_);
    call_.add_pointer(&done_());
    void* function = gemm_ ? library_.own_symbol(symbol_) : address;
    if (function == nullptr) throw Error(KSWEEP_FAILED, "the library has no " + symbol_);
    call_.finish(function, KSWEEP_TYPE_I32);
  }

  void run(const Call& /*call*/) override {
    if (!gemm_) return invoke();
    gemm_->form().run(
        *device_, [&] { invoke(); }, [&] { wait(); });
  }

  const void* extension(std::string_view name) override { return reproducer_.find(name); }

  void wait() override {
    check(device_->queue().flush(), "clFlush");
    check(done_() != nullptr ? done_.wait() : device_->queue().finish(), "waiting for the call");
    const ksweep_operand* result = blas_.result();
    if (result == nullptr) return;
    if (result->type == KSWEEP_TYPE_I64) {
      uint32_t index = 0;
      device_->download(&index, result_.get(), sizeof index);
      *static_cast<int64_t*>(result->data) = index;
    } else {
      device_->download(result->data, result_.get(), element_size(result->type));
    }
  }

 private:
  void add_arguments() {
    if (blas_.routine().has_matrix) add(blas_.order());
    for (const auto& argument : blas_.arguments()) {
      std::visit([&](const auto& value) { add(value); }, argument.value);
      if (blas_.result() == nullptr || argument.name != std::string_view("N")) continue;
      // The result goes to a buffer, which holds NaN until then.
      std::array<unsigned char, sizeof(std::complex<double>)> poison{};
      poison.fill(0xFF);
      device_->upload(result_.get(), poison.data(), poison.size());
      call_.add_pointer(result_->memory());
      call_.add_integer(0);
    }
  }

  void invoke() {
    done_ = cl::Event();
    call_.invoke();
    const auto status = static_cast<int>(call_.integer_result());
    if (status != 0) throw Error(KSWEEP_FAILED, fmt::format("{} says that {}", symbol_, meaning_of(status)), status);
  }

  void add(BlasFlag flag) { call_.add_integer(static_cast<int>(flag)); }
  void add(int64_t integer) { call_.add_integer(integer); }
  void add(const BlasScalar& scalar) { call_.add_number(scalar.type, scalar.value); }
  void add(const ksweep_operand* operand) {
    call_.add_pointer(views_.emplace_back(OpenClDevice::view_of(*operand))());
    call_.add_integer(operand->offset);
  }

  OpenClDevice* device_;
  SharedLibrary library_;
  std::string path_;
  cl_command_queue queue_;
  std::unique_ptr<ksweep_buffer> result_;
  std::vector<std::pair<const BlasRoutine*, void*>> offered_;
  BlasCall blas_;
  ForeignCall call_;
  std::vector<cl::Buffer> views_;
  cl::Event done_;
  std::string symbol_;
  std::optional<ClBlastGemm> gemm_;
  Reproducer reproducer_{[this](const Call& call) {
    const BlasRoutine& routine = *offered_[call.function_index()].first;
    return clblast_program(*device_, path_, symbol_of(routine), routine, call);
  }};
};

}  // namespace

std::unique_ptr<Provider> make_clblast(OpenClDevice& device, const SharedLibrary& library) {
  return std::make_unique<ClBlast>(device, library);
}

}  // namespace ksweep::plugin
