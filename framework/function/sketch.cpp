#include "function/sketch.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <functional>
#include <numeric>

#include "base/parallel.hpp"
#include "base/random_stream.hpp"
#include "simd/vector_units.hpp"

namespace ksweep {
namespace {

// Errors of a given norm move a sum with random signs by about that norm, and often by more.
constexpr double widest_sum_tolerance = 2 * widest_sketch_tolerance;

int64_t elements_in(const Elements& output) { return output.count() * output.members; }

template <class Visit>
void for_each_chunk_of_parts(const Elements& output, int64_t begin, int64_t end, Visit visit) {
  Chunk parts;  // NOLINT(cppcoreguidelines-pro-type-member-init): clearing it would cost more than a small case
  for (int64_t at = begin; at < end; at += chunk_elements) {
    const int64_t length = std::min(chunk_elements, end - at);
    output.read(at, length, parts.data());
    visit(std::span<const double>(parts).first(length * output.type->parts));
  }
}

struct SignedSums {
  std::array<double, sketch_sum_count> sums{};
  double squares = 0;
  double terms = 0;
  RandomStream signs{0};

  void add(const Elements& output, int64_t begin, int64_t end);
};

// Takes whole groups of this many parts, side by side, and returns the rest.
template <size_t lanes>
KSWEEP_VECTORISED std::span<const double> add_in_lanes(std::span<const double> parts, SignedSums& to) {
  std::array<std::array<double, lanes>, sketch_sum_count> sums{};
  std::array<double, lanes> squares{};
  RandomStream signs = to.signs;
  for (; parts.size() >= lanes; parts = parts.subspan(lanes)) {
    for (size_t i = 0; i < lanes; ++i) {
      const auto part = std::bit_cast<uint64_t>(parts[i]);
      const auto finite = std::bit_cast<double>((part >> 52U & 0x7FFU) == 0x7FFU ? 0 : part);
      squares[i] += finite * finite;
      const uint64_t bits = signs.next();
#pragma GCC unroll 4
      for (size_t k = 0; k < sketch_sum_count; ++k)
        sums[k][i] += std::bit_cast<double>(part ^ (bits >> (k + 1) << 63U));
    }
  }
  to.signs = signs;
  to.squares = std::accumulate(squares.begin(), squares.end(), to.squares);
  for (size_t k = 0; k < sketch_sum_count; ++k)
    to.sums[k] = std::accumulate(sums[k].begin(), sums[k].end(), to.sums[k]);
  return parts;
}

void SignedSums::add(const Elements& output, int64_t begin, int64_t end) {
  for_each_chunk_of_parts(output, begin, end, [this](std::span<const double> parts) {
    terms += static_cast<double>(parts.size());
    add_in_lanes<1>(parts.size() < 256 ? parts : add_in_lanes<32>(parts, *this), *this);
  });
}

// In pieces of a fixed size, so that the sums do not depend on the number of threads.
void add_in_parallel(const Elements& output, SignedSums& all) {
  constexpr int64_t length = 1 << 18;
  const int64_t count = elements_in(output);
  if (count <= length) return all.add(output, 0, count);
  std::vector<SignedSums> pieces;
  for (int64_t begin = 0; begin < count; begin += length) {
    pieces.push_back({.signs = all.signs});
    // Compilers make one multiplication of this.
    for (int64_t left = std::min(length, count - begin) * output.type->parts; left > 0; --left) all.signs.next();
  }
  each_in_parallel(std::ssize(pieces), count,
                   [&](int64_t i) { pieces[i].add(output, i * length, std::min(count, (i + 1) * length)); });
  for (const SignedSums& piece : pieces) {
    std::ranges::transform(all.sums, piece.sums, all.sums.begin(), std::plus());
    all.squares += piece.squares;
    all.terms += piece.terms;
  }
}

// From the longest run of zeros to the longest run of values that another backend may have rounded to zero.
std::array<double, 2> longest_zero_run(const Elements& output, double near_zero) {
  std::array<double, 2> current{};
  std::array<double, 2> longest{};
  for_each_chunk_of_parts(output, 0, elements_in(output), [&](std::span<const double> parts) {
    for (const double part : parts) {
      current = {part == 0 ? current[0] + 1 : 0, std::abs(part) <= near_zero ? current[1] + 1 : 0};
      longest = {std::max(longest[0], current[0]), std::max(longest[1], current[1])};
    }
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
    add_in_parallel(output, all);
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
