#pragma once

#include "space/suite.hpp"

namespace ksweep {

Suite read_toml_suite(const std::string& path);

}  // namespace ksweep
