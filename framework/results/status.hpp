#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace ksweep {

// In the order of status_names.
enum class Status : uint8_t { pass, fail, crash, timeout, unsupported, invalid, unchecked, estimated, skipped };

inline constexpr std::array<std::string_view, 9> status_names{
    "pass", "fail", "crash", "timeout", "unsupported", "invalid", "unchecked", "estimated", "skipped"};

inline std::string_view name_of(Status status) { return status_names.at(static_cast<size_t>(status)); }
std::optional<Status> status_named(std::string_view name);

inline bool is_failure(Status status) {
  return status == Status::fail || status == Status::crash || status == Status::timeout;
}
inline bool is_executed(Status status) {
  return status != Status::unsupported && status != Status::invalid && status != Status::skipped;
}

// The way in which a case failed. In the order of symptom_names.
enum class Symptom : uint8_t {
  none,
  wrong_value,
  stray_write,
  refusal,
  crash,
  hang,
  leak,
  changed_modes,
  unchecked_argument
};

inline constexpr std::array<std::string_view, 9> symptom_names{"",
                                                               "wrong value",
                                                               "stray write",
                                                               "refusal",
                                                               "crash",
                                                               "hang",
                                                               "leak",
                                                               "changed floating-point mode",
                                                               "unchecked argument"};

inline std::string_view name_of(Symptom symptom) { return symptom_names.at(static_cast<size_t>(symptom)); }
std::optional<Symptom> symptom_named(std::string_view name);
Status status_of(Symptom symptom);

// Cases counted by status.
class Totals {
 public:
  void add(Status status, uint64_t count = 1) { counts_.at(static_cast<size_t>(status)) += count; }
  void add(const Totals& other);
  uint64_t operator[](Status status) const { return counts_.at(static_cast<size_t>(status)); }
  uint64_t all() const;
  uint64_t failures() const;
  uint64_t executed() const;

 private:
  uint64_t sum_where(bool (*counts)(Status)) const;

  std::array<uint64_t, status_names.size()> counts_{};
};

enum class ExitStatus { ok = 0, failure = 1, error = 2 };

}  // namespace ksweep
