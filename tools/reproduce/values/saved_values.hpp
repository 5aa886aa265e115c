#pragma once

#include <filesystem>

#include "tools/reproduce/case_values.hpp"

namespace ksweep {

// Writes A.npy for each input, A.out.npy for each output, A.expected.npy where values are expected, and case.txt, and
// returns their names. Throws UsageError if that would replace a file which it did not write, or which has changed.
std::vector<std::string> save_values(const CaseValues& values, const std::string& case_text,
                                     const std::filesystem::path& folder);

}  // namespace ksweep
