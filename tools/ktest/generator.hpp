#pragma once

#include <filesystem>

#include "supervisor/backend.hpp"
#include "tools/ktest/program.hpp"

namespace ksweep {

// Writes cases of one backend as stand-alone programs.
class KtestGenerator {
 public:
  explicit KtestGenerator(Backend& backend) : backend_(&backend) {}

  const Function& function_of(const Case& subject) const {
    return *backend_->offering().entry_of(*subject.space).function;
  }

  // Asks the backend. An empty kernel is a failure.
  Reproduction reproduce(const Case& subject);
  // Writes the kernel, if there is one, and the program, and returns their names. Throws UsageError, also
  // if that would replace a file that is not the unchanged output of an earlier run.
  std::vector<std::string> write(const Case& subject, const BackendProgram& program, KtestSettings settings,
                                 const std::filesystem::path& folder) const;

 private:
  Backend* backend_;
  std::unique_ptr<Process> process_;
};

}  // namespace ksweep
