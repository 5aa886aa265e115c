#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "results/records.hpp"
#include "space/suite.hpp"

namespace ksweep {

inline constexpr int baseline_format = 2;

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

// What a crash did, from the least harm to the most. In the order of harm_names.
enum class Harm { none, read, write, death };
inline constexpr std::array<std::string_view, 4> harm_names{"", "reads a guard", "writes a guard", "ends the process"};

// How bad the worst of some failures was. An error is relative: 1 if no digit is right, and Inf for NaN or Inf.
struct Magnitude {
  std::optional<double> error{};
  std::optional<double> exact_error{};  // where the result had to be exact
  Harm harm = Harm::none;

  void merge(const Magnitude& other) {
    *this = {std::max(error, other.error), std::max(exact_error, other.exact_error), std::max(harm, other.harm)};
  }
  bool operator==(const Magnitude&) const = default;
};

// A pattern of failures that are expected.
struct KnownFault {
  std::string place{};
  Scope scope{};
  std::string function{};
  Symptom symptom = Symptom::wrong_value;
  std::vector<Located> when{};     // conditions
  std::string operand{};           // if any, it matches only a stray access to this one
  bool repeats_alone = true;       // if not, it matches only failures that do not
  Located smallest{};              // a case that shows it; may be empty
  std::optional<uint64_t> seed{};  // with which it does, if its values matter
  std::string note{};
  Magnitude magnitude{};
  std::optional<double> frequency{};  // the share that failed, of the cases that met the conditions
  std::string selection{};            // the cases on which that was measured; see Assignment::selection
  // The kernel sets that have shown it, while none is known to lack it. It then applies to all.
  std::vector<std::string> seen_on{};

  bool is_absent_somewhere = false;  // this run has kernels that lack it, so `seen_on` is to become its scope
  std::optional<size_t> origin{};    // its place among the entries of the file that is being updated
  bool excuses = true;               // false if only --write-baseline names its file
};

// The functions that a backend is expected to run, and how much of each.
struct Coverage {
  Scope scope{};
  std::string library{};  // only for people who read the file
  std::vector<std::string> functions{};
  // In percent: of a fixed sample of cases, which no flag changes, and of the cases of `selection`.
  std::optional<double> accepts{};
  std::optional<double> executes{};
  std::string selection{};
  std::optional<uint64_t> seed{};  // of that sweep

  std::optional<size_t> origin{};
  bool is_checked = true;  // false if only --write-baseline names its file
};

struct BaselineFile;

struct Baseline {
  std::vector<Coverage> coverage{};
  std::vector<KnownFault> faults{};
  std::vector<std::string> kernel_sets{};      // of the run that is to write it
  std::string advice{};                        // for the user, if its file has an older format
  std::shared_ptr<const BaselineFile> file{};  // null unless the run is to write it
};

}  // namespace ksweep
