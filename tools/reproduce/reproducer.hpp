// Writes a case as the plainest program that shows its fault.
#pragma once

#include "supervisor/backend.hpp"
#include "tools/reproduce/c/program.hpp"

namespace ksweep {

struct CaseToReproduce {
  Backend* backend;
  CaseSettings settings;
  std::vector<Case> prelude;
  Case subject{};
  bool has_failed_before = false;  // if it now passes, the program repeats it

  // Runs the prelude and the case in a new worker.
  Outcome run() const;
};

// The cases that such lines as those of --after name. Throws UsageError.
std::vector<Case> cases_of_lines(const std::vector<std::string>& lines, const Backend& backend);

// What came of building and running a program.
struct Trial {
  enum class Result { not_built, passed, failed, failed_otherwise };
  Result result = Result::not_built;
  std::string ending{};  // "SIGSEGV"
  std::string printed{};
};

struct Reproducer {
  ProgramPlan plan;
  ProgramText program;
  Trial trial;

  std::string text(const std::string& file) const { return heading_in_c(plan, program, file) + program.code; }
  // Whether the program did what the case did.
  bool is_confirmed() const;
  // "it ends with SIGSEGV here, as it should"
  std::string remark() const;
};

// `outcome` is that of `run`. Throws std::runtime_error if there can be no program.
Reproducer make_reproducer(const CaseToReproduce& request, const Outcome& outcome);

}  // namespace ksweep
