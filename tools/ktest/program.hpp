#pragma once

#include <map>

#include "backend/backend_info.hpp"
#include "function/problem.hpp"
#include "tools/reproduce/backend_program.hpp"

namespace ksweep {

struct KtestSettings {
  std::string program_file = "ktest.cpp";
  std::string kernel_file{};
  std::string pattern{};  // one of ktest_patterns; empty for the data that `run` gives the case
  uint64_t seed = 0;
  bool checks = true;
  std::map<std::string, std::string> environment{};
};

inline constexpr std::array<std::string_view, 3> ktest_patterns{"random", "unit", "sawtooth"};

// The functions for which a program can be written.
bool is_ktest_function(const Function& function);

// The text of ktest.cpp for a legal case. Throws UsageError.
std::string ktest_program(const Case& subject, Problem& problem, const BackendInfo& backend, const BackendProgram& call,
                          const KtestSettings& settings);

}  // namespace ksweep
