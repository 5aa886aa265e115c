#pragma once

#include <cmath>
#include <map>
#include <string>

#include "reports/compare/joined_problem.hpp"

namespace ksweep {

// The geometric mean and the extremes of the positive, finite numbers that it is given.
class Spread {
 public:
  void add(double value);
  uint64_t count() const { return count_; }
  double mean() const { return std::exp(logarithms_ / static_cast<double>(count_)); }
  double least() const { return least_; }
  double most() const { return most_; }

 private:
  uint64_t count_ = 0;
  double logarithms_ = 0;
  double least_ = HUGE_VAL;
  double most_ = 0;
};

// Every case of a run, gathered by function, backend and size, so that a million make a few hundred points.
class PlotBins {
 public:
  struct Bin {
    Spread size;
    Spread seconds;
    Spread gflops;
    Spread gbps;
    Spread error;
  };
  using Series = std::map<int, Bin>;

  void add(const JoinedProblem& problem, const SizeOptions& sizes);
  const Series& series(const std::string& function, size_t backend) { return series_[{function, backend}]; }

 private:
  std::map<std::pair<std::string, size_t>, Series> series_;
};

}  // namespace ksweep
