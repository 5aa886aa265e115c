#include <fstream>

#include "common/blas_call.hpp"
#include "common/element_size.hpp"
#include "common/foreign_call.hpp"
#include "cpu_blas/cpu_library.hpp"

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
      if (const auto entry = library_.find(routine); entry.address != nullptr) offered_.push_back({&routine, entry});
    }
  }

  Description describe() override {
    Description description{processor_name(), library_.description(), library_.kernels()};
    for (const auto& [routine, entry] : offered_) {
      description.functions.push_back(
          {routine->name, entry.is_fortran && library_.has_cblas() ? "through its Fortran symbol" : ""});
    }
    return description;
  }

  void supports(const Call& call) override {
    if (!library_.has_wide_integers()) BlasCall::require_32_bits(call);
  }

  void prepare(const Call& call) override {
    const auto& [routine, entry] = offered_[call.function_index()];
    is_fortran_ = entry.is_fortran;
    blas_.read(*routine, call);
    const bool takes_order = routine->has_matrix && (!is_fortran_ || routine->family.ends_with("matcopy"));
    conjugated_.clear();
    if (!takes_order) conjugated_ = blas_.make_column_major();

    call_.clear();
    flag_count_ = 0;
    if (takes_order) add(blas_.order());
    for (const auto& argument : blas_.arguments()) std::visit([&](const auto& value) { add(value); }, argument.value);
    for (int i = 0; is_fortran_ && i < flag_count_; ++i) call_.add_integer(1);  // the lengths of Fortran's strings

    returned_ = blas_.result();
    if (returned_ != nullptr && is_complex(returned_->type) && !is_fortran_)
      call_.add_pointer(std::exchange(returned_, nullptr)->data);
    const bool returns_narrow_index =
        returned_ != nullptr && returned_->type == KSWEEP_TYPE_I64 && call.integer("N") <= INT32_MAX;
    call_.finish(entry.address, returned_ == nullptr ? 0 : returns_narrow_index ? KSWEEP_TYPE_I32 : returned_->type);
  }

  void run(const Call& call) override {
    for (const auto* vector : conjugated_) conjugate_vector(*vector, vector->data);
    call_.invoke();
    for (const auto* vector : conjugated_) conjugate_vector(*vector, vector->data);
    if (returned_ == nullptr) return;
    if (returned_->type == KSWEEP_TYPE_I64) {
      *static_cast<int64_t*>(returned_->data) =
          is_fortran_ ? index_from_zero(call_.integer_result(), call) : call_.integer_result();
    } else {
      std::memcpy(returned_->data, call_.result(), element_size(returned_->type));
    }
  }

 private:
  void add(BlasFlag flag) {
    ++flag_count_;
    add(int64_t{is_fortran_ ? letter_of(flag) : static_cast<int>(flag)});
  }
  void add(int64_t integer) {
    call_.add_integer(integer);
    if (is_fortran_) call_.pass_by_address();
  }
  void add(const BlasScalar& scalar) {
    call_.add_number(scalar.type, scalar.value);
    if (is_fortran_ || is_complex(scalar.type)) call_.pass_by_address();
  }
  void add(const ksweep_operand* operand) {
    if (is_fortran_ || operand->name != std::string_view("y1")) return call_.add_pointer(operand->data);
    const bool is_single = operand->type == KSWEEP_TYPE_F32;
    call_.add_number(operand->type,
                     is_single ? *static_cast<float*>(operand->data) : *static_cast<double*>(operand->data));
  }

  CpuLibrary library_;
  std::vector<std::pair<const BlasRoutine*, CpuLibrary::Entry>> offered_;
  BlasCall blas_;
  ForeignCall call_;
  bool is_fortran_ = false;
  int flag_count_ = 0;
  const ksweep_operand* returned_ = nullptr;
  std::vector<const ksweep_operand*> conjugated_;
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
