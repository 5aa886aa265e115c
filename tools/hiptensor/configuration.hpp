#pragma once

#include "formats/suite_file.hpp"
#include "tools/common/yaml_tree.hpp"

namespace ksweep::hiptensor {

// How the lists of a contraction combine. A file does not say, so by default it is guessed.
enum class Expansion { guessed, product, zip };

bool is_configuration(const YamlNode& document);

// The cases of a file from hipTensor's tests, in either dialect, in the order in which those run them. Throws
// UsageError.
Suite suite_of(const YamlNode& document, Expansion expansion);

}  // namespace ksweep::hiptensor
