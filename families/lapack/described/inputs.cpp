#include "families/lapack/described/inputs.hpp"

#include <cmath>
#include <utility>

#include "families/lapack/described/preceding.hpp"
#include "families/lapack/described/rfp.hpp"

namespace ksweep::lapack {
namespace {

using Source = OperandDescription::Source;

const char* usual_maker(const OperandDescription& first_matrix) {
  using enum OperandDescription::Structure;
  switch (first_matrix.structure) {
    case general:
    case part: return "general";
    case symmetric: return "symmetric";
    case hermitian: return "hermitian";
    default: return "triangular";
  }
}

double norm_by_letter(const Matrix& matrix, int64_t letter) {
  if (letter == 'I') return norm_by_letter(matrix.transposed(), 'O');
  long double total = 0;
  for (int64_t j = 0; j < matrix.columns(); ++j) {
    long double sum = 0;
    for (int64_t i = 0; i < matrix.rows(); ++i) {
      const long double square = std::norm(Wide(matrix(i, j)));
      if (std::isnan(square)) continue;  // it is to be ignored
      sum = letter == 'M' ? std::max(sum, std::sqrt(square)) : sum + (letter == 'F' ? square : std::sqrt(square));
    }
    total = letter == 'F' ? total + sum : std::max(total, sum);
  }
  return static_cast<double>(letter == 'F' ? std::sqrt(total) : total);
}

}  // namespace

Matrix resized(const Matrix& matrix, int64_t rows, int64_t columns) {
  if (rows <= matrix.rows() && columns <= matrix.columns()) return matrix.corner(rows, columns);
  Matrix result(rows, columns);
  for (int64_t j = 0; j < std::min(columns, matrix.columns()); ++j) {
    for (int64_t i = 0; i < std::min(rows, matrix.rows()); ++i) result(i, j) = matrix(i, j);
  }
  return result;
}

InputPlan::InputPlan(const Signature& signature) {
  const RoutineDescription& text = *signature.description;
  if (!text.inputs.empty()) set_ = &Attached<InputSet>::named(text.inputs, text);
  bool has_met_matrix = false;
  for (const OperandDescription& operand : text.operands) {
    const bool is_first_matrix = operand.reads && operand.columns && !std::exchange(has_met_matrix, true);
    std::string_view name = operand.source == Source::maker ? std::string_view(operand.source_name) : "";
    if (operand.source == Source::usual && !element_type(signature.type_of(operand.parameter)).is_integer)
      name = is_first_matrix ? usual_maker(operand) : "random";
    makers_.push_back(name.empty() ? nullptr : &Attached<Maker>::named(name, text));
  }
  for (const PrecedingCall& call : text.preceding) {
    if (find_signature(call.routine, signature.type) == nullptr)
      throw std::logic_error(fmt::format("{}: there is no routine {}", text.place, call.routine));
  }
}

void InputPlan::make(const Arguments& call, size_t operand, Inputs& in) const {
  const OperandDescription& text = call.description().operands[operand];
  const Shape& shape = in.operands()[operand].shape;
  std::vector<int64_t> numbers;
  for (const FormulaId number : text.numbers) numbers.push_back(call.formulas()(number));
  Matrix values;
  if (makers_[operand] != nullptr) {
    values = makers_[operand]->make(in, {shape.rows, shape.columns, std::min(shape.below, shape.rows),
                                         std::min(shape.above, shape.columns), std::move(numbers), call});
  } else if (text.source == Source::copy) {
    values = resized(in.get(text.source_name), shape.rows, shape.columns);
  } else if (text.source == Source::norm) {
    values = Matrix(1, 1, norm_by_letter(in.get(text.source_name), call.has("norm") ? call["norm"] : 'O'));
  } else {
    values = Matrix(shape.rows, shape.columns, numbers.empty() ? 0 : static_cast<double>(numbers[0]));
  }
  const Matrix diagonal = shape.symmetry == Symmetry::hermitian ? values.band(0) : Matrix();
  for (int64_t i = 0; i < diagonal.rows(); ++i) {
    if (values.view() == nullptr || diagonal[i].imag() != 0) values(i, i).imag(0);
  }
  in.put(text.parameter.name, values);
}

void InputPlan::fill(const Arguments& call, bool may_fail, Inputs& in) const {
  const RoutineDescription& text = call.description();
  const OperandValues stored = in.operands();
  const UnpackedOperands unpacked(call, stored);
  in.use_operands(unpacked.all());
  if (set_ != nullptr) set_->fill(call, in);
  for (const bool takes_from_other : {false, true}) {
    for (size_t i = 0; i < text.operands.size(); ++i) {
      const Source source = text.operands[i].source;
      if (takes_from_other == (source == Source::copy || source == Source::norm) && in.lacks_values(i))
        make(call, i, in);
    }
  }
  if (!text.preceding.empty()) in.keep_originals();
  unpacked.pack();
  in.use_operands(stored);
  for (const PrecedingCall& preceding : text.preceding) {
    if (call.formulas().value_or(preceding.condition, 1) != 0) call_preceding(call, preceding, may_fail, stored);
  }
}

}  // namespace ksweep::lapack
