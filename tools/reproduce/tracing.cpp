#include "tools/reproduce/tracing.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

namespace ksweep {
namespace {

// Keeps the formulas of the residuals from `first` up to `end`.
class FormulaLog : public QuietLog {
 public:
  struct Heard {
    std::string name;
    long double limit = 0;
    std::vector<Formula> formulas;
  };

  FormulaLog(size_t first, size_t end) : first_(first), end_(end) {}

  void residual(std::string_view name, long double /*norm*/, long double limit,
                const std::function<std::vector<Formula>()>& formulas) override {
    if (count_ >= first_) heard[count_] = {std::string(name), limit, formulas()};
    if (++count_ == end_) throw Enough();
  }

  std::map<size_t, Heard> heard;

 private:
  size_t first_;
  size_t end_;
  size_t count_ = 0;
};

class Tracer {
 public:
  // Each number moves by about 2^-24 of itself, and each by another amount. They are doubles, which have room for that.
  explicit Tracer(const CaseValues& values) : marked_(values) {
    for (size_t i = 0; i < values.specs.size(); ++i) {
      if (values.has_output(i) && !values.specs[i].type->is_integer) mark(values, i);
    }
  }

  const CaseValues& marked() const { return marked_; }

  // `real` is the formula for the real outputs, and `marked` that for the marked ones. Nothing if an element is
  // computed from the outputs in a way that the formula does not show.
  std::optional<TracedFormula> trace(const Formula& real, const Formula& marked) const {
    if (real.operation != marked.operation || real.rows != marked.rows || real.columns != marked.columns ||
        real.start != marked.start || real.parts.size() != marked.parts.size())
      return std::nullopt;
    TracedFormula traced{real.operation, real.rows, real.columns, real.start};
    for (size_t i = 0; i < real.parts.size(); ++i) {
      auto part = trace(real.parts[i], marked.parts[i]);
      if (!part) return std::nullopt;
      traced.parts.push_back(std::move(*part));
    }
    const auto add = [&](double number, double marked_number) {
      const auto source = sources_.find(std::abs(marked_number));
      if (source == sources_.end()) {
        traced.elements.push_back({number == 0 ? 0 : number});
        return number == marked_number;
      }
      traced.elements.push_back(source->second);
      traced.elements.back().value *= marked_number > 0 ? 1 : -1;
      return true;
    };
    for (size_t i = 0; real.parts.empty() && i < real.values.size(); ++i) {
      if (!add(real.values[i].real(), marked.values[i].real()) || !add(real.values[i].imag(), marked.values[i].imag()))
        return std::nullopt;
    }
    return traced;
  }

 private:
  void mark(const CaseValues& values, size_t operand) {
    constexpr double least = 1e-280;  // a double below this has too few bits left
    const Elements from = values.output(operand);
    double largest = least;
    for (int64_t at = 0; at < total_count(from); ++at) {
      if (is_finite(from.get(at))) largest = std::max(largest, std::abs(from.get(at).real()));
    }
    std::vector<double> parts;
    for (int64_t at = 0; at < total_count(from); ++at) {
      for (int part = 0; part < from.type->parts; ++part) {
        const double number = part == 0 ? from.get(at).real() : from.get(at).imag();
        const double step = 0x1p-24 + static_cast<double>(sources_.size()) * 0x1p-44;
        parts.push_back(std::isfinite(number) && std::abs(number) > least ? number * (1 - step) : -largest * step);
        sources_[std::abs(parts.back())] = {parts.back() > 0 ? 1.0 : -1.0, operand, at, part};
      }
    }
    const ElementType& wide = element_type(from.type->is_complex() ? KSWEEP_TYPE_C64 : KSWEEP_TYPE_F64);
    marked_.specs[operand].type = &wide;
    marked_.outputs[operand].assign(reinterpret_cast<const char*>(parts.data()), parts.size() * sizeof(double));
    if (!values.has_input(operand)) return;
    const Elements input = values.input(operand);
    marked_.inputs[operand].resize(total_count(input) * wide.bytes());
    for (int64_t at = 0; at < total_count(input); ++at) marked_.input(operand).set(at, input.get(at));
  }

