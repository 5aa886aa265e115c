#pragma once

#include <functional>

#include "run/conformance/conformance.hpp"

namespace ksweep {

// How code that calls a plugin, in a process of its own, reports to the host. What it has said survives its crash.
class Witness {
 public:
  explicit Witness(int file) : file_(file) {}

  // If the process dies or hangs from now on, the complaint is that "`doing` crashed", with this fix.
  void begin(const std::string& doing, const std::string& fix, unsigned seconds = 120) const;
  void complain(const std::string& what, const std::string& fix) const;
  void tell_version(const std::string& version) const;
  void tell(const BackendInfo& info) const;

 private:
  int file_;
};

// Runs `body` in a child process that has the backend's variables.
Inspection in_isolation(const BackendSpec& spec, const std::function<void(const Witness&)>& body);

}  // namespace ksweep
