#pragma once

#include "space/suite.hpp"

namespace ksweep {

// Register one of these for cases that ksweep derives for every function. A pass asks for them with `derived = "NAME"`.
struct DerivedCases {
  std::string_view name;
  void (*make)(const std::function<void(WalkText&)>& take);
};

Suite read_toml_suite(const std::string& path);

}  // namespace ksweep
