#include "families/common/product/product.hpp"

#include <algorithm>
#include <limits>

#include "families/common/product/cancellation.hpp"
#include "families/common/product/checks.hpp"
#include "operands/poison.hpp"

namespace ksweep {
namespace {

// Calls visit(row, place in the compact form) on the diagonal of a matrix that stores one triangle.
template <class Visit>
void for_each_diagonal(const Shape& shape, Visit visit) {
  shape.for_each_line([&](const Line& line) { visit(line.index, line.at + line.index - line.first); });
}

class Product : public Meaning {
 public:
  Product(Equations equations, const ElementType& sums, std::vector<OperandId> repeated)
      : meant_(std::move(equations)), sums_(&sums), repeated_(std::move(repeated)) {}

  void fill(OperandValues all_inputs, DataSource& source) override {
    const OperandValues inputs = meant_.constant ? all_inputs.first(meant_.constant->operand) : all_inputs;
    // The alternative has the same inputs, and may scale them more.
    std::vector<Equation> both;
    if (meant_.alternative) both = {meant_.equations[0], meant_.alternative->equation};
    const std::span<const Equation> equations = meant_.alternative ? both : meant_.equations;

    const int digits = std::min(sums_->digits, inputs[equations[0].output].type->digits);
    const bool is_exact = source.kind() == DataKind::exact || sums_->is_integer;
    grain_ = is_exact ? fill_exactly(equations, inputs, digits, repeated_.empty(), source) : std::nullopt;
    if (grain_ && !grain_->suits(*inputs[equations[0].output].type)) grain_.reset();
    if (!grain_) fill_inexactly(equations, inputs, source);
    for (const Term& term : equations[0].terms) {
      if (grain_ && term.right && repeated_.empty()) add_cancelling_terms(term, inputs, *sums_, source.rng());
    }
    kind_ = source.kind();

    for (const OperandId id : repeated_) {
      if (inputs[id].count() > 0) inputs[id].transform([first = inputs[id].get(0)](auto...) { return first; });
    }
    for (OperandId id = 0; id < inputs.size(); ++id) fill_hermitian_diagonal(id, inputs);
    if (meant_.unread && !sums_->is_integer) {
      inputs[*meant_.unread].transform([](auto...) { return Scalar(std::numeric_limits<double>::quiet_NaN()); });
    }
    if (meant_.constant) {
      const auto& values = meant_.constant->values;
      all_inputs.back().write(0, static_cast<int64_t>(values.size()), values.data());
    }
  }

  // The user's values may repeat, so only the textbook bound is sound.
  void adopt(OperandValues /*inputs*/) override {
    grain_.reset();
    is_adopted_ = true;
  }

  Verdict check(OperandValues all_inputs, OperandValues outputs, const Allowances& allowances) const override {
    const OperandValues inputs = meant_.constant ? all_inputs.first(meant_.constant->operand) : all_inputs;
    Verdict verdict;
    for (const auto& equation : meant_.equations) verdict.merge(check_equation(equation, inputs, outputs, allowances));
    if (verdict.holds() || !meant_.alternative) return verdict;
    Verdict other = check_equation(meant_.alternative->equation, inputs, outputs, allowances);
    other.trait = meant_.alternative->trait;
    return other.holds() ? other : verdict;
  }

  // A projection needs a few vectors, and all else is done in tiles.
  double memory_needed(std::span<const OperandSpec> operands, DataKind /*kind*/) const override {
    double longest = 0;
    for (const auto& operand : operands) {
      const Shape& shape = operand.layout.shape;
      if (!shape.is_vector) longest = std::max(longest, static_cast<double>(std::max(shape.rows, shape.columns)));
    }
    return 3.0 * sizeof(uint64_t) * operands[0].type->parts * longest;
  }

 private:
  // Its imaginary parts are to be ignored, except that an update that changes nothing may leave them as they are.
  void fill_hermitian_diagonal(OperandId id, OperandValues inputs) const {
    const Elements& operand = inputs[id];
    if (operand.shape.symmetry != Symmetry::hermitian || operand.data == nullptr) return;
    const Equation& equation = meant_.equations[0];
    const bool may_be_left = equation.output == id && std::ranges::all_of(equation.terms, [&](const Term& term) {
                               return term.right ? !term.is_active() || term.length(inputs) == 0 : term.scalar == 1.0;
                             });
    const double imaginary = may_be_left ? 0 : imaginary_diagonal_nan;
    for_each_diagonal(operand.shape, [&](int64_t, int64_t at) {
      operand.set(at, {operand.get(at).real(), imaginary});
    });
  }

