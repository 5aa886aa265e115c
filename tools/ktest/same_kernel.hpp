#pragma once

#include "tools/ktest/program.hpp"

namespace ksweep {

// Compares each case's kernel with the one before.
class SameKernelCheck {
 public:
  struct Repeat {
    std::string must_differ_in;  // "precision" or a flag, if the repeat is a failure
  };

  // Nothing if the kernel is a new one. The function must outlive the next call.
  std::optional<Repeat> next(const Function& function, const Case& subject, const BackendProgram& program);

 private:
  const Function* function_ = nullptr;
  Case subject_;
  std::optional<std::string> kernel_;
};

}  // namespace ksweep
