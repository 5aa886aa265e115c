#pragma once

#include "python/python_api.hpp"

namespace ksweep::plugin::python {

// The values that a decorator gives for an option.
struct Statement {
  std::string name;
  std::string text;  // as on the command line
  ksweep_option_kind kind;
  std::string first;
};

inline std::vector<Statement> statements_of(const Object& definition) {
  static const std::map<std::string, ksweep_option_kind> kinds{{"integer", KSWEEP_OPTION_INTEGER},
                                                               {"real", KSWEEP_OPTION_REAL},
                                                               {"complex", KSWEEP_OPTION_COMPLEX},
                                                               {"choice", KSWEEP_OPTION_CHOICE}};
  std::vector<Statement> statements;
  for (const auto& item : definition["statements"].items())
    statements.push_back(
        {item["name"].text(), item["text"].text(), kinds.at(item["kind"].text()), item["first"].text()});
  return statements;
}

}  // namespace ksweep::plugin::python
