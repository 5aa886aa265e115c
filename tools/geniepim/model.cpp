#include "tools/geniepim/model.hpp"

#include <fmt/format.h>

#include "backend/plugin_search.hpp"
#include "backend/plugins_function.hpp"
#include "base/usage_error.hpp"
#include "tools/geniepim/model_job.hpp"

namespace ksweep::geniepim {
namespace {

// Neighbouring rows of one machine, or one trial.
struct MachineRows {
  Case machine;
  std::vector<NamedGemv> gemvs;
};

// Few enough for the messages to stay in the cache.
constexpr size_t rows_in_batch = 2048;

std::vector<MachineRows> batch_from(uint64_t first, const Study& study) {
  std::vector<MachineRows> batch;
  const uint64_t end = std::min(study.size(), first + rows_in_batch);
  for (uint64_t index = first; index < end;) {
    MachineRows& rows = batch.emplace_back();
    study.write_case(index, rows.machine);
    const uint64_t last = std::min(end, study.end_of_machine(index));
    rows.gemvs.reserve(last - index);
    for (; index < last; ++index) rows.gemvs.push_back(study.is_trial(index) ? NamedGemv{} : study.gemv_of(index));
  }
  return batch;
}

void write_rows(const MachineRows& rows, bool is_trial, wire::Writer& request) {
  const Case& machine = rows.machine;
  request(machine.settings.size());
  for (const Setting& setting : machine.settings) request(setting.option, setting.value);
  std::vector<Sizes> sizes;
  sizes.reserve(rows.gemvs.size());
  for (const NamedGemv& gemv : rows.gemvs) sizes.push_back({gemv.rows, gemv.columns, gemv.vectors, gemv.matrices});
  for (size_t i = 0; is_trial && i < size_options.size(); ++i)
    sizes[0].at(i) = std::get<int64_t>(machine.get(option_named(*machine.space, size_options.at(i))));
  request(sizes);
}

}  // namespace

Model::Model(const BackendSpec& spec) : process_(spec) {
  auto greeting = first_request(model_job);
  greeting(Greeting{find_plugin(spec.name).at(0), spec.settings});
  process_.open(greeting.bytes());
  const auto state = process_.await();
  if (state != Process::State::answered)
    throw UsageError(fmt::format("{} is unavailable: {}", spec.label, process_.end(state).reason));
  const auto info = wire::Reader(process_.replies()).next<BackendInfo>();
  if (info.is_misused) throw UsageError("-b " + spec.text, info.unavailable);
  if (!info.unavailable.empty()) throw UsageError(fmt::format("{} is unavailable: {}", spec.label, info.unavailable));
  if (info.functions.empty()) throw UsageError(fmt::format("{} is not a PIM model: it has no pim_gemv", spec.text));
  function_ = plugins_function(info.functions[0]);
  metrics_ = info.metrics;
}

void Model::estimate(const Study& study, const std::vector<size_t>& wanted_metrics,
                     const std::function<void(const Estimate&)>& take) {
  wire::Writer request;
  std::string reason;
  std::vector<double> metrics;
  for (uint64_t index = 0; index < study.size();) {
    const auto batch = batch_from(index, study);
    request.clear();
    request(wanted_metrics);
    for (size_t i = 0; i < batch.size(); ++i) write_rows(batch[i], study.is_trial(index + i), request);
    process_.send(request.bytes());
    const auto state = process_.await();

    wire::Reader replies(process_.replies());
    for (const auto& [machine, gemvs] : batch) {
      for (const NamedGemv& gemv : gemvs) {
        if (replies.remaining() == 0) return take({index, machine, gemv, Status::fail, process_.end(state).reason, {}});
        const auto status = replies.next<Status>();
        status == Status::estimated ? replies(metrics) : replies(reason);
        if (status == Status::estimated && metrics.size() != wanted_metrics.size()) throw wire::Garbled();
        take({index++, machine, gemv, status, reason, metrics});
      }
    }
  }
}

}  // namespace ksweep::geniepim
