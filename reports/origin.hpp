#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace ksweep {

// Where one backend's records came from. Records from several files need not share a seed or a command.
struct Origin {
  uint64_t seed = 0;
  std::string file{};  // empty in a live run
  std::vector<std::string> command{};
};

}  // namespace ksweep
