// What can be learnt from a case's text alone, without the plugin that ran it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "results/records.hpp"

namespace ksweep {

struct NamedValue {
  std::string name;
  std::string value;
};

// The options that the case sets, without --function.
std::vector<NamedValue> options_in_text(std::string_view text);
// The options that the case leaves unset, with the values that they then have. None if the function is not known.
std::vector<NamedValue> options_left_unset(std::string_view function, std::string_view text);

// Problem::key, if the host knows the function. Options that it does not know are a plugin's, and do not count.
std::optional<uint64_t> problem_key_of(std::string_view function, std::string_view text);
bool is_in_catalogue(std::string_view function);
// Equal for two cases that set the same options, in any order.
uint64_t spelling_key_of(std::string_view function, std::string_view text);

struct CaseScale {
  double size = 0;        // the geometric mean of the dimensions; 0 if one is 0, or there is none
  double operations = 0;  // 0 if not known
};
CaseScale scale_of(std::string_view function, std::string_view text, const SizeOptions& sizes);
// For RunRecord::sizes, since a later report will not have those families loaded.
SizeOptions sizes_of_added_functions();

}  // namespace ksweep
