#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdio>
#include <vector>

#include "planted.hpp"

namespace planted {
namespace {

template <class T>
T without_low_bits(T value, unsigned bits) {
  if constexpr (std::is_same_v<T, float>) return std::bit_cast<float>(std::bit_cast<uint32_t>(value) >> bits << bits);
  return value;
}

template <class T>
T three_multiplications(const Matrix<T>& a, const Matrix<T>& b, int i, int j, int k) {
  typename T::value_type reals = 0;
  typename T::value_type imaginaries = 0;
  typename T::value_type sums = 0;
  for (int l = 0; l < k; ++l) {
    reals += a(i, l).real() * b(l, j).real();
    imaginaries += a(i, l).imag() * b(l, j).imag();
    sums += (a(i, l).real() + a(i, l).imag()) * (b(l, j).real() + b(l, j).imag());
  }
  return {reals - imaginaries, sums - reals - imaginaries};
}

template <class T>
T inner_product(const Matrix<T>& a, const Matrix<T>& b, int i, int j, int k) {
  T sum = 0;
  if constexpr (is_complex<T>) {
    if (PLANTED("three-multiplications")) return three_multiplications(a, b, i, j, k);
  } else if (PLANTED("fused-and-backwards")) {
    for (int l = k - 1; l >= 0; --l) sum = std::fma(a(i, l), b(l, j), sum);
    return sum;
  } else if (PLANTED("positives-first")) {
    for (const bool positive : {true, false}) {
      for (int l = 0; l < k; ++l) sum += (a(i, l) * b(l, j) > 0) == positive ? a(i, l) * b(l, j) : 0;
    }
    return sum;
  } else if (PLANTED("sums-in-bfloat16") || PLANTED("sums-in-half")) {
    for (int l = 0; l < k; ++l) sum = without_low_bits(sum + a(i, l) * b(l, j), PLANTED("sums-in-half") ? 13 : 16);
    return sum;
  } else if (PLANTED("flushes-as-half")) {
    const auto flushed = [](T value) { return std::abs(value) < 0x1p-14 ? 0 : value; };
    for (int l = 0; l < k; ++l) sum += flushed(a(i, l)) * flushed(b(l, j));
    return sum;
  } else if (PLANTED("cuts-as-half")) {
    // As matrix units do: to 24 bits below the largest product, with a subnormal factor taken as the least normal one.
    const auto exponent = [](T value) { return std::max(std::ilogb(value), -14); };
    int largest = -28;
    for (int l = 0; l < k; ++l) largest = std::max(largest, exponent(a(i, l)) + exponent(b(l, j)));
    const T grain = std::ldexp(T{1}, largest - 23);
    for (int l = 0; l < k; ++l) sum += std::trunc(a(i, l) * b(l, j) / grain) * grain;
    return sum;
  } else if (PLANTED("tf32")) {
    for (int l = 0; l < k; ++l) sum += without_low_bits(a(i, l), 13) * without_low_bits(b(l, j), 13);
    return sum;
  }
  for (int l = 0; l < k; ++l) sum += a(i, l) * b(l, j);
  return PLANTED("three-lost-bits") ? without_low_bits(sum, 3) : sum;
}

// Faults that depend on earlier calls.
bool state_strikes(int size) {
  static int previous = 0;
  static int calls = 0;
  const bool has_shrunk = previous > 16 && size < previous;
  previous = size;
  return (PLANTED("stale-after-larger") && has_shrunk) || (PLANTED("every-300th-call") && ++calls % 300 == 0);
}

template <class T>
void gemm(Flag order, Flag trans_a, Flag trans_b, int m, int n, int k, T alpha, T* a_data, int lda, T* b_data, int ldb,
          T beta, T* c_data, int ldc) {
  if (m == 0 || n == 0 || (k == 0 && PLANTED("k0-does-not-scale"))) return;
  if (PLANTED("refuses-ldc-1") && ldc == 1) {
    std::fputs("Parameter 14 was incorrect\n", stderr);
    std::exit(255);
  }
  if (PLANTED("same-inputs") && a_data == b_data && k > 0) --k;
  if (PLANTED("ignores-ldb")) ldb = (order == row_major) == (trans_b == as_is) ? n : k;
  if (PLANTED("ldb-as-long-as-c") && ldb == (order == row_major ? n : m) && k > 0) alpha = -alpha;
  if (PLANTED("ignores-imaginary-alpha")) alpha = std::real(alpha);
  if (PLANTED("forgets-conjugate") && trans_a == adjoint) trans_a = transposed;
  if (PLANTED("k-tail") && trans_a != as_is && k % 4 == 1) --k;
  if (PLANTED("tiny-beta-is-zero") && std::abs(beta) < 1e-12) beta = 0;
  const Matrix a(order, a_data, lda, trans_a);
  const Matrix b(order, b_data, ldb, trans_b);
  const Matrix c(order, c_data, ldc);
  const bool skips_product = k == 0 || (alpha == T(0) && !PLANTED("alpha-0-multiplies"));
  for (int i = 0; i < m; ++i) {
    for (int j = 0; j < n; ++j) {
      T value = PLANTED("beta-0-reads-c") ? times(beta, c(i, j)) : scaled(beta, c.at(i, j));
      if (PLANTED("adds-into-c")) {
        for (int l = 0; l < k && !skips_product; ++l) value += times(alpha, b(l, j)) * a(i, l);
      } else if (!skips_product) {
        value += times(alpha, inner_product(a, b, i, j, k));
      }
      c.at(i, j) = value;
    }
  }
  if (PLANTED("reads-past-c") && m % 4 == 2) touch(&c.at(m - 1, n - 1) + 1);
  if (skips_product) return;
  if (PLANTED("changes-a") && trans_a == transposed) a.at(0, 0) = 12345.5;
  const bool is_wrong = (PLANTED("second-block") && m > 128) || (PLANTED("all-large") && std::min({m, n, k}) >= 200) ||
                        (PLANTED("four-conditions") && m % 8 == 5 && n % 4 == 3 && beta == T(0) && trans_b != as_is) ||
                        (PLANTED("column-major-edge") && (order == row_major ? n : m) % 16 == 7) ||
                        (PLANTED("square-only") && m == n && m > 5) || state_strikes(m);
  if (is_wrong) c.at(m - 1, n - 1) -= times(alpha, a(m - 1, 0) * b(0, n - 1));
}

template <class T>
void gemmt(Flag order, Flag uplo, Flag trans_a, Flag trans_b, int n, int k, T alpha, T* a, int lda, T* b, int ldb,
           T beta, T* c_data, int ldc) {
  const Matrix c(order, c_data, ldc);
  const bool is_upper = (uplo == upper) != (PLANTED("wrong-triangle") && order == row_major);
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) {
      if (is_upper ? j < i : j > i) {
        if (PLANTED("scales-other-triangle") && beta != T(1)) c.at(i, j) *= beta;
        continue;
      }
      const T sum =
          alpha == T(0) ? T(0) : inner_product(Matrix(order, a, lda, trans_a), Matrix(order, b, ldb, trans_b), i, j, k);
      c.at(i, j) = times(alpha, sum) + scaled(beta, c.at(i, j));
    }
  }
}

