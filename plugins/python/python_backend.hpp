#pragma once

#include "python/binding.hpp"
#include "python/view.hpp"

namespace ksweep::plugin::python {

// Calls the functions of a module. By itself, it is the backend for operands in host memory.
class PythonBackend : public Backend {
 public:
  // `module` is the package's Backend. The caller holds the interpreter's lock.
  PythonBackend(const Object& module, std::string device, std::optional<int> gpu = std::nullopt);
  ~PythonBackend() override { finalise_at_exit(); }

  Description describe() override { return description_; }
  void supports(const Call& call) override;
  void prepare(const Call& call) override;
  void run(const Call& call) override;
  // Copies what the function returned into the outputs.
  void wait() override;
  size_t alignment(const Call& call, const ksweep_operand& operand) override;
  const void* extension(std::string_view name) override;

 private:
  struct Implementation {
    Declaration declaration;
    Object code;
    ArrayLibrary arrays;
    std::optional<Binding> binding{};
    std::vector<Object> parameter_names{};
  };

  void tailor(const ksweep_outline& outline);
  const View& add_view(const Call& call, const ksweep_operand& operand);

  Description description_;
  std::vector<Implementation> implementations_;
  ksweep_tailoring tailoring_;
  detail::PointerArray<ksweep_option> tailored_options_;

  // Of the latest call.
  const Implementation* current_ = nullptr;
  const ksweep_call* call_ = nullptr;
  std::vector<View> views_;
  Object arguments_;
  Object returned_;
  bool takes_output_ = false;
  bool is_first_run_ = false;
};

}  // namespace ksweep::plugin::python