  Verdict check_equation(const Equation& equation, OperandValues inputs, OperandValues outputs,
                         const Allowances& allowances) const {
    const Elements& output = outputs[equation.output];
    Tolerance tolerance{.sums = sums_,
                        .exact = grain_.has_value(),
                        .errors_correlate = is_adopted_ || kind_ == DataKind::ties || !repeated_.empty(),
                        .has_random_inputs = !is_adopted_ && repeated_.empty(),
                        .has_nonfinite_input = is_adopted_ || kind_ == DataKind::nonfinite};
    const bool is_hermitian = output.shape.symmetry == Symmetry::hermitian;
    const auto compare = [&] {
      Verdict verdict = check_within_bounds(equation, inputs, output, tolerance, allowances);
      if (verdict.holds() && is_hermitian && !grain_) verdict.merge(check_real_diagonal(output));
      return verdict;
    };
    Verdict verdict = grain_ ? check_exactly(equation, *grain_, inputs, output) : compare();
    if (verdict.holds() || !is_hermitian || !allowances.has(KSWEEP_TRAIT_READS_IMAGINARY_DIAGONAL)) return verdict;
    tolerance.reads_imaginary_diagonal = inputs[equation.output].data != nullptr;
    return compare();
  }

  static Verdict check_real_diagonal(const Elements& output) {
    Tally tally(output, true);
    for_each_diagonal(output.shape, [&](int64_t row, int64_t at) {
      const Scalar got = output.get(at);
      if (is_finite(got)) tally.compare(row, row, got, got.real(), 0);
    });
    return tally.verdict();
  }

  Equations meant_;
  const ElementType* sums_;
  std::vector<OperandId> repeated_;  // vectors with the increment 0
  std::optional<Grain> grain_;       // set if the data is exact
  DataKind kind_ = DataKind::exact;
  bool is_adopted_ = false;
};

// Multiplications and additions of real numbers. Scaling is counted only where there is no product.
double operation_count(const Equation& equation, Problem& problem) {
  const auto elements = static_cast<double>(problem.operand(equation.output).result_layout().shape.count());
  const double per_product = problem.type().is_complex() ? 8 : 2;
  double products = 0;
  bool has_product = false;
  for (const auto& term : equation.terms) {
    if (!term.right) continue;
    has_product = true;
    const Shape& left = problem.operand(term.left->operand).layout.shape;
    const Shape& right = problem.operand(term.right->operand).layout.shape;
    const auto density = [](const Shape& shape) {
      const double stored = static_cast<double>(shape.count()) * (shape.symmetry == Symmetry::none ? 1 : 2);
      return std::min(1.0,
                      stored / std::max(1.0, static_cast<double>(shape.rows) * static_cast<double>(shape.columns)));
    };
    products +=
        elements * static_cast<double>(Extent(left, term.left->transposed).columns) * density(left) * density(right);
  }
  return per_product * (has_product ? products : elements);
}

}  // namespace

void expect_equations(Problem& problem, Equations equations) {
  const auto reads = [&](OperandId operand) {
    const auto is_operand = [&](const std::optional<Factor>& factor) { return factor && factor->operand == operand; };
    return std::ranges::any_of(equations.equations, [&](const Equation& equation) {
      return std::ranges::any_of(equation.terms, [&](const Term& term) {
        return (term.is_active() || term.multiplies_by_zero) && (is_operand(term.left) || is_operand(term.right));
      });
    });
  };
  double operations = 0;
  for (const auto& equation : equations.equations) {
    problem.operand(equation.output).access = reads(equation.output) ? Access::read_write : Access::write;
    operations += operation_count(equation, problem);
  }
  std::vector<OperandId> repeated;
  for (OperandId id = 0; id < problem.operands().size(); ++id) {
    if (problem.operand(id).layout.step == 0) repeated.push_back(id);
  }
  problem.set_meaning(std::make_unique<Product>(std::move(equations), problem.compute_type(), std::move(repeated)),
                      operations);
}

}  // namespace ksweep
