#include "supervisor/backend.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "backend/plugin_search.hpp"
#include "base/usage_error.hpp"
#include "function/catalogue.hpp"
#include "supervisor/launch.hpp"

namespace ksweep {

Backend::Backend(BackendSpec spec) : spec_(std::move(spec)) {
  catalogue_outlines();  // made before the first worker, which then inherits it
  const auto builds = find_plugin(spec_.name);
  std::vector<std::string> reasons;
  for (const auto& build : builds) {
    plugin_path_ = build;
    first_process_ = start_opening();
    auto info = await_opening(*first_process_);
    if (info.is_misused) throw UsageError("-b " + spec_.text, info.unavailable);
    const auto platform = build.stem().extension().string();
    reasons.push_back((builds.size() > 1 && !platform.empty() ? platform.substr(1) + ": " : "") + info.unavailable);
    const bool opened = info.unavailable.empty();
    if (opened || info_.description.empty()) info_ = std::move(info);
    if (opened) {
      libraries_ = first_process_->take_libraries();
      break;
    }
    first_process_.reset();
    info_.unavailable = fmt::format("{}", fmt::join(reasons, "; "));
  }
  offering_ = std::make_unique<OfferedFunctions>(info_.functions);
}

std::unique_ptr<Process> Backend::start_opening() const {
  auto process = std::make_unique<Process>(spec_);
  auto greeting = first_request(serving_job);
  greeting(Greeting{plugin_path_, spec_.settings});
  process->open(greeting.bytes());
  return process;
}

BackendInfo Backend::await_opening(Process& process) {
  const auto state = process.await();

  BackendInfo info;
  if (state == Process::State::answered) {
    info = wire::Reader(process.replies()).next<BackendInfo>();
  } else {
    info.unavailable = state == Process::State::overdue
                           ? fmt::format("it did not open within {} s", process.opening_limit())
                           : fmt::format("it died while opening ({})", process.reap());
  }
  if (!info.unavailable.empty()) info.unavailable += after_printing(process.printed());
  return info;
}

BackendRecord Backend::record() const {
  return {.label = spec_.label,
          .plugin = info_.plugin,
          .spec = spec_.text,
          .device = info_.device,
          .library = info_.library,
          .kernels = info_.kernels,
          .metrics = info_.metrics,
          .fallback = info_.fallback};
}

std::unique_ptr<Process> Backend::start_process(bool needs_more) {
  if (first_process_) return std::move(first_process_);
  const bool is_gpu = info_.guarding == KSWEEP_GUARDING_MAPPED || info_.guarding == KSWEEP_GUARDING_EXACT;
  const size_t wanted = 1 + (needs_more && is_gpu && !chosen_launch().is_in_process ? most_spares_ : 0);
  while (spares_.size() < wanted) spares_.push_back(start_opening());
  auto process = std::move(spares_.front());
  spares_.pop_front();
  const auto info = await_opening(*process);
  if (!info.unavailable.empty() && !spares_.empty()) {  // the device may have no room for so many
    spares_.clear();
    most_spares_ = 0;
    return start_process();
  }
  if (!info.unavailable.empty())
    throw std::runtime_error(fmt::format("{} no longer opens: {}", spec_.label, info.unavailable));
  process->take_libraries();  // the first process has already listed them
  return process;
}

}  // namespace ksweep
