#include "families/tensor/elementwise.hpp"

#include "families/common/product/inputs.hpp"
#include "families/tensor/arithmetic.hpp"
#include "families/tensor/values.hpp"

namespace ksweep::tensor {
namespace {

// scalar * op(tensor), and how it is joined to the terms before it.
struct ScaledInput {
  double scalar;
  Unary op;
  Binary join = Binary::add;
};

struct Nesting {
  Unary outer;
  double scalar;
  Unary inner;

  bool admits(double x) const {
    return facts_of(inner).domain.contains(x) && facts_of(outer).domain.contains(scalar * apply(inner, x));
  }
  std::vector<double> admitted_samples(const ElementType& type) const {
    std::vector<double> samples;
    for (int quarter = -40; quarter <= 40; ++quarter) {
      const double magnitude = type.round(std::exp2(quarter / 4.0));
      for (const double x : {magnitude, -magnitude}) {
        if (admits(x)) samples.push_back(x);
      }
    }
    return samples;
  }
};

// The multiples of 2^grain up to a magnitude.
struct Lattice {
  double magnitude = 0;
  int grain = 0;

  Lattice joined(Binary op, const Lattice& other) const {
    if (op == Binary::mul) return {magnitude * other.magnitude, grain + other.grain};
    return {op == Binary::add ? magnitude + other.magnitude : std::max(magnitude, other.magnitude),
            std::min(grain, other.grain)};
  }
  bool fits(const ElementType& type) const {
    return magnitude < std::ldexp(1.0, type.digits + grain) && magnitude <= type.largest() &&
           grain >= type.min_exponent;
  }
};

class Elementwise : public Meaning {
 public:
  Elementwise(const Types& types, std::vector<ScaledInput> terms, Unary last)
      : types_(types), terms_(std::move(terms)), last_(last) {}

  void fill(OperandValues inputs, DataSource& source) override {
    const int64_t limit = source.kind() == DataKind::exact ? exact_limit() : 0;
    is_exact_ = limit > 0;
    const int exponent = takes_extremes() ? exponent_for(source.kind(), *types_.data, growth()) : 0;
    for (size_t i = 0; i < terms_.size(); ++i) {
      if (is_exact_) {
        source.fill_integers(inputs[i], limit);
        add_fractions(terms_[i].op, inputs[i], source.rng());
      } else {
        source.fill_reals(inputs[i], exponent);
        move_into_domain(terms_[i].op, inputs[i]);
      }
    }
    if (!is_exact(last_)) move_into_last_domain(inputs[0], source.rng());
    // What min and max make of NaN, and 0 of Inf, is not defined.
    const auto passes_on = [](const ScaledInput& term) { return term.join == Binary::add && term.scalar != 0; };
    if (source.kind() == DataKind::nonfinite && takes_extremes() && std::ranges::all_of(terms_, passes_on))
      source.plant_nonfinite(inputs[source.rng().below(terms_.size())]);
    for (size_t i = 0; i < terms_.size(); ++i) share_places(inputs[i]);
  }

  Verdict check(OperandValues inputs, OperandValues outputs, const Allowances& allowances) const override {
    return is_exact_ || types_.compute->part_bytes < sizeof(double)
               ? check_in<double>(inputs, outputs.back(), allowances)
               : check_in<long double>(inputs, outputs.back(), allowances);
  }

  double memory_needed(std::span<const OperandSpec> /*operands*/, DataKind /*kind*/) const override { return 0; }

 private:
  bool takes_extremes() const {
    const auto scales = [](const ScaledInput& term) { return is_linear(term.op) && term.join != Binary::mul; };
    return is_linear(last_) && std::ranges::all_of(terms_, scales);
  }
  double growth() const {
    double sum = 0;
    for (const auto& term : terms_) sum += 2 * std::max(1.0, std::abs(term.scalar));
    return sum;
  }

  bool is_exact_up_to(double limit) const {
    Lattice so_far;
    for (const auto& term : terms_) {
      const auto grain = common_grain({{term.scalar}}, types_.data->digits);
      if (!grain || !is_exact(term.op)) return false;
      if (makes_integers(term.op) && !Lattice{limit + 0.75, -2}.fits(*types_.data)) return false;
      const Lattice scaled{limit * std::abs(term.scalar), grain->exponent};
      so_far = &term == terms_.data() ? scaled : so_far.joined(term.join, scaled);
      if (!scaled.fits(*types_.data) || !so_far.fits(*types_.data)) return false;
    }
    return is_exact(last_);
  }

