#pragma once

#include "results/records.hpp"
#include "tools/ktest/program.hpp"

namespace ksweep {

// It goes on with the seconds for each call of the plugin, and one case.
inline constexpr std::string_view program_request = "program";

// A worker's reply when it is asked to write a call as a program.
struct Reproduction {
  Outcome outcome;  // `pass` if there is a program
  BackendProgram program{};
};

void members(auto& wire, BackendProgram& item) {
  wire(item.code, item.libraries, item.kernel, item.kernel_extension, item.run_time_flags);
}
void members(auto& wire, Reproduction& item) { wire(item.outcome, item.program); }

}  // namespace ksweep
