#include "cli/endless_sweep.hpp"

#include <algorithm>

namespace ksweep {

EndlessSweep::EndlessSweep(std::vector<std::unique_ptr<FunctionSweep>> sweeps) : sweeps_(std::move(sweeps)) {
  constexpr uint64_t rounds = 128;
  constexpr uint64_t longest_turn = 512;
  uint64_t end = 0;
  for (const auto& sweep : sweeps_) turn_ends_.push_back(end += std::min(longest_turn, sweep->size() / rounds + 1));
}

void EndlessSweep::write_case(uint64_t index, Case& into) const {
  const uint64_t round = index / turn_ends_.back();
  const uint64_t place = index % turn_ends_.back();
  const auto turn = static_cast<size_t>(std::ranges::upper_bound(turn_ends_, place) - turn_ends_.begin());
  const uint64_t start = turn == 0 ? 0 : turn_ends_[turn - 1];
  sweeps_[turn]->write_case(round * (turn_ends_[turn] - start) + place - start, into);
}

}  // namespace ksweep
