// What rocBLAS and hipBLASLt log, and the lists of problems that rocblas-bench takes.
#pragma once

#include "formats/call_log.hpp"
#include "tools/common/yaml_tree.hpp"

namespace ksweep::rocblas {

// ROCBLAS_LAYER=2 logs each call as the rocblas-bench command that repeats it.
LoggedCall read_bench_command(std::string_view line, std::string_view rest);
// HIPBLASLT_LOG_MASK=32 does the same with hipblaslt-bench.
LoggedCall read_hipblaslt_command(std::string_view line, std::string_view rest);
// ROCBLAS_LAYER=4 logs each distinct call as one line of a YAML list, with this key.
inline constexpr std::string_view function_key = "rocblas_function";
LoggedCall read_profile_line(std::string_view line, std::string_view rest);

// A whole file of that YAML, which people also write themselves.
bool is_problem_list(const YamlNode& document);
Suite suite_of(const YamlNode& document);

}  // namespace ksweep::rocblas
