#pragma once

#include <array>
#include <initializer_list>
#include <optional>
#include <string_view>

#include "base/random_stream.hpp"
#include "families/lapack/algebra/linear_map.hpp"
#include "ksweep/element_type.hpp"

namespace ksweep::lapack {

// The words of --matrix, in the order of matrix_kind_names. docs/solvers.md says what each is.
enum class MatrixKind {
  well_conditioned,
  diagonal,
  identity,
  zero,
  block_diagonal,
  ill_conditioned,
  graded,
  singular,
  low_rank,
  indefinite,
  ties,
  clustered,
  repeated,
  real,
  imaginary,
  huge,
  tiny,
  subnormal,
  infinite,
  nan,
  widely_graded,
  arrowhead,
  defective,
  reducible,
  cyclic
};

inline constexpr std::array<std::string_view, 25> matrix_kind_names{"well-conditioned",
                                                                    "diagonal",
                                                                    "identity",
                                                                    "zero",
                                                                    "block-diagonal",
                                                                    "ill-conditioned",
                                                                    "graded",
                                                                    "singular",
                                                                    "low-rank",
                                                                    "indefinite",
                                                                    "ties",
                                                                    "clustered",
                                                                    "repeated",
                                                                    "real",
                                                                    "imaginary",
                                                                    "huge",
                                                                    "tiny",
                                                                    "subnormal",
                                                                    "infinite",
                                                                    "nan",
                                                                    "widely-graded",
                                                                    "arrowhead",
                                                                    "defective",
                                                                    "reducible",
                                                                    "cyclic"};

constexpr bool is_nonfinite(MatrixKind kind) { return kind == MatrixKind::infinite || kind == MatrixKind::nan; }

class MatrixKinds {
 public:
  constexpr MatrixKinds(std::initializer_list<MatrixKind> kinds) {
    for (const MatrixKind kind : kinds) bits_ |= 1U << static_cast<unsigned>(kind);
  }
  constexpr MatrixKinds with(MatrixKinds more) const {
    more.bits_ |= bits_;
    return more;
  }
  constexpr bool has(MatrixKind kind) const { return (bits_ >> static_cast<unsigned>(kind) & 1U) != 0; }

 private:
  unsigned bits_ = 0;
};

// What is known of an input from the way in which it was made.
struct Facts {
  Matrix spectrum{};  // its eigenvalues or singular values, in no order
  // Of a pencil that is not Hermitian, whose eigenvalues are spectrum / denominators and may be infinite.
  Matrix denominators{};
  int64_t longest_jordan_block = 1;
  // The column that is zero, or at which the matrix stops being positive definite.
  std::optional<int64_t> bad_column{};
  // A general matrix is left · spectrum · rightᴴ.
  std::optional<LinearMap> left{};
  std::optional<LinearMap> right{};
};

// The choices from which one call's inputs are made. Only + - * / and square roots are used, so that they are the same
// on every machine.
class Recipe {
 public:
  Recipe(MatrixKind kind, const ElementType& type, RandomStream& rng) : kind_(kind), type_(&type), rng_(&rng) {}

  bool is(MatrixKind kind) const { return kind_ == kind; }
  bool is_any(MatrixKinds kinds) const { return kinds.has(kind_); }
  bool is_diagonal() const { return is_any({MatrixKind::diagonal, MatrixKind::identity, MatrixKind::zero}); }
  const ElementType& type() const { return *type_; }
  RandomStream& rng() const { return *rng_; }
  // For a further matrix of the same call. It has no facts yet.
  Recipe of_kind(MatrixKind kind) const { return {kind, *type_, *rng_}; }

  double between(double low, double high) const {
    return low + (high - low) * static_cast<double>(static_cast<int64_t>(rng_->next() >> 11U)) * 0x1p-53;
  }
  // Complex unless the type or the kind rules that out. Each part is below 1.
  Scalar number() const { return {between(-1, 1), has_complex_numbers() ? between(-1, 1) : 0}; }
  // The same with magnitude 1.
  Scalar phase() const;
  // The power of two that makes a matrix huge, tiny or subnormal; otherwise 1.
  double scale() const;
  // For routines that LAPACK leaves to their callers to scale: its square neither overflows nor underflows.
  double root_scale() const;
  // How many binary orders of magnitude the values of the kind `widely_graded` span. Their squares underflow.
  int wide_range() const { return type_->max_exponent * 3 / 4; }
  // What a finished matrix is multiplied by: the scale, times i for the kind `imaginary`.
  Scalar factor() const { return is(MatrixKind::imaginary) ? Scalar(0, 1) : Scalar(scale()); }

  // Values up to 1 for a spectrum. The kind `singular` notes its zero in the facts.
  Matrix magnitudes(int64_t count);
  // For each index, the first of its block: itself if the kind is diagonal, and 0 if there are no blocks.
  std::vector<int64_t> block_starts(int64_t count) const;

  Facts facts;

 private:
  bool has_complex_numbers() const { return type_->is_complex() && !is_any({MatrixKind::real, MatrixKind::imaginary}); }

  MatrixKind kind_;
  const ElementType* type_;
  RandomStream* rng_;
};

}  // namespace ksweep::lapack