  // The widest integers for which no step rounds; 0 if those would be too few to tell elements apart.
  int64_t exact_limit() const {
    for (int64_t limit = (int64_t{1} << types_.data->digits) - 1; limit >= 3; limit /= 2) {
      if (is_exact_up_to(static_cast<double>(limit))) return limit;
    }
    return 0;
  }

  void move_into_last_domain(const Elements& input, RandomStream& rng) const {
    const Nesting nesting{last_, terms_[0].scalar, terms_[0].op};
    const auto samples = nesting.admitted_samples(*input.type);
    input.transform([&](int64_t, int64_t, Scalar value) {
      if (nesting.admits(value.real())) return value;
      if (nesting.admits(-value.real())) return -value;
      const double sample = rng.pick(samples);
      const double nearby = input.type->round(sample * (1 + signed_fraction(rng) / 8));
      return Scalar(nesting.admits(nearby) ? nearby : sample);
    });
  }

  template <class Wide>
  Verdict check_in(OperandValues inputs, const Elements& output, const Allowances& allowances) const {
    const auto expect = [&](const Arithmetic& arithmetic, int64_t at, std::span<Approximate<Wide>> results) {
      Chunk values;  // NOLINT(cppcoreguidelines-pro-type-member-init): written before use
      for (size_t i = 0; i < terms_.size(); ++i) {
        const ScaledInput term = terms_[i];
        inputs[i].read(at, std::ssize(results), values.data());
        for (size_t j = 0; j < results.size(); ++j) {
          const auto scaled =
              arithmetic.scale(term.scalar, arithmetic.apply(term.op, arithmetic.given<Wide>(values[j])));
          results[j] = i == 0 ? scaled : arithmetic.combine(term.join, results[j], scaled);
        }
      }
      if (last_ == Unary::identity) return;
      for (auto& result : results) result = arithmetic.apply(last_, result);
    };
    return judge<Wide>(output, types_, is_exact_, allowances, output.count(), expect);
  }

  Types types_;
  std::vector<ScaledInput> terms_;  // by operand
  Unary last_;
  bool is_exact_ = false;
};

}  // namespace

bool can_nest(Unary outer, double scalar, Unary inner, const ElementType& type) {
  return is_exact(outer) || !Nesting{outer, scalar, inner}.admitted_samples(type).empty();
}

void describe_elementwise(Problem& problem, Operation operation) {
  Declaration call(problem, operation);
  if (!problem.broken_rule().empty()) return;
  std::vector<ScaledInput> terms{{call.scalar("alpha").real(), call.unary("opA")}};
  if (operation == Operation::trinary)
    terms.push_back({call.scalar("beta").real(), call.unary("opB"), call.binary("opAB")});
  if (operation != Operation::permutation) {
    terms.push_back({call.scalar("gamma").real(), call.unary("opC"),
                     call.binary(operation == Operation::binary ? "opAC" : "opABC")});
  }
  const Unary last = operation == Operation::permutation ? call.unary("opD") : Unary::identity;
  problem.require(can_nest(last, terms[0].scalar, terms[0].op, *call.types().data),
                  "alpha opA(A) must be able to lie in the domain of opD");

  const Geometry& geometry = call.geometry();
  const auto labels = call.labels_of('A');
  const size_t row_modes = (labels.size() + 1) / 2;
  OperandId output = 0;
  for (const char name : geometry.signature->tensors)
    output = call.add(name, labels.substr(0, row_modes), labels.substr(row_modes));
  problem.settle("elements", geometry.size_of(labels));
  problem.settle("fastestA", call.fastest_extent(0));
  problem.settle("fastestD", call.fastest_extent(output));
  problem.settle("permutes", word_for(geometry.labels[0] != geometry.labels.back()));
  const double operations = static_cast<double>(geometry.size_of(labels)) * static_cast<double>(2 * terms.size() - 1);
  problem.set_meaning(std::make_unique<Elementwise>(call.types(), std::move(terms), last), operations);
}

}  // namespace ksweep::tensor
