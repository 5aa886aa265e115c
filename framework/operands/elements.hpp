#pragma once

#include <array>
#include <cstdlib>
#include <span>
#include <string>

#include "ksweep/element_type.hpp"
#include "operands/layout.hpp"
#include "simd/conversion.hpp"
#include "space/value.hpp"

namespace ksweep {

// Elements are converted to and from doubles this many at a time.
inline constexpr int64_t chunk_elements = 1024;
using Chunk = std::array<double, 2 * chunk_elements>;

class TensorLayout;

// A view of an operand in its compact form.
struct Elements {
  const char* name = nullptr;
  const ElementType* type = nullptr;
  Shape shape;
  std::byte* data = nullptr;
  int64_t members = 1;  // of a batch, stored one after another; the functions below act on the first
  // Set if this is a tensor's compact form, or the part of it from `first_in_tensor` on.
  const TensorLayout* tensor = nullptr;
  int64_t first_in_tensor = 0;

  int64_t count() const { return shape.count(); }
  Elements member(int64_t index) const {
    return {name, type, shape, data == nullptr ? nullptr : data + index * count() * type->bytes()};
  }
  // Complex elements take two doubles each.
  void read(int64_t at, int64_t length, double* parts) const {
    load_doubles(*type, data + at * type->bytes(), length * type->parts, parts);
  }
  void write(int64_t at, int64_t length, const double* parts) const {
    store_doubles(*type, parts, length * type->parts, data + at * type->bytes());
  }
  Scalar get(int64_t at) const {
    std::array<double, 2> parts{};
    read(at, 1, parts.data());
    return {parts[0], parts[1]};
  }
  void set(int64_t at, Scalar value) const {
    const std::array parts{value.real(), value.imag()};
    write(at, 1, parts.data());
  }

  // Calls visit(Line, double* parts) on pieces of the lines in [begin, end), each at most a chunk long.
  template <class Visit>
  void for_each_run(int64_t begin, int64_t end, Visit&& visit) const {
    Chunk parts;  // NOLINT(cppcoreguidelines-pro-type-member-init): clearing it would cost more than a small case
    shape.for_each_line(begin, end, [&](const Line& line) {
      for (int64_t done = 0; done < line.count; done += chunk_elements) {
        const Line run{line.index, line.first + done, std::min(chunk_elements, line.count - done), line.at + done};
        read(run.at, run.count, parts.data());
        visit(run, parts.data());
      }
    });
  }

  // Calls visit(row, column, Scalar) on every stored element.
  template <class Visit>
  void for_each(Visit&& visit) const {
    for_each_run(0, shape.lines(), [&](const Line& run, const double* parts) {
      for (int64_t i = 0; i < run.count; ++i) visit(row_of(run, i), column_of(run, i), scalar_at(parts, i));
    });
  }

  // Replaces every stored element by change(row, column, Scalar).
  template <class Change>
  void transform(Change&& change) const {
    for_each_run(0, shape.lines(), [&](const Line& run, double* parts) {
      for (int64_t i = 0; i < run.count; ++i) {
        const Scalar value = change(row_of(run, i), column_of(run, i), scalar_at(parts, i));
        parts[i * type->parts] = value.real();
        if (type->is_complex()) parts[2 * i + 1] = value.imag();
      }
      write(run.at, run.count, parts);
    });
  }

  // "C(3,2)", "y(4)", "D(1,0,2)" or "result", counting from 0.
  std::string name_of(int64_t row, int64_t column) const;
  // The same, from an index into the compact form. The shape must be full: no band or triangle.
  std::string name_at(int64_t at) const {
    const auto [line, position] = std::div(at, shape.line_length());
    return shape.by_rows ? name_of(line, position) : name_of(position, line);
  }
  std::string text_of(Scalar value) const { return type->text_of(value); }

 private:
  int64_t row_of(const Line& run, int64_t i) const { return shape.by_rows ? run.index : run.first + i; }
  int64_t column_of(const Line& run, int64_t i) const { return shape.by_rows ? run.first + i : run.index; }
  Scalar scalar_at(const double* parts, int64_t i) const {
    return type->is_complex() ? Scalar(parts[2 * i], parts[2 * i + 1]) : Scalar(parts[i]);
  }
};

// XXH3-64 of the elements in turn, with -0 read as +0.
uint64_t digest_of(std::span<const Elements> operands);
uint64_t hash_of(std::span<const std::byte> bytes, uint64_t seed);

}  // namespace ksweep
