// What lets one check serve routines that name or store an operand differently.
#pragma once

#include <algorithm>
#include <initializer_list>

#include "families/lapack/attachments.hpp"
#include "families/lapack/inputs/nonsymmetric.hpp"

namespace ksweep::lapack::spectra {

// The first of these operands that the routine has, or nothing. `owner` is a Judge or an Inputs.
template <class Owner>
std::string_view first_of(const Owner& owner, std::initializer_list<std::string_view> names) {
  const auto* const found = std::ranges::find_if(names, [&](std::string_view name) { return owner.has(name); });
  return found != names.end() ? *found : "";
}

// In full, packed or band storage.
template <class Owner>
std::string_view name_of_a(const Owner& owner) {
  return first_of(owner, {"A", "AP", "AB"});
}

template <class Owner>
std::string_view name_of_b(const Owner& owner) {
  return first_of(owner, {"B", "BP", "BB"});
}

inline ActivePart active_part(const Arguments& call) { return {call["ilo"] - 1, call["ihi"]}; }

// As Judge::require, for an output that the check goes on to use as an index. So it fails even a lenient check.
template <class... Values>
void require_to_go_on(bool holds, fmt::format_string<Values...> format, Values&&... values) {
  if (!holds) Judge::fail(fmt::format(format, std::forward<Values>(values)...));
}

// Every element more than `depth` below the diagonal must be 0.
inline void require_zeros_below(const Judge& judge, std::string_view name, const Matrix& matrix, int64_t depth) {
  for (int64_t j = 0; j < matrix.columns(); ++j) {
    for (int64_t i = std::max<int64_t>(0, j + depth + 1); i < matrix.rows(); ++i)
      judge.require(matrix(i, j) == 0.0, "{}({},{}) is not 0", name, i, j);
  }
}

// With zeros after them.
inline Matrix lengthened(const Matrix& vector, int64_t length) {
  Matrix result(length, 1);
  result.set_block(0, 0, vector);
  return result;
}

}  // namespace ksweep::lapack::spectra
