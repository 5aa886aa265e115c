// The kinds of option that families have in common. Values are given as on the command line.
#pragma once

#include <string>
#include <string_view>

#include "function/common_options.hpp"

namespace ksweep {

// A sweep walks `values`, and the first is the default.
Option listed_option(std::string name, Kind kind, Role role, std::string_view values, std::string help);
Option flag_option(std::string name, std::string_view words, std::string help);
// With an empty `default_value`, the function derives it.
Option size_option(std::string name, std::string_view default_value, std::string_view walk, std::string help);
// The option, for only those backends that list it.
Option opt_in(Option option);

// "lda" for the operand A.
Option leading_dimension_option(std::string_view operand, std::string_view paddings);
Option offset_option(std::string name, std::string_view operand, std::string_view walk);

// --batch, --batching and --gap.
Option batch_option(std::string_view walk);
Option batching_option(std::string_view words, std::string_view further_help = "");
Option gap_option(std::string_view walk);
Option stride_option(std::string name, std::string_view operand);

// --calls.
Option calls_option();

}  // namespace ksweep
