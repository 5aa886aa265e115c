#include "families/lapack/inputs/bisection.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace ksweep::lapack {
namespace {

template <class Real>
class Bisection {
 public:
  Bisection(const Diagonals& diagonals, const std::vector<bool>& is_wanted) : is_wanted_(&is_wanted) {
    for (int64_t i = 0; i < diagonals.main.rows(); ++i) {
      main_.push_back(static_cast<Real>(diagonals.main[i].real()));
      const auto beside = i > 0 ? static_cast<Real>(std::abs(diagonals.beside[i - 1].real())) : 0;
      const bool splits = i == 0 || std::abs(main_[i] * main_[i - 1]) * (ulp * ulp) + tiniest > beside * beside;
      before_.push_back(splits ? 0 : beside);
      least_pivot_ = std::max(least_pivot_, before_[i] * before_[i] * tiniest);
    }
    before_.push_back(0);
  }

  std::vector<std::vector<double>> blocks() const {
    std::vector<std::vector<double>> found;
    for (size_t begin = 0, end = 1; begin < main_.size(); begin = end++) {
      while (before_[end] != 0) ++end;
      found.push_back(end - begin == 1 ? std::vector<double>{main_[begin]} : block(begin, end));
    }
    return found;
  }

 private:
  static constexpr Real ulp = std::numeric_limits<Real>::epsilon();
  static constexpr Real tiniest = std::numeric_limits<Real>::min();

  // It holds the eigenvalues that are not yet found, up to the number `count`.
  struct Interval {
    Real low;
    Real high;
    size_t count;
  };

  std::vector<double> block(size_t begin, size_t end) const {
    std::vector<double> values;
    for (std::vector<Interval> waiting{gershgorin_interval(begin, end)}; !waiting.empty();) {
      const Interval part = waiting.back();
      waiting.pop_back();
      if (part.count == values.size()) continue;
      const Real middle = (part.low + part.high) / 2;
      const Real reach = std::max(std::abs(part.low), std::abs(part.high));
      const auto wanted = is_wanted_->begin() + static_cast<int64_t>(begin);
      const auto after = wanted + static_cast<int64_t>(part.count);
      const bool is_skipped = std::find(wanted + std::ssize(values), after, true) == after;
      if (is_skipped || part.high - part.low < std::max({2 * tiniest, least_pivot_, 2 * ulp * reach})) {
        values.resize(part.count, middle);
      } else {
        waiting.push_back({middle, part.high, part.count});
        waiting.push_back({part.low, middle, std::clamp(count_up_to(middle, begin, end), values.size(), part.count)});
      }
    }
    return values;
  }

  Interval gershgorin_interval(size_t begin, size_t end) const {
    Real low = main_[begin];
    Real high = low;
    for (size_t i = begin; i < end; ++i) {
      low = std::min(low, main_[i] - before_[i] - before_[i + 1]);
      high = std::max(high, main_[i] + before_[i] + before_[i + 1]);
    }
    constexpr auto widening = static_cast<Real>(2.1);  // stebz's
    const Real margin = widening * std::max(std::abs(low), std::abs(high)) * ulp * static_cast<Real>(end - begin);
    return {low - margin - widening * least_pivot_, high + margin + widening * least_pivot_, end - begin};
  }

  // Sturm's count.
  size_t count_up_to(Real value, size_t begin, size_t end) const {
    size_t count = 0;
    Real pivot = 1;
    for (size_t i = begin; i < end; ++i) {
      pivot = main_[i] - before_[i] * before_[i] / pivot - value;
      if (pivot > least_pivot_) continue;
      pivot = std::min(pivot, -least_pivot_);
      ++count;
    }
    return count;
  }

  const std::vector<bool>* is_wanted_;
  std::vector<Real> main_;
  std::vector<Real> before_;  // the magnitude of the element before each on the diagonal; 0 where a block starts
  Real least_pivot_ = tiniest;
};

}  // namespace

std::vector<std::vector<double>> bisected_eigenvalues(const Diagonals& diagonals, const std::vector<bool>& is_wanted,
                                                      const ElementType& type) {
  return type.part_bytes == sizeof(float) ? Bisection<float>(diagonals, is_wanted).blocks()
                                          : Bisection<double>(diagonals, is_wanted).blocks();
}

}  // namespace ksweep::lapack
