#pragma once

#include <optional>

#include "kernels/source/call_names.hpp"

namespace ksweep::plugin {

// The TOML file that describes a user's kernels.
struct KernelFile {
  // An operand, a scalar, the workspace or an integer. For most functions, only a call tells which.
  struct Argument {
    Expression value;
    std::string name;      // if the expression is only that
    ksweep_type type = 0;  // if it is stated
  };

  struct Step {
    std::string entry;  // a template's arguments may name macros
    std::vector<Argument> arguments{};
    std::vector<Expression> group_size{};
    std::vector<Expression> grid{};
    bool grid_counts_items = false;  // rather than groups
    std::optional<Expression> shared_bytes{};
  };

  std::string function;
  std::string source;
  std::string include_folder;
  std::vector<Step> steps;
  std::optional<Expression> workspace_bytes;
  std::map<std::string, size_t> alignments;  // by operand; the empty name stands for all
  std::vector<Expression> requirements;
  std::vector<Option> options;  // the standard ones that it narrows, and the macros to sweep
  std::vector<std::string> swept_macros;
  std::vector<std::pair<std::string, Expression>> derived_macros;
  CallNames names;
  // Values for a trial compilation, with the macros at their defaults. None if the macros depend on unknown options.
  std::optional<Variables> trial;
  std::set<std::string> passed;  // the names that the arguments use

  // Takes the source for `language`. Throws Error, naming the place.
  static KernelFile read(const std::string& path, const std::string& language);
};

}  // namespace ksweep::plugin
