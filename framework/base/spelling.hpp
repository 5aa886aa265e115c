// Other ways in which people write the names of functions, options and choices. Each is tried only for a name that is
// unknown as it stands, and is taken only if it has one meaning.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ksweep {

// "dgemm" for cblas_dgemm, DGEMM_ or hipblasDgemm.
std::string plain_function_name(std::string_view symbol);

// Which of `names` is meant by "m", "transa" or "batch_count".
std::optional<size_t> option_meant(std::string_view typed, const std::vector<std::string>& names);

// Which of `choices` is meant by "row-major", "CblasNoTrans" or "yes". With `takes_initials`, also by Fortran's "U".
std::optional<size_t> choice_meant(std::string_view typed, const std::vector<std::string>& choices,
                                   bool takes_initials);

}  // namespace ksweep
