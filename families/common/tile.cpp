#include "families/common/tile.hpp"

#include <array>
#include <cmath>
#include <cstring>
#include <memory>

#include "simd/vector_units.hpp"

namespace ksweep {
namespace {

constexpr int64_t doubles_per_cache_line = 8;
constexpr size_t most_kept_doubles = size_t{1} << 19U;

// The memory of tiles that are gone, since getting it afresh would cost more than checking a small case.
std::vector<std::vector<double>>& spare_memory() {
  thread_local std::vector<std::vector<double>> spare;
  return spare;
}

KSWEEP_VECTORISED void write_magnitudes(const Tile& from, double* to) {
  const int64_t count = from.count();
  const double* real = from.data(0);
  const double* imaginary = from.data(1);
  if (from.parts() == 1) {
#pragma omp simd
    for (int64_t i = 0; i < count; ++i) to[i] = std::abs(real[i]);
  } else {
#pragma omp simd
    for (int64_t i = 0; i < count; ++i) to[i] = std::abs(real[i]) + std::abs(imaginary[i]);
  }
}

// Square by square, which compilers turn in registers.
KSWEEP_VECTORISED void write_transpose(Block<const double> from, Block<double> to) {
  constexpr int64_t side = doubles_per_cache_line;
  const int64_t rows = from.rows / side * side;
  const int64_t columns = from.columns / side * side;
  for (int64_t j = 0; j < columns; j += side) {
    for (int64_t i = 0; i < rows; i += side) {
      std::array<double, side * side> square;  // NOLINT(cppcoreguidelines-pro-type-member-init): written before use
#pragma omp simd
      for (int64_t down = 0; down < side; ++down) {
#pragma GCC unroll 8
        for (int64_t across = 0; across < side; ++across) square[down * side + across] = from(i + down, j + across);
      }
#pragma GCC unroll 8
      for (int64_t k = 0; k < side; ++k) std::memcpy(&to(j, i + k), &square[k * side], side * sizeof(double));
    }
  }
  for (int64_t j = 0; j < from.columns; ++j) {
    for (int64_t i = j < columns ? rows : 0; i < from.rows; ++i) to(j, i) = from(i, j);
  }
}

}  // namespace

Tile::Tile() {
  auto& spare = spare_memory();
  if (spare.empty()) return;
  memory_ = std::move(spare.back());
  spare.pop_back();
}

Tile::~Tile() {
  if (!memory_.empty() && memory_.size() <= most_kept_doubles) spare_memory().push_back(std::move(memory_));
}

void Tile::resize(int64_t rows, int64_t columns, int parts) {
  rows_ = rows;
  columns_ = columns;
  parts_ = parts;
  plane_size_ = (count() / doubles_per_cache_line + 1) * doubles_per_cache_line;
  const auto needed = static_cast<size_t>(plane_size_ * parts + doubles_per_cache_line);
  if (memory_.size() < needed) memory_ = std::vector<double>(std::max(needed, 2 * memory_.size()));
  void* start = memory_.data();
  size_t room = needed * sizeof(double);
  first_ = static_cast<double*>(std::align(doubles_per_cache_line * sizeof(double), 0, start, room));
}

void Tile::assign_zeros(int64_t rows, int64_t columns, int parts) {
  resize(rows, columns, parts);
  std::fill_n(first_, plane_size_ * parts, 0.0);
}

void Tile::assign_magnitudes(const Tile& other) {
  resize(other.rows_, other.columns_, 1);
  write_magnitudes(other, first_);
}

void Tile::assign_transpose(const Tile& other) {
  resize(other.columns_, other.rows_, other.parts_);
  for (int part = 0; part < parts_; ++part) write_transpose(other.plane(part), plane(part));
}

}  // namespace ksweep
