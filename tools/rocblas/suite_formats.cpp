#include "tools/common/yaml_suite.hpp"
#include "tools/rocblas/logs.hpp"

namespace ksweep::rocblas {
namespace {

const Registered<LogFormat> bench_entry(10, {"rocblas-bench", read_bench_command});
const Registered<LogFormat> profile_entry(11, {function_key, read_profile_line});
const Registered<LogFormat> hipblaslt_entry(12, {"hipblaslt-bench", read_hipblaslt_command});
const Registered<YamlSuiteFormat> list_entry(
    30, {"a list of rocBLAS's problems", "items with a rocblas_function", is_problem_list,
         [](const YamlNode& document, const WalkText& /*command_line*/) { return suite_of(document); }});

}  // namespace
}  // namespace ksweep::rocblas
