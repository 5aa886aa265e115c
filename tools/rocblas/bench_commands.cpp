#include <fmt/format.h>

#include "base/text.hpp"
#include "base/word_list.hpp"
#include "tools/rocblas/call.hpp"
#include "tools/rocblas/logs.hpp"

namespace ksweep::rocblas {
namespace {

// These choose a kernel, or say how the program measures.
constexpr std::string_view ignored_by_both =
    "solution_index workspace device i iters j cold_iters v verify initialization any_stride hmm log_function_name";
constexpr std::string_view ignored_rocblas_flags =
    "algo flags workspace_size geam_ex_op math_mode api parallel_devices t test init arithmetic_check "
    "flush_batch_count "
    "flush_memory_size atomics_allowed atomics_not_allowed fortran outofplace log_datatype use_hipblaslt";
// The last ones describe an epilogue, and mean nothing unless another flag turns it on.
constexpr std::string_view ignored_hipblaslt_flags =
    "api_method algo_method requested_solution print_kernel_info rotating use_gpu_timer splitk wgm flush c_equal_d "
    "use_user_args skip_slow_solution_ratio scale_type bias_type bias_source aux_type activation_arg1 activation_arg2 "
    "lde stride_e";
constexpr std::string_view hipblaslt_extras =
    "grouped_gemm bias_vector activation_type scaleA scaleB scaleC scaleD scaleAlpha_vector amaxScaleA amaxScaleB "
    "amaxD "
    "use_e gradient compute_input_typeA compute_input_typeB swizzleA swizzleB";

}  // namespace

LoggedCall read_bench_command(std::string_view /*line*/, std::string_view rest) {
  const Arguments arguments(command_words(rest));
  if (arguments.has("yaml")) refuse_call("--yaml; give that file to ksweep itself");
  return call_of(arguments, fmt::format("{} {}", ignored_by_both, ignored_rocblas_flags));
}

LoggedCall read_hipblaslt_command(std::string_view /*line*/, std::string_view rest) {
  Arguments arguments(command_words(rest));
  if (arguments.has("yaml")) refuse_call("hipblaslt-bench's --yaml");
  if (arguments.get("f", "matmul") != "matmul") refuse_call(arguments.get("f"));
  for (const auto extra : split(hipblaslt_extras, ' ')) {
    const auto flag = lower_case(extra);
    if (!is_listed("0 none false", lower_case(arguments.get(flag, "0"))))
      refuse_call(fmt::format("a gemm with --{}", extra));
    arguments.erase(flag);
  }
  // The members of a batch cannot share D, so a stride of 0 for D means that each 0 asks for the default.
  const bool packs_zeros = arguments.get("stride_d") == "0";
  for (const auto flag : split("stride_a stride_b stride_c stride_d", ' ')) {
    if (packs_zeros && arguments.get(flag) == "0") arguments.erase(flag);
  }
  arguments.set("f", {"gemm_strided_batched_ex"});
  arguments.set_default("r", "f16_r");
  // Newer releases write c_f32_r.
  const auto compute = arguments.get("compute_type", "f32_r");
  arguments.set("compute_type", {std::string(compute.substr(compute.starts_with("c_") ? 2 : 0))});
  return call_of(arguments, fmt::format("{} {}", ignored_by_both, ignored_hipblaslt_flags));
}

}  // namespace ksweep::rocblas
