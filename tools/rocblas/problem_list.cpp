#include <algorithm>
#include <memory>

#include "base/usage_error.hpp"
#include "tools/rocblas/call.hpp"
#include "tools/rocblas/logs.hpp"

namespace ksweep::rocblas {
namespace {

constexpr std::string_view ignored_keys =
    "rocblas_function call_count atomics_mode algo solution_index flags math_mode iters cold_iters initialization name "
    "category api pad device devices threads streams norm_check unit_check res_check timing pointer_mode_host "
    "pointer_mode_device c_noalias_d outofplace hmm flush_batch_count flush_memory_size user_allocated_workspace "
    "use_hipblaslt os_flags gpu_arch";

bool names_a_function(const YamlNode& problem) { return problem.find(function_key) != nullptr; }

LoggedCall call_of_problem(const YamlNode& problem) {
  if (!names_a_function(problem)) throw UsageError("it has no rocblas_function");
  Arguments arguments;
  for (const YamlNode& entry : problem.children) {
    const bool is_list = entry.form == YamlNode::Form::list;
    std::vector<std::string> values;
    for (const YamlNode& value : is_list ? std::span(entry.children) : std::span(&entry, 1))
      values.push_back(value.text);
    arguments.set(entry.key, std::move(values));
  }
  constexpr std::string_view prefix = "rocblas_";
  const auto name = arguments.get(function_key);
  arguments.set("f", {std::string(name.substr(name.starts_with(prefix) ? prefix.size() : 0))});
  // The only defaults that differ from the command's.
  for (const char* band : {"kl", "ku"}) arguments.set_default(band, "128");
  LoggedCall call = call_of(arguments, ignored_keys);
  call.count = std::max<int64_t>(1, arguments.integer("call_count", "1"));
  return call;
}

}  // namespace

LoggedCall read_profile_line(std::string_view line, std::string_view /*rest*/) {
  const size_t open = line.find('{');
  const size_t close = line.rfind('}');
  if (close == std::string_view::npos || close < open)
    throw UsageError("it is not whole on its line; a list in another layout needs a name that ends in .yaml");
  return call_of_problem(parse_yaml(std::string(line.substr(open, close + 1 - open)), ""));
}

bool is_problem_list(const YamlNode& document) {
  return document.form == YamlNode::Form::list && std::ranges::any_of(document.children, names_a_function);
}

Suite suite_of(const YamlNode& document) {
  const auto log = std::make_shared<CallLog>();
  for (const YamlNode& problem : document.children) log->take(problem.place, [&] { return call_of_problem(problem); });
  log->report_omissions();
  if (!log->has_cases()) throw UsageError(document.place, "there are no cases");
  return {WalkText{.lines = [log](const auto& take) { log->for_each_case(take); }, .unreplayed = log->unreplayed()}};
}

}  // namespace ksweep::rocblas
