#pragma once

#include <optional>

#include "expression/expression.hpp"
#include "ksweep/plugin.hpp"
#include "signatures/signature.hpp"

namespace ksweep::plugin {

// The TOML file that describes a user's kernel.
struct KernelFile {
  struct Argument {
    std::string name;                   // of an operand or a scalar
    std::optional<Expression> integer;  // if it is neither
    bool is_long = false;
  };

  const Signature* routine = nullptr;
  std::string source;
  std::string entry;
  std::vector<Argument> arguments;
  std::vector<Expression> group_size;
  std::vector<Expression> grid;
  bool grid_counts_items = false;  // rather than groups
  std::vector<Expression> requirements;
  std::vector<Option> options;  // the standard ones that it narrows, and the macros to sweep
  std::vector<std::string> swept_macros;
  std::vector<std::pair<std::string, Expression>> derived_macros;
  // Every name that an expression may use. The words of flags have their values, and macros their defaults.
  Variables variables;
  std::vector<std::string> option_variables;  // those that each call sets
  std::set<std::string> passed;               // those that the arguments use

  // Takes the source for `language`. Throws Error, naming the place.
  static KernelFile read(const std::string& path, const std::string& language);
};

}  // namespace ksweep::plugin
