#pragma once

#include <deque>
#include <memory>

#include "backend/backend_spec.hpp"
#include "backend/offered_functions.hpp"
#include "results/records.hpp"
#include "supervisor/process.hpp"

namespace ksweep {

// A backend as the host sees it. The plugin itself is only ever loaded in workers.
class Backend {
 public:
  // Starts a first worker, to learn what the backend offers. Throws UsageError for an unknown plugin or a wrong
  // setting; any other failure to open is in info().unavailable.
  explicit Backend(BackendSpec spec);

  bool is_available() const { return info_.unavailable.empty(); }
  std::string unavailability() const { return spec_.label + " is unavailable: " + info_.unavailable; }
  const BackendSpec& spec() const { return spec_; }
  const std::string& plugin_path() const { return plugin_path_; }
  const BackendInfo& info() const { return info_; }
  // The files of the shared libraries that its first worker had loaded once it was open.
  const std::vector<std::string>& libraries() const { return libraries_; }
  // For an unavailable backend, the bare catalogue.
  const OfferedFunctions& offering() const { return *offering_; }
  BackendRecord record() const;

  // A new process with the backend open. Throws std::runtime_error if it no longer opens. A GPU is slow to open,
  // so if more are likely to be needed, a few are started ahead.
  std::unique_ptr<Process> start_process(bool needs_more = false);

 private:
  std::unique_ptr<Process> start_opening() const;
  static BackendInfo await_opening(Process& process);

  BackendSpec spec_;
  std::string plugin_path_;
  BackendInfo info_;
  std::vector<std::string> libraries_;
  std::unique_ptr<OfferedFunctions> offering_;
  std::unique_ptr<Process> first_process_;
  std::deque<std::unique_ptr<Process>> spares_;
  size_t most_spares_ = 3;
};

}  // namespace ksweep