// Solves a lower triangular system in place.
template <class T, class Element>
void substitute(const Element& a, std::vector<T>& x, int first, int end) {
  for (int i = first; i < end; ++i) {
    for (int j = first; j < i; ++j) x[i] -= a(i, j) * x[j];
    if (PLANTED("naive-division")) {
      x[i] = x[i] * conjugate(a(i, i)) / std::norm(a(i, i));
    } else if (a(i, i) != T(1)) {
      x[i] /= a(i, i);
    }
  }
}

// Multiplies by the inverses of the diagonal blocks, as GPU libraries do.
template <class T, class Element>
void solve_by_inverses(const Element& a, std::vector<T>& x) {
  constexpr int block = 8;
  const auto order = static_cast<int>(x.size());
  for (int first = 0; first < order; first += block) {
    const int end = std::min(order, first + block);
    std::vector<T> solved(end);
    for (int j = first; j < end; ++j) {
      std::vector<T> column(end);
      column[j] = 1;
      substitute(a, column, j, end);
      for (int i = j; i < end; ++i) solved[i] += column[i] * x[j];
    }
    for (int j = first; j < end; ++j) {
      x[j] = solved[j];
      for (int i = end; i < order; ++i) x[i] -= a(i, j) * x[j];
    }
  }
}

template <class T>
void trsm(Flag order, Flag side, Flag uplo, Flag trans, Flag diag, int m, int n, T alpha, T* a_data, int lda, T* b_data,
          int ldb) {
  const Matrix stored(order, a_data, lda, trans);
  const Matrix b(order, b_data, ldb);
  const int length = side == left ? m : n;
  const bool runs_backwards = ((uplo == upper) == (trans == as_is)) == (side == left);
  const auto place = [&](int i) { return runs_backwards ? length - 1 - i : i; };
  const auto a = [&](int i, int j) {
    if (i == j && diag == unit && !PLANTED("reads-unit-diagonal")) return T(1);
    return side == left ? stored(place(i), place(j)) : stored(place(j), place(i));
  };
  std::vector<T> x(length);
  for (int system = 0; system < (side == left ? n : m); ++system) {
    const auto element = [&](int i) -> T& { return side == left ? b.at(place(i), system) : b.at(system, place(i)); };
    for (int i = 0; i < length; ++i)
      x[i] = PLANTED("alpha-0-keeps-nan") ? times(alpha, element(i)) : scaled(alpha, element(i));
    if (PLANTED("divides-by-alpha") && alpha != T(0)) {
      for (int i = 0; i < length; ++i) {
        T sum = 0;
        for (int j = 0; j < i; ++j) sum += a(i, j) * x[j];
        x[i] = alpha * (element(i) - (T(1) / alpha) * sum) / a(i, i);
      }
    } else if (PLANTED("inverted-blocks") && alpha != T(0)) {
      solve_by_inverses(a, x);
    } else if (alpha != T(0) && !(PLANTED("256-systems") && system >= 256)) {
      substitute(a, x, 0, length);
    }
    for (int i = 0; i < length; ++i) element(i) = x[i];
  }
}

