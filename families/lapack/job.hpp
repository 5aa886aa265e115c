#pragma once

#include <functional>

#include "families/lapack/judge.hpp"
#include "function/problem.hpp"

namespace ksweep::lapack {

// The inputs of one call, or of one member of a batch, while they are being made.
class Inputs : public Recipe {
 public:
  Inputs(const Recipe& recipe, OperandValues operands) : Recipe(recipe), operands_(operands) {}

  // Takes the elements that the operand stores, such as one triangle. Does nothing if the call does not read it.
  void put(std::string_view name, const Matrix& values) const;
  // What was put, as it was rounded. Empty if the call does not read it.
  Matrix get(std::string_view name) const;
  // The same with no copy of a large one, which must then not be put again.
  Matrix view(std::string_view name) const;
  bool has(std::string_view name) const { return std::ranges::count(operands_, name, &Elements::name) > 0; }

  // The rest is for the code that follows a description.
  OperandValues operands() const { return operands_; }
  void use_operands(OperandValues others) { operands_ = others; }
  bool lacks_values(size_t operand) const;
  // For Judge::original.
  void keep_originals();
  Judge::Originals originals;

 private:
  OperandValues operands_;
  mutable uint64_t given_ = 0;  // a bit for each operand that was put
};

// The option that gives the stride between the members of an operand in a batch, named as in rocSOLVER.
std::string stride_option_name(std::string_view operand);

// What a routine describes a case with. Operands are stored by columns. Each is placed by the options that are named
// after it, if the routine has them: A by lda, offA and strideA.
class Job {
 public:
  Job(Problem& problem, MatrixKind kind, MatrixKinds swept_kinds)
      : problem_(&problem), kind_(kind), swept_kinds_(swept_kinds) {}

  int64_t operator[](std::string_view option) const { return problem_->integer(option); }
  bool is(std::string_view option, std::string_view word) const { return problem_->is(option, word); }
  double real(std::string_view option) const { return problem_->scalar(option).real(); }
  bool is_complex() const { return problem_->type().is_complex(); }
  bool is_upper() const { return is("uplo", "upper"); }
  void require(bool holds, std::string_view rule) const { problem_->require(holds, rule); }

  void matrix(const char* name, int64_t rows, int64_t columns, Access access);
  // The `uplo` triangle.
  void triangle(const char* name, int64_t order, Symmetry symmetry, Access access);
  void shaped(const char* name, const Shape& shape, Access access);
  void vector(const char* name, int64_t length, Access access, int64_t step = 1);
  void reals(const char* name, int64_t length, Access access);
  void integers(const char* name, int64_t length, Access access);
  // A real number that steers the routine. It is no part of the data, and so never Inf or NaN.
  void threshold(const char* name);
  void info() { integers("info", 1, Access::write); }

  using Fill = std::function<void(Inputs&)>;
  using Check = std::function<void(Judge&)>;
  // `operations` are those of a real precision.
  void set_meaning(double operations, Threshold threshold, Fill fill, Check check);
  // The same where the outputs must be exact, so that backends are compared by their digests.
  void set_exact_meaning(Fill fill, Check check);

  // Both of those in full.
  struct Steps {
    std::optional<Threshold> threshold;  // none if the outputs are exact
    Fill fill;
    Check check;
    std::function<void(OperandValues)> clear_undefined{};  // as in Meaning, for one member
  };
  void finish(double operations, Steps steps);

 private:
  void add_vector(const char* name, const ElementType& type, int64_t length, Access access, int64_t step);

  Problem* problem_;
  MatrixKind kind_;
  MatrixKinds swept_kinds_;
};

// For operation counts.
inline double volume(int64_t first, int64_t second, int64_t third) {
  return static_cast<double>(first) * static_cast<double>(second) * static_cast<double>(third);
}
// The multiplications of eliminating a matrix column by column.
inline double elimination(int64_t rows, int64_t columns) {
  const auto [shorter, longer] = std::minmax(rows, columns);
  return volume(shorter, shorter, longer) / 2 - volume(shorter, shorter, shorter) / 6;
}

}  // namespace ksweep::lapack
