// What the writers of a program's parts share.
#pragma once

#include <set>

#include "tools/reproduce/backend_program.hpp"
#include "tools/reproduce/case_values.hpp"

namespace ksweep {

// What a program does beyond listing the inputs and making the call. Each has a cost in lines, so a program has only
// what its fault needs.
struct ProgramStyle {
  bool computes_inputs = false;  // by a loop, where their values do not matter
  Guard guard = Guard::none;
  std::string guarded_operand{};  // empty for all
  bool marks_with_signalling_nan = false;
  bool keeps_unread_nan = false;
  bool surrounds_all_with_nan = false;
  bool goes_on_after_refusal = false;  // a routine may give a helper an illegal argument, and then go astray
  bool takes_workspace_from_calloc = false;
  bool watches_heap = false;
  bool compares_with_wrong_outputs = false;
  bool repeats = false;
  bool fills_stack = false;                    // with NaN; between repeated calls, with other numbers each time
  std::set<std::string> needless_variables{};  // of the environment
};

// One case, with all that its text is made from.
struct CaseInC {
  CaseValues values;
  BackendProgram call;
  std::string family;
  bool is_upper = false;
  double operations = 0;
  // NaN in an input marks an element that is not to be read. Some interfaces refuse NaN, so a large number replaces it.
  bool marks_unread_inputs = false;
};

// Lines for three places of a program.
struct CodeParts {
  std::vector<std::string> definitions{};  // at file scope; one that comes twice is written once
  std::string before_call{};
  std::string after_call{};

  void add(const CodeParts& other) {
    definitions.insert(definitions.end(), other.definitions.begin(), other.definitions.end());
    before_call += other.before_call;
    after_call += other.after_call;
  }
};

inline bool mentions(std::string_view text, std::string_view words) { return text.find(words) != std::string::npos; }

inline std::string replaced(std::string text, std::string_view old, std::string_view with) {
  for (size_t at = text.find(old); at != std::string::npos; at = text.find(old, at + with.size()))
    text.replace(at, old.size(), with);
  return text;
}

// A backend's handler of refusals, made to return.
inline std::string without_exit(const std::string& handler) { return replaced(handler, " exit(3);", ""); }

}  // namespace ksweep