  CaseValues marked_;
  std::unordered_map<double, FactorPart> sources_;  // by magnitude
};

// The residual of a solution has its columns divided by the solution's norms. Those of this call will do for another.
bool keep_column_weights(const Formula& real, Formula& marked) {
  if (real.operation != "product" || marked.operation != "product") return false;
  const Formula& weights = real.parts[1];
  if (!weights.parts.empty() || weights.values.empty() || weights.rows != weights.columns ||
      real.parts[0].operation != "difference")
    return false;
  for (size_t at = 0; at < weights.values.size(); ++at) {
    const bool is_on_diagonal = at % (weights.rows + 1) == 0;
    if (!is_finite(weights.values[at]) || (weights.values[at] != 0.0) != is_on_diagonal) return false;
  }
  marked.parts[1] = weights;
  return true;
}

// A residual that is an output less something which only the inputs decide says plainly what that output should be.
std::vector<ExpectedElement> as_elements(const Formula& real, const Formula& marked, const TracedFormula& traced,
                                         double limit) {
  std::vector<ExpectedElement> elements;
  for (size_t side = 0; side < 2 && traced.operation == "difference"; ++side) {
    const std::vector<FactorPart>& output = traced.parts[side].elements;
    const std::vector<Scalar>& known = real.parts[1 - side].values;
    if (output.empty() || output.size() != 2 * known.size() || known != marked.parts[1 - side].values) continue;
    for (size_t at = 0; at < known.size(); ++at) {
      const FactorPart& part = output[2 * at];
      const FactorPart& imaginary = output[2 * at + 1];
      const bool is_whole = imaginary == FactorPart{} || imaginary == FactorPart{1, part.operand, part.at, 1};
      if (part.is_constant() || part.value != 1 || part.part != 0 || !is_whole) return {};
      elements.push_back({part.operand, part.at, known[at], limit});
    }
  }
  return elements;
}

}  // namespace

bool trace_residuals(const Judging& judging, CaseValues& values) {
  constexpr int64_t most_elements = 40'000;  // of one operand; a program multiplies the factors out
  constexpr size_t most_residuals = 16;
  auto& residuals = values.expected.residuals;
  for (const auto& spec : values.specs) {
    const Shape& shape = spec.layout.shape;
    const int64_t side = shape.is_vector ? 0 : std::max(shape.rows, shape.columns);
    if (side * side > most_elements || shape.rows > most_elements) return false;
  }
  if (residuals.empty() || (is_failure(values.outcome.status) && residuals.back().holds())) return false;
  const size_t first = residuals.back().holds() ? 0 : residuals.size() - 1;
  const size_t end = std::min(residuals.size(), first + most_residuals);

  const Tracer tracer(values);
  FormulaLog real(first, end);
  FormulaLog marked(first, end);
  marked.goes_on = true;
  judging.run(values, real);
  judging.run(tracer.marked(), marked);
  for (auto& [index, heard] : marked.heard) {
    const FormulaLog::Heard& original = real.heard[index];
    if (heard.name != original.name || heard.formulas.size() != original.formulas.size()) continue;
    ExpectedResidual& residual = residuals[index];
    bool limit_follows_outputs = heard.limit != original.limit;
    for (size_t i = 0; i < heard.formulas.size(); ++i) {
      limit_follows_outputs |= keep_column_weights(original.formulas[i], heard.formulas[i]);
      if (auto traced = tracer.trace(original.formulas[i], heard.formulas[i])) residual.formulas.push_back(*traced);
    }
    if (residual.formulas.size() != heard.formulas.size()) residual.formulas.clear();
    // A limit that comes from the norm of a wrong output may be too small for a right one.
    if (limit_follows_outputs && std::isfinite(residual.norm))
      residual.limit = std::max(residual.limit, residual.norm / 1000);
    if (residual.formulas.size() != 1) continue;
    const auto elements =
        as_elements(original.formulas[0], heard.formulas[0], residual.formulas[0], static_cast<double>(residual.limit));
    const auto is_wrong = [&](const ExpectedElement& element) { return values.is_wrong(element); };
    if (elements.empty() || std::ranges::any_of(elements, is_wrong) == residual.holds()) continue;
    std::ranges::copy(elements, std::back_inserter(values.expected.elements));
    residual.formulas.clear();
  }
  return true;
}

}  // namespace ksweep
