#pragma once

#include <span>

#include "base/random_stream.hpp"
#include "function/point.hpp"

namespace ksweep {

// Cases far beyond the options' lists: each size in turn long while the others are tiny, each leading dimension and
// increment likewise, and all sizes big at once. Each is halved until its memory and operations fit an allowance.
class LargeCases {
 public:
  // Some cases of about one size, and the allowance of each. Every second one has half the size.
  struct Step {
    int power;  // of two, beside which the size lies
    int cases;
    int64_t largest_other;  // 0: the other sizes are as large
    double elements;
    double operations;
  };

  // Named options are left as they are. `is_huge` asks for seconds and gigabytes a case, in place of milliseconds.
  LargeCases(const Function& function, std::vector<bool> is_named, std::optional<int64_t> max_size, bool is_huge);

  size_t size() const { return plans_.size(); }
  // Its number among the cases that enlarge the same option.
  uint64_t turn(size_t index) const { return plans_[index].turn; }
  // Changes the values of an ordinary case, unless the function or the backend allows nothing larger.
  void enlarge(size_t index, RandomStream& rng, std::vector<Value>& values) const;

 private:
  struct Plan {
    size_t option;
    Step step;
    uint64_t turn;
  };

  void add(size_t option, std::span<const Step> steps);
  bool allows(size_t option, int64_t size) const;
  std::optional<Point> draw(const Plan& plan, int64_t size, bool grows_others, RandomStream& rng,
                            std::vector<Value> values) const;
  bool fits(const Point& point, const Step& step, int64_t size) const;

  const Function* function_;
  std::vector<bool> is_named_;
  std::optional<int64_t> max_size_;
  double element_cost_;
  std::vector<Plan> plans_;
};

// As Point::elements, with those that padding adds.
double padded_elements(const Point& point);

}  // namespace ksweep
