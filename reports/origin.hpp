#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ksweep {

// Where one backend's records came from. Records from several files need not share a seed or a command.
struct Origin {
  uint64_t seed = 0;
  std::string file{};  // empty in a live run
  std::vector<std::string> command{};

  // With or without a value.
  bool has_flag(std::string_view flag) const {
    return std::ranges::any_of(command, [&](std::string_view word) { return word.substr(0, word.find('=')) == flag; });
  }
  bool is_of_run() const { return !command.empty() && command[0] == "run"; }
  bool keeps_winners() const { return has_flag("--best") || has_flag("--best-of"); }
};

}  // namespace ksweep
