#include "families/lapack/spectra/selection.hpp"

#include <algorithm>
#include <numeric>

#include "families/lapack/spectra/operands.hpp"

namespace ksweep::lapack::spectra {

Selection selection_of(const Arguments& call, int64_t order, Judge::Order numbering) {
  if (!call.has("erange")) return {0, order};
  Selection wanted{0, order, call.real("vl"), call.real("vu")};
  if (call.has("abstol") && call.routine() != "stegr") wanted.tolerance = std::max(0.0, call.real("abstol"));
  if (call["erange"] == 'V') wanted.first.reset();
  if (call["erange"] == 'I') {
    wanted.first = numbering == Judge::Order::ascending ? call["il"] - 1 : order - call["iu"];
    wanted.count = call["iu"] - call["il"] + 1;
  }
  return wanted;
}

TrueValues known_values(const Judge& judge) {
  const Matrix& values = judge.facts().spectrum;
  const Tridiagonal matrix(values, Matrix(values.rows(), 1));
  return {matrix, judge.value_limit(values.rows(), matrix.norm())};
}

int64_t found_count(const Judge& judge, std::string_view name, int64_t most) {
  const int64_t count = judge.integer(name);
  require_to_go_on(count >= 0 && count <= most, "{}: got {}, expected 0 to {}", name, count, most);
  return count;
}

// A value within roundoff of an end of the interval may be on either side of it.
void check_found_values(Judge& judge, std::string_view name, const TrueValues& truth, const Selection& wanted,
                        const Matrix& values) {
  const int64_t count = values.rows();
  std::vector<int64_t> places(count);
  std::iota(places.begin(), places.end(), 0);
  std::ranges::stable_sort(places, {}, [&](int64_t place) { return values[place].real(); });
  const Tridiagonal& matrix = truth.matrix;
  const long double reach = truth.limit + wanted.tolerance;
  const auto below = [&](long double value) { return std::max(truth.unused, matrix.count_below(value)); };
  const auto* const counter = judge.has("nsv") ? "nsv" : "nev";
  int64_t first = truth.unused + wanted.first.value_or(0);
  if (wanted.first) {
    judge.require(count == wanted.count, "{}: got {}, expected {}", counter, count, wanted.count);
  } else {
    first = std::max(below(wanted.above - reach), below(wanted.up_to - reach) - count);
    const int64_t last = std::min(below(wanted.above + reach), below(wanted.up_to + reach) - count);
    judge.require(first <= last, "{}: got {}, expected {}", counter, count, below(wanted.up_to) - below(wanted.above));
    const auto fits = [&] {
      int64_t i = 0;
      while (i < count && matrix.is_near(first + i, values[places[i]].real(), 0.99 * reach)) ++i;
      return i == count;
    };
    while (first < last && !fits()) ++first;
  }
  const long double slack = std::max(0.0L, reach - judge.value_limit(matrix));
  for (int64_t i = 0; i < count; ++i) judge.eigenvalue(name, places[i], values[places[i]], matrix, first + i, slack);
}

}  // namespace ksweep::lapack::spectra