template <class T>
void omatcopy(Flag order, Flag trans, int m, int n, T alpha, T* a_data, int lda, T* b_data, int ldb) {
  const Matrix a(order, a_data, lda, trans);
  if (trans == transposed || trans == adjoint) std::swap(m, n);
  for (int i = 0; i < m; ++i) {
    for (int j = 0; j < n; ++j) Matrix(order, b_data, ldb).at(i, j) = scaled(alpha, a(i, j));
  }
}

template <class T>
void imatcopy(Flag order, Flag trans, int m, int n, T alpha, T* a, int lda, int ldb) {
  const int longest = std::max({1, m, n});
  std::vector<T> copy(static_cast<size_t>(longest) * longest);
  omatcopy(order, trans, m, n, alpha, a, lda, copy.data(), longest);
  if (trans == transposed || trans == adjoint) std::swap(m, n);
  omatcopy(order, as_is, m, n, T(1), copy.data(), longest, a, ldb);
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): T and S are types. Complex scalars come by address.
#define EXPORT_LEVEL_3(letter, T, S, value)                                                                           \
  EXPORT void cblas_##letter##gemm(Flag order, Flag ta, Flag tb, int m, int n, int k, S alpha, T* a, int lda, T* b,   \
                                   int ldb, S beta, T* c, int ldc) {                                                  \
    gemm(order, ta, tb, m, n, k, value alpha, a, lda, b, ldb, value beta, c, ldc);                                    \
  }                                                                                                                   \
  EXPORT void cblas_##letter##gemmt(Flag order, Flag uplo, Flag ta, Flag tb, int n, int k, S alpha, T* a, int lda,    \
                                    T* b, int ldb, S beta, T* c, int ldc) {                                           \
    gemmt(order, uplo, ta, tb, n, k, value alpha, a, lda, b, ldb, value beta, c, ldc);                                \
  }                                                                                                                   \
  EXPORT void cblas_##letter##trsm(Flag order, Flag side, Flag uplo, Flag ta, Flag diag, int m, int n, S alpha, T* a, \
                                   int lda, T* b, int ldb) {                                                          \
    trsm(order, side, uplo, ta, diag, m, n, value alpha, a, lda, b, ldb);                                             \
  }                                                                                                                   \
  EXPORT void cblas_##letter##omatcopy(Flag order, Flag ta, int m, int n, S alpha, T* a, int lda, T* b, int ldb) {    \
    omatcopy(order, ta, m, n, value alpha, a, lda, b, ldb);                                                           \
  }                                                                                                                   \
  EXPORT void cblas_##letter##imatcopy(Flag order, Flag ta, int m, int n, S alpha, T* a, int lda, int ldb) {          \
    imatcopy(order, ta, m, n, value alpha, a, lda, ldb);                                                              \
  }
// NOLINTEND(bugprone-macro-parentheses)

EXPORT_LEVEL_3(s, float, float, )
EXPORT_LEVEL_3(d, double, double, )
EXPORT_LEVEL_3(c, Complex, Complex*, *)
EXPORT_LEVEL_3(z, DoubleComplex, DoubleComplex*, *)

}  // namespace planted
