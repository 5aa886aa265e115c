#pragma once

#include <filesystem>
#include <memory>

#include "reports/best/choices.hpp"
#include "results/sink.hpp"

namespace ksweep {

// Whether a case's time counts: it was right, or is a model's.
inline bool can_win(const Outcome& outcome) {
  return outcome.timing && (outcome.status == Status::pass || outcome.status == Status::estimated);
}

// Gives `next` every failure, and at the end one case for each problem: the fastest, or the first if none can win.
std::unique_ptr<Sink> keep_best(const Choices& choices, std::unique_ptr<Sink> next);

// Takes what keep_best gives, for a run with one backend. `choices` must outlive both.
std::unique_ptr<Sink> make_tuning_writer(const Choices& choices, const std::filesystem::path& path);

}  // namespace ksweep
