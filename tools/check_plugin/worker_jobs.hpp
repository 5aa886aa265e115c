// The part of check-plugin that runs in a worker.
#pragma once

#include "tools/check_plugin/messages.hpp"
#include "worker/host_link.hpp"

namespace ksweep {

// How code that calls a plugin reports to the host. The host keeps the messages even if the plugin then crashes.
class Reporter {
 public:
  explicit Reporter(HostLink& host) : host_(&host) {}

  // If the process dies or hangs from now on, the complaint is that "`doing` crashed", with this fix.
  void begin(const std::string& doing, const std::string& fix, double seconds = opening_seconds) const {
    host_->reply(MessageKind::stage, doing, fix);
    host_->shared().allow(seconds);
  }
  void complain(const std::string& what, const std::string& fix) const {
    host_->reply(MessageKind::complaint, what, fix);
  }
  void send_version(const std::string& version) const { host_->reply(MessageKind::version, version); }
  void send_info(const BackendInfo& info) const { host_->reply(MessageKind::info, info); }

 private:
  HostLink* host_;
};

void report_on_structs(const Greeting& greeting, const Reporter& reporter);

}  // namespace ksweep
