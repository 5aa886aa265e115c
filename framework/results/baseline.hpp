#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "results/records.hpp"
#include "space/suite.hpp"

namespace ksweep {

inline constexpr int baseline_format = 1;

// Where a part of a baseline applies. An empty member matches anything. The library is not part of it, because the
// point of a baseline is to judge another build.
struct Scope {
  std::string backend{};  // the plugin's name
  std::string label{};
  std::string device{};
  std::vector<std::string> kernels{};  // any of these

  // Faults follow the kernels, or else the device.
  static Scope of(const BackendRecord& record) {
    if (record.kernels.empty()) return {.backend = record.plugin, .device = record.device};
    return {.backend = record.plugin, .kernels = {record.kernels}};
  }
  bool includes(const BackendRecord& record) const {
    const auto matches = [](const std::string& wanted, const std::string& actual) {
      return wanted.empty() || wanted == actual;
    };
    return matches(backend, record.plugin) && matches(label, record.label) && matches(device, record.device) &&
           (kernels.empty() || std::ranges::count(kernels, record.kernels) > 0);
  }
  bool operator==(const Scope&) const = default;
};

// A pattern of failures that are expected.
struct KnownFault {
  std::string place{};
  Scope scope{};
  std::string function{};
  Symptom symptom = Symptom::wrong_value;
  std::vector<Located> when{};     // conditions
  std::string operand{};           // in place of conditions: any stray access to this one
  bool repeats_alone = true;       // if not, it matches only failures that do not
  Located smallest{};              // a case that shows it; may be empty
  std::optional<uint64_t> seed{};  // with which it does, if its values matter
  std::string note{};
};

// The functions that a backend is expected to run.
struct Coverage {
  Scope scope{};
  std::string library{};  // for the reader alone
  std::vector<std::string> functions{};
};

struct Baseline {
  std::vector<Coverage> coverage;
  std::vector<KnownFault> faults;
};

}  // namespace ksweep
