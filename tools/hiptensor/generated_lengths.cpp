#include "tools/hiptensor/generated_lengths.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "base/text.hpp"

namespace ksweep::hiptensor {
namespace {

constexpr double most_elements = 1 << 24;
constexpr int64_t most_random_numbers = 200'000'000;  // in one file

// The sequence of glibc's rand() after srand(0), which upstream's sizes come from.
class CRandom {
 public:
  CRandom() { initstate_r(0, state_.data(), state_.size(), &data_); }
  CRandom(const CRandom&) = delete;
  CRandom& operator=(const CRandom&) = delete;

  int64_t below(int64_t limit) {
    int32_t number = 0;
    random_r(&data_, &number);
    return number % limit;
  }

 private:
  alignas(int32_t) std::array<char, 128> state_{};
  random_data data_{};
};

// What one extent may be, in rising order: the listed values, or else `count` integers in a row.
struct Choices {
  int64_t first;
  int64_t count;
  Integers listed{};

  int64_t operator[](int64_t index) const { return listed.empty() ? first + index : listed[index]; }
};

class Generator {
 public:
  Generator(const File& file, size_t rank, std::vector<Lengths>& lengths)
      : is_contraction_(file.operation() == tensor::Operation::contraction),
        is_vector_reduction_(file.operation() == tensor::Operation::reduction && rank == 1),
        rank_(rank),
        lengths_(&lengths) {}

  void add_range(const Entry& entry) {
    const auto numbers = entry.integers(0);
    if (numbers.size() != 3 && numbers.size() != 4) entry.refuse("a range is [low, high, factor], and perhaps a count");
    if (numbers[0] == 0 || numbers[2] < 2) entry.refuse("the range never ends: low must be at least 1, and factor 2");
    Choices choices{numbers[0], 0};
    for (int64_t value = numbers[0]; value <= numbers[1]; value *= numbers[2]) {
      choices.listed.push_back(value);
      if (value > numbers[1] / numbers[2]) break;
    }
    choices.count = std::ssize(choices.listed);
    if (numbers.size() == 4 && numbers[3] > 0) return add_random(entry, choices, numbers[3]);
    if (count_candidates(choices, !is_vector_reduction_, room()) > room()) refuse_count(entry);
    enumerate(choices, !is_vector_reduction_, [&](const Integers& candidate) {
      lengths_->push_back({entry, arranged(candidate)});
      return true;
    });
  }

  void add_random_range(const Entry& entry) {
    const auto numbers = entry.integers(0);
    if (numbers.size() != 3) entry.refuse("a random range is [low, high, count]");
    if (numbers[0] == 0 || numbers[1] < numbers[0]) entry.refuse("low must be at least 1, and no more than high");
    add_random(entry, {numbers[0], numbers[1] - numbers[0]}, numbers[2]);
  }

 private:
  size_t width() const { return is_contraction_ ? 3 * rank_ : rank_; }
  int64_t room() const { return static_cast<int64_t>(most_shapes) - std::ssize(*lengths_); }

  [[noreturn]] static void refuse_count(const Entry& entry) {
    entry.refuse(fmt::format("that makes more than {} lengths, the limit", with_commas(most_shapes)));
  }

  bool fits(const Integers& candidate) const {
    std::array<double, 3> sizes{1, 1, 1};
    for (size_t group = 0, i = 0; i < candidate.size(); ++group) {
      for (const size_t end = i + rank_; i < end; ++i) sizes.at(group) *= static_cast<double>(candidate[i]);
    }
    const auto [m, n, k] = sizes;
    return (is_contraction_ ? m * k + n * k + 2 * m * n : m) <= most_elements;
  }

  std::vector<Integers> arranged(const Integers& candidate) const {
    if (!is_contraction_) return {candidate};
    const auto groups = [&](size_t first, size_t second) {
      Integers extents;
      for (const size_t group : {first, second}) {
        const auto part = std::span(candidate).subspan(group * rank_, rank_);
        extents.insert(extents.end(), part.begin(), part.end());
      }
      return extents;
    };
    return {groups(0, 2), groups(1, 2), groups(0, 1)};
  }

  // Calls `visit` until it returns false, with the last extent fastest. A candidate that is too large ends its
  // position's turn, since later ones are larger still; so the time goes with the number that fit.
  template <class Visit>
  void enumerate(const Choices& choices, bool limits_size, Visit visit) const {
    Integers indices(width());
    Integers candidate(width(), choices.first);
    if (choices.count == 0 || (limits_size && !fits(candidate))) return;
    while (visit(candidate)) {
      for (size_t position = width();;) {
        if (position-- == 0) return;
        if (++indices[position] < choices.count) {
          candidate[position] = choices[indices[position]];
          if (!limits_size || fits(candidate)) break;
        }
        indices[position] = 0;
        candidate[position] = choices.first;
      }
    }
  }

  // It stops at one more than `enough`.
  int64_t count_candidates(const Choices& choices, bool limits_size, int64_t enough) const {
    int64_t count = 0;
    enumerate(choices, limits_size, [&](const Integers&) { return ++count <= enough; });
    return count;
  }

  void add_random(const Entry& entry, const Choices& choices, int64_t wanted) {
    const int64_t count = count_candidates(choices, true, std::min(wanted, room()));
    if (std::min(count, wanted) > room()) refuse_count(entry);
    std::set<Integers> found;
    if (count <= wanted) enumerate(choices, true, [&](const Integers& one) { return found.insert(one).second; });
    CRandom random;
    for (Integers candidate(width()); std::ssize(found) < std::min(count, wanted);) {
      for (auto& extent : candidate) extent = choices[random.below(choices.count)];
      if (fits(candidate)) found.insert(candidate);
      if ((drawn_ += std::ssize(candidate)) <= most_random_numbers) continue;
      entry.refuse(fmt::format("{} random numbers, the limit, gave only {} lengths of up to 2^24 elements; lower high",
                               with_commas(most_random_numbers), with_commas(found.size())));
    }
    const auto first = std::ssize(*lengths_);
    for (const auto& candidate : found) lengths_->push_back({entry, arranged(candidate)});
    std::ranges::sort(lengths_->begin() + first, lengths_->end(), {}, &Lengths::tensors);
  }

  bool is_contraction_;
  bool is_vector_reduction_;
  size_t rank_;
  std::vector<Lengths>* lengths_;
  int64_t drawn_ = 0;
};

}  // namespace

void append_generated_lengths(const File& file, size_t rank, std::vector<Lengths>& lengths) {
  Generator generator(file, rank, lengths);
  for (const auto& entry : file.entries("Ranges")) generator.add_range(entry);
  for (const auto& entry : file.entries("Random Ranges")) generator.add_random_range(entry);
}

}  // namespace ksweep::hiptensor
