#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/registry.hpp"
#include "base/usage_error.hpp"
#include "formats/call_log.hpp"
#include "tools/rocsolver/request.hpp"

namespace ksweep::rocsolver {
namespace {

// ROCSOLVER_LAYER=2 logs each call as the rocsolver-bench command that repeats it.
LoggedCall read_bench_command(std::string_view /*line*/, std::string_view rest) try {
  auto words = command_words(rest);
  // The log has this stride, though the program has no flag for it.
  Value stride_c;
  if (const auto flag = std::ranges::find(words, "--strideC"); words.end() - flag > 1) {
    stride_c = parse_integer(flag[1]);
    words.erase(flag, flag + 2);
  }
  const CommandLine command(words);
  Request request = make_request(command);
  if (request.notice == Notice::quick_return) throw UsageError("its problem is empty");
  if (request.notice != Notice::none)
    throw UsageError(fmt::format("the arguments of {} are illegal", command.function));
  // It also has the stride of pivots where there are none, and a strideW that the program calls strideD.
  std::erase(request.unread_flags, "strideP");
  std::erase(request.unread_flags, "strideW");
  if (!request.unread_flags.empty())
    throw UsageError(fmt::format("{} takes no {}", command.function, fmt::join(request.unread_flags, ", ")));
  if (const auto option = request.subject.space->find("strideC"); option && has_value(stride_c))
    request.subject.set(*option, stride_c);
  return {request.subject.space, to_text(request.subject)};
} catch (const MissingFunction& missing) {
  refuse_call(missing.name);
} catch (const Refusal& refusal) {
  throw UsageError(fmt::format("rocsolver-bench refuses it: {}", refusal.what()));
}

const Registered<LogFormat> log_entry(20, {"rocsolver-bench", read_bench_command});

}  // namespace
}  // namespace ksweep::rocsolver
