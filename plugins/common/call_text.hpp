// Pieces of the C++ with which a stand-alone program makes a call; see reproducer.h.
#pragma once

#include "common/argument_list.hpp"
#include "common/reproducer.hpp"

namespace ksweep::plugin {

// As C++ writes them.
std::string string_literal(std::string_view text);
std::string number_literal(ksweep_type type, std::complex<double> value);

// Defines function(path, symbol), whose result takes any arguments and returns an int.
extern const char* const library_code;

// The code of a class `Device`, which has:
//   upload(Memory) and scratch(bytes), which return a buffer;
//   compile(source, options) and launch(entry, groups, group size, arguments...);
//   run(call), which makes the call, brings the operands back, and returns the seconds of a second call.
struct DeviceCode {
  std::string code;
  std::string libraries;
};

// The definition of `run_call`. Each operand is a variable of its own name: a buffer of `device`, if there is one, and
// otherwise a pointer. `setup` and `statements` are lines of code. The vectors in `conjugated` are so during the call.
std::string run_call_code(const Call& call, bool has_device, const std::string& setup, const std::string& statements,
                          const std::vector<const ksweep_operand*>& conjugated = {});

// The call of a library's function for one problem, with its arguments as named constants. Its handle is the variable
// `handle`, and its queue that of `device`.
class CallText {
 public:
  explicit CallText(const ArgumentList& list);

  // Looks the function up as `routine`, in the library that KTEST_LIBRARY names or else in `path`.
  std::string setup(const std::string& path, const std::string& symbol) const;
  std::string call() const;

 private:
  std::string expression_for(const PassedArgument& argument);
  std::string declare(const PassedArgument& argument, const std::string& value, const char* alignment = "");

  std::string declarations_;
  std::vector<std::string> arguments_;
};

}  // namespace ksweep::plugin
