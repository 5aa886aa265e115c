#pragma once

#include "space/suite.hpp"
#include "tools/common/yaml_tree.hpp"

namespace ksweep::tensile {

// The problems of a Tensile configuration, as gemm cases. Throws UsageError, naming a key that is wrong or unsupported.
Suite suite_of(const YamlNode& configuration);

}  // namespace ksweep::tensile
