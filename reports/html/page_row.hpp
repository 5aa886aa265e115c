#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "results/status.hpp"

namespace ksweep {

// One row of the page's table of cases.
struct PageRow {
  struct Failure {
    size_t backend;
    uint64_t index;
    Status status;
  };

  uint64_t serial = 0;  // counts the rows as they come
  uint64_t index = 0;   // in the walk
  std::string function{};
  std::vector<Failure> failures{};  // their findings are known only at the end
  std::string json{};
};

}  // namespace ksweep
