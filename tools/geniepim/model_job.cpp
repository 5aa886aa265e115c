// In a worker: has the model estimate the rows that a Model sends.
#include "tools/geniepim/model_job.hpp"

#include <limits>

#include "backend/plugins_function.hpp"
#include "tools/geniepim/configuration.hpp"
#include "worker/job.hpp"

namespace ksweep::geniepim {
namespace {

class RowEstimator {
 public:
  RowEstimator(LibraryCalls& calls, const FunctionInfo& info, size_t place)
      : calls_(&calls), function_(plugins_function(info)), place_(place) {}

  void answer(wire::Reader& request, HostLink& host) {
    const auto wanted = request.next<std::vector<size_t>>();
    std::vector<double> all(calls_->backend().info().metrics.size());
    std::vector<double> chosen(wanted.size());
    while (request.remaining() > 0) {
      read_machine(request);
      const auto rows = request.next<std::vector<Sizes>>();
      // Entering the library for each row would cost a fifth as much as the row. Only the time limit starts anew.
      calls_->during([&] {
        for (const Sizes& sizes : rows) {
          host.shared().allow(TimeLimit().seconds);
          for (size_t i = 0; i < sizes.size(); ++i) sizes_.at(i).integer = sizes.at(i);
          std::ranges::fill(all, std::numeric_limits<double>::quiet_NaN());
          if (const auto refusal = estimate(all)) {
            host.reply(refusal->first, refusal->second);
            continue;
          }
          for (size_t i = 0; i < wanted.size(); ++i) chosen[i] = all[wanted[i]];
          host.reply(Status::estimated, chosen);
        }
      });
    }
  }

 private:
  // Makes the call for a machine, with arguments for the sizes that each row can change.
  void read_machine(wire::Reader& request) {
    Case machine{&function_.space, std::vector<Setting>(request.next<size_t>())};
    for (Setting& setting : machine.settings) request(setting.option, setting.value);
    problem_.resolve(function_, machine);
    builder_.build(problem_, place_);
    call_ = builder_.call();
    arguments_.assign(call_.arguments, call_.arguments + function_.space.options.size() + 1);
    for (size_t i = 0; i < sizes_.size(); ++i) {
      const ksweep_argument*& argument = arguments_[option_named(function_.space, size_options.at(i))];
      sizes_.at(i) = *argument;
      argument = &sizes_.at(i);
    }
    call_.arguments = arguments_.data();
  }

  std::optional<std::pair<Status, std::string>> estimate(std::span<double> metrics) {
    const LoadedBackend& backend = calls_->backend();
    const ksweep_backend& abi = backend.abi();
    bool is_accepted = false;
    try {
      if (abi.supports != nullptr) calls_->check(abi.supports(abi.state, &call_, calls_->fresh_error()));
      is_accepted = true;
      double seconds = 0;
      calls_->check(backend.model()->estimate(abi.state, &call_, &seconds, metrics.data(), calls_->fresh_error()));
    } catch (const PluginError& error) {
      if (!is_accepted && error.status == KSWEEP_INVALID) return {{Status::invalid, error.what()}};
      if (!is_accepted && error.status == KSWEEP_UNSUPPORTED) return {{Status::unsupported, error.what()}};
      return {{Status::fail, error.as_failure().reason}};
    }
    return std::nullopt;
  }

  LibraryCalls* calls_;
  Function function_;
  size_t place_;
  Problem problem_;
  CallBuilder builder_;
  ksweep_call call_{};
  std::vector<const ksweep_argument*> arguments_;
  std::array<ksweep_argument, size_options.size()> sizes_{};
};

void serve_model(wire::Reader& first_request, HostLink& host) {
  const auto greeting = first_request.next<Greeting>();
  const FloatingPointState host_state;
  const LoadedBackend backend(greeting.plugin_path, greeting.settings);
  const auto& functions = backend.info().functions;
  const auto found = std::ranges::find(functions, "pim_gemv", &FunctionInfo::name);
  BackendInfo info;
  info.unavailable = backend.info().unavailable;
  info.is_misused = backend.info().is_misused;
  info.metrics = backend.info().metrics;
  if (found != functions.end() && backend.model()) {
    auto owner = found;
    while (owner->has_previous_options) --owner;
    info.functions.push_back({found->name, "", owner->options});
  }
  host.reply(info);
  if (info.functions.empty()) return;
  host.finish();

  LibraryCalls calls(backend, host.shared(), host_state);
  calls.allow(TimeLimit().seconds);
  calls.allow_between_calls(opening_seconds);
  RowEstimator estimator(calls, info.functions[0], found - functions.begin());
  for (std::string request; host.receive(request); host.finish()) {
    wire::Reader reader(request);
    estimator.answer(reader, host);
  }
}

const Registered<WorkerJob> model_job_entry(20, {model_job, serve_model});

}  // namespace
}  // namespace ksweep::geniepim
