#include "opencl_blas/clblast.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>

#include "common/library_call.hpp"
#include "common/library_gemm.hpp"
#include "ksweep/element_type.hpp"
#include "opencl_blas/stand_alone.hpp"

namespace ksweep::plugin {
namespace {

constexpr int not_implemented = -1024;

// CLBlastSgemm, CLBlastiSamax
std::string symbol_of(const Signature& routine) {
  std::string name = routine.name;
  char& precision = name[routine.facts.result == Returned::index ? 1 : 0];
  precision = static_cast<char>(std::toupper(precision));
  return "CLBlast" + name;
}

// CLBlast has most routines in half precision, and of those ksweep has gemm.
std::vector<Signature> routines_for(const OpenClDevice& device) {
  std::vector<Signature> routines;
  for (const auto& routine : blas_signatures()) {
    if (real_type(routine.type) == KSWEEP_TYPE_F32 || device.has_double_precision()) routines.push_back(routine);
    if (routine.type != KSWEEP_TYPE_F32 || !routine.facts.has_gemm_extras || !device.has_half_precision()) continue;
    Signature& half = routines.emplace_back(routine);
    half.name[0] = element_type(KSWEEP_TYPE_F16).letter;
    half.type = KSWEEP_TYPE_F16;
  }
  return routines;
}

// These are exported, but only return CLBlastNotImplemented.
constexpr std::array<std::string_view, 6> stub_families{"rot", "rotm", "rotg", "rotmg", "tbsv", "tpsv"};

// CLBlast refuses zero sizes, and its increments are unsigned.
std::vector<Option> limits_of(const Signature& routine, BatchSupport batches) {
  auto options = with_gemm_extras(routine, batches.options());
  for (const char* name : {"M", "N", "K", "incx", "incy"}) {
    const bool is_bandwidth = name == std::string_view("K") && routine.takes("x");
    if (routine.takes(name) && !is_bandwidth) options.push_back({.name = name, .accepts = "1:"});
  }
  if (routine.facts.is_matrix_copy) options.push_back({.name = "conjA", .accepts = "false"});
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
        path_(library.path()),
        queue_(device.queue()()),
        result_(device.allocate(sizeof(std::complex<double>))) {
    for (const auto& routine : routines_for(device)) {
      const auto find = [&](BatchForm form) { return library.own_symbol(symbol_of(routine) + ending_of(form)); };
      Offered offered{{find(BatchForm::single), find(BatchForm::strided), find(BatchForm::pointers)}, routine};
      if (offered.plain != nullptr && std::ranges::count(stub_families, routine.family) == 0)
        offered_.push_back(std::move(offered));
    }
    if (offered_.empty()) throw Error(KSWEEP_UNSUPPORTED, path_ + " is not CLBlast");
  }

  Description describe() override {
    const auto file = std::filesystem::path(path_).filename().string();
    const size_t version = file.find(".so.");
    Description description{
        .library =
            fmt::format("CLBlast {}[{}]", version == std::string::npos ? "" : file.substr(version + 4) + " ", path_),
        .traits = {KSWEEP_TRAIT_ANY_TIE, KSWEEP_TRAIT_COMPILES_ON_FIRST_USE, KSWEEP_TRAIT_UNSCALED_NRM2}};
    if (!device_->has_single_subnormals()) description.traits.emplace_back(KSWEEP_TRAIT_FLUSHES_SUBNORMALS);
    if (device_->has_half_precision() && !device_->has_half_subnormals())
      description.traits.emplace_back(KSWEEP_TRAIT_FLUSHES_16_BIT_SUBNORMALS);
    for (const auto& offered : offered_)
      description.functions.push_back({offered.routine.name, "", limits_of(offered.routine, offered.batches())});
    return description;
  }

  void supports(const Call& call) override { require_composable_gemm(call); }

  // Its kernels load vectors of up to 16 doubles, since a buffer from the driver is aligned for those.
  size_t alignment(const Call& /*call*/, const ksweep_operand& operand) override {
    return std::min<size_t>(128, 16 * element_size(operand.type));
  }

  std::string composition(const Call& call) override {
    const auto loop = offered_[call.function_index()].batches().composition(call);
    const auto changed = gemm_composition(call, loop.empty() ? std::string(call.function()) : loop);
    return changed.empty() ? loop : changed;
  }

  void prepare(const Call& call) override {
    const Offered& offered = offered_[call.function_index()];
    form_ = offered.batches().form_for(call);
    function_ = offered.function_for(form_);
    symbol_ = symbol_of(offered.routine) + ending_of(form_);
    blas_.read(offered.routine, call);
    gemm_.reset();
    if (is_extended_gemm(call)) blas_.replace_arguments(gemm_.emplace(call).arguments(call));
    arguments_.read(conventions::clblast, blas_, form_, call.integer("batch"));
    bind(0);
  }

  void run(const Call& /*call*/) override {
    if (!gemm_) return call_members();
    gemm_->run(
        *device_, [&] { call_members(); }, [&] { wait(); });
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
      static_cast<int64_t*>(result->data)[member_] = index;
    } else {
      device_->download(static_cast<std::byte*>(result->data) + bytes_to_member(*result, member_), result_.get(),
                        element_size(result->type));
    }
  }

 private:
  struct Offered : BatchFunctions {
    Signature routine;
  };

  const void* address_of(const PassedArgument& argument) {
    if (argument.kind == PassedArgument::Kind::queue) return &queue_;
    if (argument.kind == PassedArgument::Kind::event) return &done_();
    if (argument.kind == PassedArgument::Kind::buffer)
      return views_.emplace_back(OpenClDevice::view_of(*argument.operand))();
    // The result goes to a buffer, which holds NaN until then.
    std::array<unsigned char, sizeof(std::complex<double>)> poison{};
    poison.fill(0xFF);
    device_->upload(result_.get(), poison.data(), poison.size());
    return result_->memory();
  }

  void bind(int64_t member) {
    member_ = member;
    views_.clear();
    call_.bind(arguments_, member, function_, KSWEEP_TYPE_I32);
  }

  void call_members() {
    for (int64_t member = 0; member < (form_ == BatchForm::loop ? arguments_.members() : 1); ++member) {
      if (member > 0) wait();
      if (member != member_) bind(member);
      invoke();
    }
  }

  void invoke() {
    done_ = cl::Event();
    call_.invoke();
    const auto status = static_cast<int>(call_.integer_result());
    if (status != 0) throw Error(KSWEEP_FAILED, fmt::format("{} says that {}", symbol_, meaning_of(status)), status);
  }

  OpenClDevice* device_;
  std::string path_;
  cl_command_queue queue_;
  std::unique_ptr<ksweep_buffer> result_;
  std::vector<Offered> offered_;
  BlasCall blas_;
  ArgumentList arguments_;
  LibraryCall call_{[this](const PassedArgument& argument, int64_t /*member*/) { return address_of(argument); }};
  void* function_ = nullptr;
  BatchForm form_ = BatchForm::single;
  int64_t member_ = 0;             // the one that the call is bound to
  std::vector<cl::Buffer> views_;  // of the operands
  cl::Event done_;
  std::string symbol_;
  std::optional<LibraryGemm> gemm_;
  Reproducer reproducer_{[this](const Call& call) {
    const Signature& routine = offered_[call.function_index()].routine;
    return clblast_program(*device_, path_, symbol_of(routine), routine, call);
  }};
};

}  // namespace

std::unique_ptr<Provider> make_clblast(OpenClDevice& device, const SharedLibrary& library) {
  return std::make_unique<ClBlast>(device, library);
}

}  // namespace ksweep::plugin
