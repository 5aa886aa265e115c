#include "results/status.hpp"

#include <algorithm>

namespace ksweep {
namespace {

template <class Enumeration, size_t count>
std::optional<Enumeration> named(const std::array<std::string_view, count>& names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? std::nullopt : std::optional(static_cast<Enumeration>(found - names.begin()));
}

}  // namespace

std::optional<Status> status_named(std::string_view name) { return named<Status>(status_names, name); }
std::optional<Symptom> symptom_named(std::string_view name) { return named<Symptom>(symptom_names, name); }

Status status_of(Symptom symptom) {
  switch (symptom) {
    case Symptom::none: return Status::pass;
    case Symptom::crash: return Status::crash;
    case Symptom::hang: return Status::timeout;
    default: return Status::fail;
  }
}

void Totals::add(const Totals& other) {
  for (size_t i = 0; i < counts_.size(); ++i) counts_.at(i) += other.counts_.at(i);
}

uint64_t Totals::sum_where(bool (*counts)(Status)) const {
  uint64_t sum = 0;
  for (size_t i = 0; i < counts_.size(); ++i) sum += counts(static_cast<Status>(i)) ? counts_.at(i) : 0;
  return sum;
}

uint64_t Totals::all() const {
  return sum_where([](Status) { return true; });
}
uint64_t Totals::failures() const { return sum_where(is_failure); }
uint64_t Totals::executed() const { return sum_where(is_executed); }

}  // namespace ksweep
