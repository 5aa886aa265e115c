// Operands and equations as plain matrices, whatever their storage, type and structure.
#pragma once

#include <optional>
#include <vector>

#include "families/common/product/equation.hpp"
#include "families/common/tile.hpp"

namespace ksweep {

class MatrixView {
 public:
  // With a symmetric matrix's missing triangle, a unit diagonal's ones, and a Hermitian diagonal that is real.
  MatrixView(OperandValues operands, const Factor& factor);
  // Just what is stored, as it is.
  explicit MatrixView(const Elements& operand);

  MatrixView transpose() const;
  // Leaves out a symmetric matrix's missing triangle.
  MatrixView without_mirror_image() const;

  const Elements& operand() const { return operand_; }
  const Extent& extent() const { return extent_; }
  Region whole() const { return {0, 0, extent_.rows, extent_.columns}; }
  // Whether neighbours in a column are neighbours in memory.
  bool is_by_columns() const { return operand_.shape.by_rows == is_transposed_; }
  // The least part of a region outside which it has only the zeros of the structure. It may be empty.
  Region trim(const Region& region) const;

  void read(const Region& region, Tile& tile) const;
  // For an operand that has no structure, and is not conjugated.
  void write(const Region& region, const Tile& tile) const;

 private:
  void read_stored(const Region& region, bool is_by_columns, bool conjugates, Tile& tile) const;

  Elements operand_;
  bool is_transposed_ = false;
  bool is_conjugated_ = false;
  bool has_real_diagonal_ = false;
  Extent extent_;
};

struct TermView {
  const Term* term = nullptr;
  std::optional<MatrixView> left{};
  std::optional<MatrixView> right{};
};

struct EquationView {
  MatrixView output;
  std::vector<TermView> terms;  // but for those whose operands have no values
  bool is_transposed = false;

  EquationView(const Equation& equation, OperandValues inputs, const Elements& result);
  // Transposes both sides.
  void transpose();
};

}  // namespace ksweep
