#include "function/sketch.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "base/random_stream.hpp"

namespace ksweep {
namespace {

// Errors of a given norm move a sum with random signs by about that norm, and often by more.
constexpr double widest_sum_tolerance = 2 * widest_sketch_tolerance;

int64_t elements_in(const Elements& output) { return output.count() * output.members; }

template <class Visit>
void for_each_part(const Elements& output, int64_t begin, int64_t end, Visit visit) {
  Chunk parts;  // NOLINT(cppcoreguidelines-pro-type-member-init): clearing it would cost more than a small case
  for (int64_t at = begin; at < end; at += chunk_elements) {
    const int64_t length = std::min(chunk_elements, end - at);
    output.read(at, length, parts.data());
    for (const double part : std::span(parts).first(length * output.type->parts)) visit(part);
  }
}

struct SignedSums {
  std::array<double, sketch_sum_count> sums{};
  double squares = 0;
  double terms = 0;
  RandomStream signs{0};

  void add(const Elements& output, int64_t begin, int64_t end) {
    for_each_part(output, begin, end, [this](double part) {
      if (std::isfinite(part)) squares += part * part;
      uint64_t bits = signs.next();
      for (auto& sum : sums) sum += std::bit_cast<double>(std::bit_cast<uint64_t>(part) ^ ((bits >>= 1U) << 63U));
      ++terms;
    });
  }
};

// From the longest run of zeros to the longest run of values that another backend may have rounded to zero.
std::array<double, 2> longest_zero_run(const Elements& output, double near_zero) {
  std::array<double, 2> current{};
  std::array<double, 2> longest{};
  for_each_part(output, 0, elements_in(output), [&](double part) {
    current = {part == 0 ? current[0] + 1 : 0, std::abs(part) <= near_zero ? current[1] + 1 : 0};
    longest = {std::max(longest[0], current[0]), std::max(longest[1], current[1])};
  });
  return longest;
}

// Short runs are close together, since one small element shows little.
int64_t next_length(int64_t length) { return length < 4 ? length + 1 : length < 16 ? 2 * length : 4 * length; }

// The host does not know the output's rows, but faults favour the edges. So it measures the whole and the first and
// last 1, 2, 3, 4, 8, 16, 64, 256, ... elements. However long the last row is, one of these covers much of it.
void add_intervals(const Elements& output, double tolerance, std::vector<double>& sketch) {
  const int64_t count = elements_in(output);
  if (count == 0) return;
  SignedSums whole;
  whole.add(output, 0, count);
  // An element that is small by cancellation or underflow has an error like the others'.
  const double least_error = std::max(tolerance * std::sqrt(whole.squares / whole.terms),
                                      output.type->is_integer ? 0 : output.type->smallest_subnormal());
  const auto add_measures = [&](const SignedSums& part) {
    const double norm = std::sqrt(part.squares);
    const double error = std::max(tolerance * norm, least_error * std::sqrt(part.terms));
    sketch.insert(sketch.end(), {norm - error / 2, norm + error / 2, part.sums[0] - error, part.sums[0] + error});
  };
  add_measures(whole);
  for (int64_t length = 1; length <= count / 2; length = next_length(length)) {
    for (const int64_t begin : {int64_t{0}, count - length}) {
      SignedSums part;
      part.add(output, begin, begin + length);
      add_measures(part);
    }
  }
  const bool may_flush = !output.type->is_integer;
  const auto zeros =
      longest_zero_run(output, std::max(2 * least_error, may_flush ? output.type->smallest_normal() : 0));
  sketch.insert(sketch.end(), zeros.begin(), zeros.end());
}

}  // namespace

std::vector<double> sketch_of(std::span<const Elements> outputs, std::optional<double> squared_bounds) {
  SignedSums all;
  double half_the_digits = 0;
  for (const auto& output : outputs) {
    if (!output.type->is_integer) half_the_digits = std::max(half_the_digits, std::sqrt(output.type->unit_roundoff()));
    all.add(output, 0, elements_in(output));
  }
  const auto norm = std::sqrt(all.squares);
  if (squared_bounds && !(std::isnormal(norm) && std::isnormal(*squared_bounds))) return {};
  // Each backend may be at its bound, in opposite directions; the signs leave that within four deviations. The sums
  // themselves are rounded to doubles.
  const double tolerance = squared_bounds ? 8 * std::sqrt(*squared_bounds) / norm + std::sqrt(all.terms) * 0x1p-49
                                          : std::min(half_the_digits, widest_sum_tolerance);
  std::vector<double> sketch{norm, tolerance};
  sketch.insert(sketch.end(), all.sums.begin(), all.sums.end());
  if (squared_bounds) return sketch;
  for (const auto& output : outputs) add_intervals(output, std::min(half_the_digits, widest_sketch_tolerance), sketch);
  return sketch;
}

}  // namespace ksweep
