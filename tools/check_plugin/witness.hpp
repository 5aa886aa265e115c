// The part of check-plugin that runs in a worker.
#pragma once

#include "tools/check_plugin/testimony.hpp"
#include "worker/host_link.hpp"

namespace ksweep {

// How code that calls a plugin reports to the host. What it has said survives its crash.
class Witness {
 public:
  explicit Witness(HostLink& host) : host_(&host) {}

  // If the process dies or hangs from now on, the complaint is that "`doing` crashed", with this fix.
  void begin(const std::string& doing, const std::string& fix, double seconds = opening_seconds) const {
    host_->reply(Testimony::stage, doing, fix);
    host_->ledger().allow(seconds);
  }
  void complain(const std::string& what, const std::string& fix) const {
    host_->reply(Testimony::complaint, what, fix);
  }
  void tell_version(const std::string& version) const { host_->reply(Testimony::version, version); }
  void tell(const BackendInfo& info) const { host_->reply(Testimony::info, info); }

 private:
  HostLink* host_;
};

void examine_structs(const Greeting& greeting, const Witness& witness);

}  // namespace ksweep
