// Checks the real eigenvalues or singular values that a call was asked for: all, some by their numbers, or those in an
// interval.
#pragma once

#include <optional>

#include "families/lapack/attachments.hpp"

namespace ksweep::lapack::spectra {

// Inverse iteration and the method of stemr make vectors orthogonal only if their eigenvalues are within |T| / 1000 of
// each other. Others are so to 1000 roundoffs. So the ratio for their orthogonality counts the order as at least this.
inline constexpr int64_t least_iterated_length = 32;

struct Selection {
  std::optional<int64_t> first;  // from 0, upwards; none for an interval
  int64_t count;
  double above = 0;
  double up_to = 0;
  double tolerance = 0;
};

// The right values are the eigenvalues of a tridiagonal matrix.
struct TrueValues {
  Tridiagonal matrix;
  long double limit = 0;  // how far roundoff may move one
  int64_t unused = 0;     // how many of the lowest are no answers
};

// By the flag `erange`, or else all. Singular values are numbered downwards.
Selection selection_of(const Arguments& call, int64_t order, Judge::Order numbering = Judge::Order::ascending);
// The facts' spectrum, for a dense or band matrix.
TrueValues known_values(const Judge& judge);
// An integer output, which must be from 0 to `most`.
int64_t found_count(const Judge& judge, std::string_view name, int64_t most);
// They may be in any order.
void check_found_values(Judge& judge, std::string_view name, const TrueValues& truth, const Selection& wanted,
                        const Matrix& values);

}  // namespace ksweep::lapack::spectra
