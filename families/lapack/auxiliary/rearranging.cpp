// Routines that copy, set or move elements, and so are exact.
#include <algorithm>
#include <numeric>

#include "families/lapack/attachments.hpp"
#include "families/lapack/systems/method.hpp"

namespace ksweep::lapack {
namespace {

void require_elements(const Judge& judge, std::string_view name, const Matrix& expected) {
  const Matrix got = judge.output(name);
  const ElementType& type = judge.type().is_complex() ? element_type(KSWEEP_TYPE_C64) : element_type(KSWEEP_TYPE_F64);
  for (int64_t j = 0; j < got.columns(); ++j) {
    for (int64_t i = 0; i < got.rows(); ++i) {
      if (got(i, j) == expected(i, j)) continue;
      Judge::fail(fmt::format("{}({},{}): got {}, expected {}", name, i, j, type.text_of(got(i, j)),
                              type.text_of(expected(i, j))),
                  got(i, j));
    }
  }
}

void check_copy(const Arguments& /*call*/, Judge& judge) {
  if (judge.has("info")) judge.require_info(0);
  require_elements(judge, "B", judge.input("A"));
}

void check_narrowed_copy(const Arguments& /*call*/, Judge& judge) {
  const ElementType& single = element_type(KSWEEP_TYPE_F32);
  Matrix expected = judge.input("A");
  const bool overflows = std::ranges::any_of(expected.values(), [&](const Scalar& value) {
    return std::max(std::abs(value.real()), std::abs(value.imag())) > single.largest();
  });
  judge.require_info(overflows ? 1 : 0);
  if (overflows) return;
  // GCC 12's vectoriser drops a pair of conversions to float and back, unless the float is volatile.
  const auto rounded = [](double part) -> double {
    const volatile auto narrow = static_cast<float>(part);
    return narrow;
  };
  for (Scalar& value : expected.values()) value = {rounded(value.real()), rounded(value.imag())};
  require_elements(judge, "B", expected);
}

void check_constants(const Arguments& call, Judge& judge) {
  Matrix expected(call["M"], call["N"], call.scalar("alpha"));
  expected.set_band(0, Matrix(expected.diagonal_length(), 1, call.scalar("beta")));
  require_elements(judge, "A",
                   call["uplo"] == 'U'   ? expected.upper()
                   : call["uplo"] == 'L' ? expected.lower()
                                         : expected);
}

void check_conjugated(const Arguments& /*call*/, Judge& judge) {
  require_elements(judge, "x", judge.input("x").adjoint().transposed());
}

void check_sorted_copy(const Arguments& call, Judge& judge) {
  judge.require_info(0);
  Matrix expected = judge.input("D");
  std::ranges::sort(expected.values(), {}, [](const Scalar& value) { return value.real(); });
  require_elements(judge, "D", call["id"] == 'I' ? expected : expected.flipped());
}

// With many equal elements for the kind `ties`, and in order for `diagonal`, as both are hard for quicksort.
Matrix numbers_to_sort(Inputs& in, const Wanted& wanted) {
  Matrix numbers(wanted.rows, 1);
  for (int64_t i = 0; i < wanted.rows; ++i)
    numbers[i] = in.is(MatrixKind::ties) ? static_cast<double>(in.rng().between(-2, 2))
                 : in.is_diagonal()      ? static_cast<double>(i)
                                         : in.number();
  return numbers;
}

Matrix random_permutation(Inputs& in, const Wanted& wanted) {
  Matrix sources(wanted.rows, 1);
  for (int64_t i = 0; i < wanted.rows; ++i) {
    sources[i] = static_cast<double>(i + 1);
    if (!in.is(MatrixKind::identity)) std::swap(sources[i], sources[in.rng().between(0, i)]);
  }
  return sources;
}

// Column j of the result is column sources[j] - 1, or the other way round.
Matrix with_columns_moved(const Matrix& matrix, const std::vector<int64_t>& sources, bool is_forward) {
  Matrix moved(matrix.rows(), matrix.columns());
  for (int64_t j = 0; j < matrix.columns(); ++j)
    moved.set_block(0, is_forward ? j : sources[j] - 1,
                    matrix.block(0, is_forward ? sources[j] - 1 : j, matrix.rows(), 1));
  return moved;
}

void check_permuted(const Arguments& call, Judge& judge) {
  const auto sources = whole_numbers(judge.input("places"));
  const Matrix a = judge.input("A");
  const bool is_forward = call["forward"] == 1;
  require_elements(judge, "A",
                   call["moves_rows"] == 1 ? with_columns_moved(a.transposed(), sources, is_forward).transposed()
                                           : with_columns_moved(a, sources, is_forward));
}

void check_symmetric_exchange(const Arguments& call, Judge& judge) {
  std::vector<int64_t> sources(call["N"]);
  std::iota(sources.begin(), sources.end(), 1);
  std::swap(sources[call["i1"] - 1], sources[call["i2"] - 1]);
  require_elements(
      judge, "A",
      with_columns_moved(with_columns_moved(judge.input("A"), sources, true).transposed(), sources, true).transposed());
}

const Attached<Maker> rearranging_makers{{"numbers_to_sort", numbers_to_sort},
                                         {"random_permutation", random_permutation}};
const Attached<Residual> rearranging_checks{{"copy", check_copy, std::nullopt},
                                            {"narrowed_copy", check_narrowed_copy, std::nullopt},
                                            {"constants", check_constants, std::nullopt},
                                            {"conjugated", check_conjugated, std::nullopt},
                                            {"sorted_copy", check_sorted_copy, std::nullopt},
                                            {"permuted", check_permuted, std::nullopt},
                                            {"symmetric_exchange", check_symmetric_exchange, std::nullopt}};

}  // namespace
}  // namespace ksweep::lapack
