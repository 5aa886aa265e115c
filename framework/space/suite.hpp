// What a user asked to run, still as text: the meaning of an option depends on the function and the backend.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "space/unreplayed_calls.hpp"

namespace ksweep {

// A piece of a user's input, with its place for error messages ("suite.toml:12"; empty on the command line).
struct Located {
  std::string text;
  std::string place{};
};

// Values for one option, or a table of rows for several that vary together.
struct AxisText {
  std::vector<Located> options;
  // For one option, each may be a list ("15,16:64:16"). For several, single values, row after row.
  std::vector<Located> values;
};

struct WalkText {
  std::vector<Located> functions{};
  std::vector<AxisText> axes{};  // the last is walked fastest
  bool is_unused = false;        // lists that no walk names; an error, once their names have been checked
  // In place of the rest: makes the walks of a file one at a time, since all at once they take thirty times its size.
  std::function<void(const std::function<void(WalkText&)>& take)> lines{};
  UnreplayedCalls unreplayed{};  // what such a file names, but has no cases for
};

using Suite = std::vector<WalkText>;

// The most that one walk may name.
inline constexpr size_t max_options = 1000;

// Reads "--function sgemm --M 15,16 --alpha=2". An option that is repeated adds values. Words that belong to no option
// go to `others`, or are an error without it.
WalkText parse_case_words(const std::vector<std::string>& words, const std::string& place,
                          std::vector<std::string>* others = nullptr);

}  // namespace ksweep
