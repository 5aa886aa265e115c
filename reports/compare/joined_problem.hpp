#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>

#include "results/records.hpp"

namespace ksweep {

// In the order of agreement_names.
enum class Agreement : uint8_t {
  alone,  // fewer than two backends computed it
  agree,
  differ,
  uncompared,  // several computed it, but from different data, or with neither a check nor a sketch
};
inline constexpr std::array<std::string_view, 4> agreement_names{"", "agree", "differ", "not compared"};
inline std::string_view name_of(Agreement agreement) { return agreement_names.at(static_cast<size_t>(agreement)); }

// In the order of pace_names. The last two are ratios of unlike times, which get no verdict.
enum class Pace : uint8_t { within_noise, faster, slower, mixed_clocks, mixed_caches };
inline constexpr std::array<std::string_view, 5> pace_names{"within noise", "faster", "slower", "modelled vs measured",
                                                            "cold vs warm"};
inline std::string_view name_of(Pace pace) { return pace_names.at(static_cast<size_t>(pace)); }
inline bool is_verdict(Pace pace) { return pace <= Pace::slower; }

struct SpeedRatio {
  double ratio = 1;  // this time over the reference backend's
  double noise = 0;  // of the ratio's logarithm, from the two spreads and any throttling
  Pace pace = Pace::within_noise;
  bool is_modelled = false;   // both times are
  bool is_composed = false;   // either time is of a composed case
  bool is_brief = false;      // the reference time is a few microseconds at most
  bool is_throttled = false;  // either time is of a device whose clock was held down
};

// One case record among those of its problem.
struct Entry {
  size_t backend;
  uint64_t index;
  std::string_view text;
  const Outcome* outcome;
  bool is_wrong = false;     // it failed, or it differs from a checked answer or from the majority
  bool is_disputed = false;  // it did not fail, yet it differs from another that did not
  std::optional<SpeedRatio> speed{};

  // Whether its time may be set against others.
  bool is_ranked() const;
};

// All the records of one problem, by backend and index. A view, which lives only while it is handled.
struct JoinedProblem {
  std::string_view function;
  std::span<Entry> entries;
  Agreement agreement = Agreement::alone;
  // Why answers were not compared, where a rerun would help.
  bool has_other_inputs = false;
  bool has_coarse_sketch = false;
};

}  // namespace ksweep
