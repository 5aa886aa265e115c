// The part of a stand-alone program that a backend writes: its call.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "supervisor/process.hpp"

namespace ksweep {

// ksweep_program, as plain data.
struct BackendProgram {
  std::string code;
  std::string libraries;
  std::optional<std::string> kernel;
  std::string kernel_extension;
  std::vector<std::string> run_time_flags;
  std::string c_statements{};
  std::string c_declarations{};
  std::string c_on_refusal{};
  std::string c_libraries{};
  std::string c_environment{};
  std::string c_integer{};

  bool is_in_c() const { return !c_statements.empty(); }
};

// A worker's reply when it is asked to write a call as a program.
struct Reproduction {
  Outcome outcome;  // `pass` if there is a program
  BackendProgram program{};
};

// Asks the backend to write a legal case as a program, and gives each of its calls `seconds` for that. After the
// status `crash` or `timeout`, the process is gone.
Reproduction ask_for_program(Process& process, const OfferedFunctions& offering, const Case& subject,
                             double seconds = TimeLimit().seconds);

// It goes on with the seconds for each call of the plugin, and one case.
inline constexpr std::string_view program_request = "program";

void members(auto& wire, BackendProgram& item) {
  wire(item.code, item.libraries, item.kernel, item.kernel_extension, item.run_time_flags, item.c_statements,
       item.c_declarations, item.c_on_refusal, item.c_libraries, item.c_environment, item.c_integer);
}
void members(auto& wire, Reproduction& item) { wire(item.outcome, item.program); }

}  // namespace ksweep
