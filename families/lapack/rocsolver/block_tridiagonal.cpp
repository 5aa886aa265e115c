// The factors of a block tridiagonal matrix are L, with the blocks of A below the products of the triangles in each
// block of B, and U, with those of C above identities.
#include <algorithm>

#include "families/lapack/attachments.hpp"
#include "families/lapack/inputs/dense.hpp"
#include "families/lapack/inputs/structured.hpp"

namespace ksweep::lapack {
namespace {

// The matrix that has these blocks on the diagonal that lies `depth` blocks below the main one.
LinearMap block_diagonal(const Matrix& blocks, int64_t order, int64_t depth) {
  return {order, order, [=](WideVector vector, bool is_adjoint) {
            const int64_t size = blocks.rows();
            WideVector product(order);
            for (int64_t j = 0; j < blocks.columns(); ++j) {
              const int64_t first_row = j - j % size + std::max<int64_t>(0, depth) * size;
              const int64_t column = j + std::max<int64_t>(0, -depth) * size;
              for (int64_t i = 0; i < size; ++i) {
                const Wide element = blocks(i, j);
                product[is_adjoint ? column : first_row + i] +=
                    is_adjoint ? conj(element) * vector[first_row + i] : element * vector[column];
              }
            }
            return product;
          }};
}

LinearMap product_of_block_factors(const Matrix& below, const Matrix& triangles, const Matrix& above) {
  const int64_t order = triangles.columns();
  Matrix lower = triangles;
  Matrix upper = triangles;
  for (int64_t j = 0; j < order; ++j) {
    const int64_t diagonal_row = j % triangles.rows();
    for (int64_t i = 0; i < triangles.rows(); ++i) (i > diagonal_row ? upper : lower)(i, j) = i == diagonal_row ? 1 : 0;
  }
  return (block_diagonal(lower, order, 0) * block_diagonal(upper, order, 0) + block_diagonal(below, order, 1)) *
         (identity(order) + block_diagonal(above, order, -1));
}

// So small that the blocks on the diagonal dominate, and no pivoting is needed.
Matrix small_blocks(const Inputs& in, int64_t size, int64_t count, Scalar factor) {
  Matrix blocks(size, size * std::max<int64_t>(0, count));
  for (Scalar& element : blocks.values())
    element = in.is_diagonal() ? 0 : factor * in.number() / (32 * static_cast<double>(size));
  return blocks;
}

template <bool is_factored>
void put_blocks(const Arguments& call, Inputs& in) {
  const int64_t size = call["nb"];
  const int64_t count = call["nblocks"];
  Matrix main(size, size * count);
  for (int64_t k = 0; k < count; ++k) {
    Matrix block = is_factored ? lower_matrix(in, size).transposed() : dominant_matrix(in, size, size);
    const Matrix lower = unit_lower_matrix(in, is_factored ? size : 0);
    for (int64_t j = 0; j < lower.columns(); ++j) {
      for (int64_t i = j + 1; i < size; ++i) block(i, j) = lower(i, j);
    }
    std::ranges::copy(block.values(), main.values().begin() + k * size * size);
  }
  in.put("A", small_blocks(in, size, count - 1, in.factor()));
  in.put("B", main);
  in.put("C", small_blocks(in, size, count - 1, is_factored ? 1 : in.factor()));
}

void check_block_factors(const Arguments& /*call*/, Judge& judge) {
  judge.require_info(0);
  const int64_t order = judge.input("B").columns();
  const LinearMap whole = block_diagonal(judge.input("A"), order, 1) + block_diagonal(judge.input("B"), order, 0) +
                          block_diagonal(judge.input("C"), order, -1);
  judge.small("L U - M", product_of_block_factors(judge.input("A"), judge.output("B"), judge.output("C")) - whole,
              judge.input("B").rows(), judge.scale(whole));
}

// Puts the blocks of X below each other.
Matrix stacked_blocks(const Matrix& blocks, int64_t count, int64_t columns) {
  Matrix stacked(blocks.rows() * count, columns);
  for (int64_t j = 0; j < blocks.columns(); ++j) {
    for (int64_t i = 0; i < blocks.rows(); ++i) stacked(j / columns * blocks.rows() + i, j % columns) = blocks(i, j);
  }
  return stacked;
}

void check_block_solution(const Arguments& call, Judge& judge) {
  judge.solves(product_of_block_factors(judge.input("A"), judge.input("B"), judge.input("C")),
               stacked_blocks(judge.output("X"), call["nblocks"], call["nrhs"]),
               stacked_blocks(judge.input("X"), call["nblocks"], call["nrhs"]), solution_length(3 * call["nb"]));
}

const Attached<InputSet> block_inputs{{"block_tridiagonal", put_blocks<false>}, {"block_factors", put_blocks<true>}};
const Attached<Residual> block_checks{{"block_factors", check_block_factors}, {"block_solution", check_block_solution}};

}  // namespace
}  // namespace ksweep::lapack
