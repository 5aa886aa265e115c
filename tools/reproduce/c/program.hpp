// Puts a stand-alone program together.
#pragma once

#include <map>

#include "tools/reproduce/c/case_in_c.hpp"

namespace ksweep {

struct ProgramPlan {
  CaseInC subject;
  Outcome fault;                   // a pass, if there is none
  std::vector<CaseInC> earlier{};  // cases that come before it, or with `are_concurrent` beside it
  bool are_concurrent = false;
  std::string calling = "once";
  int hang_seconds = 0;
  std::map<std::string, std::string> environment{};
  // For the comment.
  std::string function{};
  std::string library{};
  std::string command{};
};

struct ProgramText {
  std::string code;
  std::string expectation;
  std::string compiler;   // "cc"
  std::string libraries;  // what follows the file's name

  std::string build_line(const std::string& file) const;
};

// The code has no comment at its top yet. Throws std::runtime_error if the case is too large.
ProgramText program_in_c(const ProgramPlan& plan, const ProgramStyle& style);
std::string heading_in_c(const ProgramPlan& plan, const ProgramText& program, const std::string& file);

}  // namespace ksweep
