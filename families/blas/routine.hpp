#pragma once

#include <string_view>
#include <vector>

#include "families/common/operands.hpp"
#include "families/common/product/product.hpp"
#include "signatures/signature.hpp"

namespace ksweep::blas {

// A BLAS routine. Its precisions, names and options follow from its row in sdk/signatures/blas.cpp.
struct Routine {
  std::string_view family;
  void (*describe)(Problem&);
  std::string_view summary;
};

std::vector<Routine> level1();
std::vector<Routine> level2();
std::vector<Routine> level3();

Function outline_function(const Signature& signature, std::string summary, std::function<void(Problem&)> describe);
void add_precisions(const Routine& routine, std::vector<Function>& functions);

// What the routines' descriptions share.

inline constexpr Placement matrix_a{"A", "lda", "offA"};
inline constexpr Placement matrix_b{"B", "ldb", "offBX"};
inline constexpr Placement matrix_c{"C", "ldc", "offCY"};
inline constexpr Placement vector_x{"x", "incx", "offBX"};
inline constexpr Placement vector_y{"y", "incy", "offCY"};

Shape general(const Problem& problem, int64_t rows, int64_t columns);
// A square matrix of which the `uplo` triangle is stored. A band has K diagonals beside the main one.
Shape triangle(const Problem& problem, int64_t order, Symmetry symmetry, Storage storage = Storage::full);
// The operand as the option `trans` (n, t or c) says.
Factor op(const Problem& problem, OperandId operand, std::string_view trans);
// Declares a general matrix that is rows x columns once `trans` has been applied.
Factor op_matrix(Problem& problem, const Placement& placement, std::string_view trans, int64_t rows, int64_t columns);
// `second`, whose operand was declared last. With --sameInputs, that operand becomes the first's.
Factor second_input(Problem& problem, Factor first, Factor second);
// The transpose, or for a Hermitian result the conjugate transpose.
Factor mirrored(Factor factor, Symmetry symmetry);

}  // namespace ksweep::blas
