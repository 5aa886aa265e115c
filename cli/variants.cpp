#include "cli/variants.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "ksweep/variants.h"
#include "worker/executor.hpp"
#include "worker/job.hpp"

namespace ksweep {
namespace {

constexpr std::string_view variants_request = "variants";

// In a worker.
void answer_with_variants(wire::Reader& request, const OfferedFunctions& /*offering*/, Executor& executor,
                          HostLink& host) {
  LibraryCalls& calls = executor.calls();
  const auto key = request.next<std::string>();
  std::vector<std::string> values;
  calls.allow(opening_seconds);
  calls.allow_between_calls(opening_seconds);
  calls.during([&] {
    const auto variants = calls.backend().extension<ksweep_variants>(KSWEEP_VARIANTS);
    if (!variants || variants->values == nullptr) return;
    for (const auto* value = variants->values(calls.backend().abi().state, key.c_str());
         value != nullptr && *value != nullptr; ++value)
      values.emplace_back(*value);
  });
  host.reply(values);
}

std::vector<std::string> ask_for_variants(Backend& backend, const std::string& key) {
  const auto process = backend.start_process();
  wire::Writer request;
  request(std::string(variants_request), key);
  process->send(request.bytes());
  if (process->await() != Process::State::answered)
    throw UsageError(fmt::format("-b {}: the backend did not say what {}=all stands for", backend.spec().text, key));
  return wire::Reader(process->replies()).next<std::vector<std::string>>();
}

BackendSpec variant_of(BackendSpec spec, const std::string& key, const std::string& value) {
  const size_t start = spec.text.find(':') + 1;
  std::vector<std::string> items;
  for (const auto item : split(std::string_view(spec.text).substr(start), ','))
    items.push_back(trim(item.substr(0, item.find('='))) == key ? key + "=" + value : std::string(item));
  spec.text = fmt::format("{}{}", spec.text.substr(0, start), fmt::join(items, ","));
  spec.label += "-" + value;
  spec.settings[key] = value;
  return spec;
}

const Registered<WorkerRequest> variants_entry(20, {variants_request, answer_with_variants});

}  // namespace

std::vector<std::unique_ptr<Backend>> open_variants(const BackendSpec& spec) {
  std::vector<std::unique_ptr<Backend>> backends;
  backends.push_back(std::make_unique<Backend>(spec));
  const auto all = std::ranges::find_if(spec.settings, [](const auto& setting) { return setting.second == "all"; });
  if (all == spec.settings.end() || !backends[0]->is_available()) return backends;
  const auto values = ask_for_variants(*backends[0], all->first);
  if (values.empty()) return backends;
  backends.clear();
  std::string refusal;
  for (const auto& value : values) {
    try {
      backends.push_back(std::make_unique<Backend>(variant_of(spec, all->first, value)));
    } catch (const UsageError& error) {
      refusal = error.what();
    }
  }
  if (backends.empty()) throw UsageError(refusal);
  return backends;
}

}  // namespace ksweep
