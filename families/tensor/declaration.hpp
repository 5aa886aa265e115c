// What the descriptions of the tensor functions share.
#pragma once

#include "families/tensor/geometry.hpp"
#include "families/tensor/operators.hpp"
#include "function/problem.hpp"

namespace ksweep::tensor {

// Whether the function takes these, as the options --type and --compute name them.
bool is_type_pair(Operation operation, std::string_view type, std::string_view compute);
Types types_named(std::string_view type, std::string_view compute);

// Reads a case's types and geometry, and declares its tensors.
class Declaration {
 public:
  // If this leaves the problem with a broken rule, nothing else may be called.
  Declaration(Problem& problem, Operation operation);

  const Types& types() const { return types_; }
  const Geometry& geometry() const { return geometry_; }
  // The labels of the tensor "A", "B", "C" or "D", in the order in which they would be packed.
  std::string labels_of(char name) const;

  Unary unary(std::string_view option);
  Binary binary(std::string_view option) const;
  Scalar scalar(std::string_view option);
  // The tensor's compact form is a matrix whose rows and columns run through these labels, the fastest first.
  OperandId add(char name, const std::string& rows, const std::string& columns);
  // The extent of the tensor's mode that has the least stride.
  int64_t fastest_extent(OperandId tensor) const;

 private:
  const std::string& word(std::string_view option) const { return std::get<Word>(problem_->argument(option)).text(); }
  void settle_properties();

  Problem* problem_;
  Types types_;
  Geometry geometry_;
};

inline Word word_for(bool is_true) { return Word(is_true ? "true" : "false"); }

}  // namespace ksweep::tensor
