#include "families/tensor/reduction.hpp"

#include "families/common/product/inputs.hpp"
#include "families/tensor/arithmetic.hpp"
#include "families/tensor/declaration.hpp"
#include "families/tensor/folded_inputs.hpp"
#include "families/tensor/values.hpp"
#include "function/error_bound.hpp"

namespace ksweep::tensor {
namespace {

// D = alpha fold(A) + beta op_c(C). The operands are A, C and D.
class Reduction : public Meaning {
 public:
  Reduction(const Fold& fold, double alpha, double beta, Unary op_c)
      : fold_(fold), alpha_(alpha), beta_(beta), op_c_(beta == 0 ? Unary::identity : op_c) {}

  void fill(OperandValues inputs, DataSource& source) override {
    is_exact_ = source.kind() == DataKind::exact && fill_with_integers(inputs[0], inputs[1], source);
    if (!is_exact_) fill_with_reals(inputs[0], inputs[1], source);
    if (beta_ == 0) fill_with_nan(inputs[1]);
    share_places(inputs[0]);
    share_places(inputs[1]);
    errors_correlate_ = source.kind() == DataKind::ties || inputs[0].tensor->overlaps() || !is_exact(fold_.op);
  }

  Verdict check(OperandValues inputs, OperandValues outputs, const Allowances& allowances) const override {
    return is_exact_ || fold_.types.compute->part_bytes < sizeof(double)
               ? check_in<double>(inputs, outputs.back(), allowances)
               : check_in<long double>(inputs, outputs.back(), allowances);
  }

  double memory_needed(std::span<const OperandSpec> /*operands*/, DataKind /*kind*/) const override { return 0; }

 private:
  bool fill_with_integers(const Elements& a, const Elements& c, DataSource& source) const {
    const ElementType& type = *fold_.types.data;
    const auto grain = common_grain({{alpha_, beta_}}, type.digits);
    if (!grain || !grain->suits(type) || !is_exact(fold_.op) || !is_exact(op_c_)) return false;
    const double room = std::ldexp(1.0, std::min(type.digits, 50)) - 1;
    const double room_for_c = beta_ == 0 ? 0 : std::floor(room / 4);
    if (!fill_for_exact_folds(fold_, a, (room - room_for_c) / std::max(1.0, grain->weight_of(alpha_)), source))
      return false;
    if (beta_ == 0) return true;
    source.fill_integers(c, static_cast<int64_t>(room_for_c / grain->weight_of(beta_)));
    add_fractions(op_c_, c, source.rng());
    return true;
  }

  void fill_with_reals(const Elements& a, const Elements& c, DataSource& source) const {
    const bool takes_extremes = is_linear(fold_.op) && is_linear(op_c_) && fold_.join != Binary::mul;
    const double terms = fold_.join == Binary::add ? static_cast<double>(a.shape.rows) : 1;
    const double growth = 2 * (terms * std::max(1.0, std::abs(alpha_)) + std::max(1.0, std::abs(beta_)));
    const int exponent = takes_extremes ? exponent_for(source.kind(), *fold_.types.data, growth) : 0;
    fill_for_inexact_folds(fold_, a, exponent, source);
    source.fill_reals(c, exponent);
    move_into_domain(op_c_, c);
    if (source.kind() == DataKind::nonfinite && takes_extremes && fold_.join == Binary::add && alpha_ != 0)
      source.plant_nonfinite(a);
  }

  template <class Wide>
  Approximate<Wide> fold_column(const Arithmetic& arithmetic, const Elements& a, int64_t column) const {
    const Binary join = fold_.join;
    const double infinity = std::numeric_limits<double>::infinity();
    const Wide neutral = join == Binary::add ? 0 : join == Binary::mul ? 1 : join == Binary::min ? infinity : -infinity;
    Wide value = neutral;
    double magnitudes = 0;
    double term_errors = 0;  // their sum, or the largest for min and max
    double roundings = 0;
    Chunk chunk;  // NOLINT(cppcoreguidelines-pro-type-member-init): written before use
    for (int64_t row = 0; row < a.shape.rows; row += chunk_elements) {
      const int64_t count = std::min(chunk_elements, a.shape.rows - row);
      a.read(column * a.shape.rows + row, count, chunk.data());
      for (const double element : std::span(chunk).first(count)) {
        const auto term = arithmetic.apply(fold_.op, arithmetic.given<Wide>(element));
        value = apply(join, value, term.value);
        magnitudes += term.magnitude();
        roundings += std::abs(term.value) != neutral ? 1 : 0;
        term_errors = join == Binary::add ? term_errors + term.error : std::max(term_errors, term.error);
      }
    }
    if (join == Binary::min || join == Binary::max) return {value, term_errors};

    // A bound beyond a quarter of what it is measured by would pass almost anything.
    const double unit = fold_.types.sums().unit_roundoff();
    const auto size = static_cast<double>(std::abs(value));
    const double drift = roundings * unit + static_cast<double>(a.shape.rows) * fold_.types.error_of(fold_.op);
    const double error = join == Binary::mul
                             ? size * std::expm1(drift)
                             : SumBound(roundings, false, unit, errors_correlate_)(magnitudes, size) + term_errors;
    const bool says_nothing = join == Binary::mul ? drift > 0.25 : roundings * unit > 0.25;
    return arithmetic.in_compute_type<Wide>({value, says_nothing ? unknown_error : error});
  }

  template <class Wide>
  Verdict check_in(OperandValues inputs, const Elements& output, const Allowances& allowances) const {
    const auto expect = [&](const Arithmetic& arithmetic, int64_t at, std::span<Approximate<Wide>> results) {
      for (auto& result : results) {
        result = arithmetic.scale(alpha_, fold_column<Wide>(arithmetic, inputs[0], at));
        if (beta_ != 0) {
          const auto old = arithmetic.apply(op_c_, arithmetic.given<Wide>(inputs[1].get(at).real()));
          result = arithmetic.combine(Binary::add, result, arithmetic.scale(beta_, old));
        }
        ++at;
      }
    };
    return judge<Wide>(output, fold_.types, is_exact_, allowances, inputs[0].count(), expect);
  }

  Fold fold_;
  double alpha_;
  double beta_;
  Unary op_c_;
  bool is_exact_ = false;
  bool errors_correlate_ = false;
};

}  // namespace

void describe_reduction(Problem& problem) {
  Declaration call(problem, Operation::reduction);
  if (!problem.broken_rule().empty()) return;
  const auto kept = call.labels_of('D');
  auto folded = call.labels_of('A');
  std::erase_if(folded, [&](char label) { return has_label(kept, label); });
  const OperandId a = call.add('A', folded, kept);
  call.add('C', kept, "");
  call.add('D', kept, "");
  problem.settle("kept", call.geometry().size_of(kept));
  problem.settle("folded", call.geometry().size_of(folded));
  problem.settle("fastestA", call.fastest_extent(a));
  problem.settle("foldedModes", static_cast<int64_t>(folded.size()));
  const Fold fold{call.types(), call.unary("opA"), call.binary("opReduce")};
  const double alpha = call.scalar("alpha").real();
  const double beta = call.scalar("beta").real();
  problem.set_meaning(std::make_unique<Reduction>(fold, alpha, beta, call.unary("opC")),
                      static_cast<double>(call.geometry().size_of(folded + kept)));
}

}  // namespace ksweep::tensor
