#include "families/blas/rotation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <limits>

#include "families/common/operands.hpp"
#include "families/common/product/inputs.hpp"

namespace ksweep::blas {
namespace {

using Wide = long double;

// Collects identities, each of which must hold to within its own bound.
class Identities {
 public:
  void require(std::string_view identity, Wide residual, Wide bound) {
    const Wide ratio = residual == 0 ? 0 : std::abs(residual) / bound;
    const double error = std::isnan(ratio) ? std::numeric_limits<double>::infinity() : static_cast<double>(ratio);
    if (error > 1 && broken_.empty()) broken_ = identity;
    largest_ = std::max(largest_, error);
  }

  // A failure names every input and output, since they are few and no option shows them.
  Verdict verdict(OperandValues inputs, OperandValues outputs) const {
    if (broken_.empty()) return {.error = largest_};
    return {.wrong = fmt::format("{} does not hold: {} gave {}", broken_, listed(inputs), listed(outputs)),
            .error = largest_};
  }

 private:
  static std::string listed(OperandValues operands) {
    std::vector<std::string> items;
    for (const auto& operand : operands) {
      if (operand.data == nullptr) continue;
      std::vector<std::string> values;
      operand.for_each([&](int64_t, int64_t, Scalar value) { values.push_back(operand.text_of(value)); });
      items.push_back(fmt::format("{} = {}", operand.name, fmt::join(values, " ")));
    }
    return fmt::format("({})", fmt::join(items, ", "));
  }

  std::string_view broken_;
  double largest_ = 0;
};

void fill_value(const Elements& operand, int exponent, DataSource& source) {
  if (source.kind() == DataKind::exact) return source.fill_integers(operand, 4095);
  source.fill_reals(operand, exponent);
}

// a and b in; r, z, c and s out. A complex b is left alone, and has no z.
class Givens : public Meaning {
 public:
  void fill(OperandValues inputs, DataSource& source) override {
    const ElementType& type = *inputs[0].type;
    const int exponent = exponent_for(source.kind(), type, 8);
    const int apart = source.kind() == DataKind::unbalanced ? type.max_exponent * 2 / 5 : 0;
    const auto imbalance = static_cast<int>(source.rng().between(-apart, apart));
    fill_value(inputs[0], exponent + imbalance, source);
    fill_value(inputs[1], exponent - imbalance, source);
    if (source.kind() == DataKind::ties) inputs[1].set(0, inputs[0].get(0) * (source.rng().one_in(2) ? 1.0 : -1.0));
  }

  Verdict check(OperandValues inputs, OperandValues outputs, const Allowances& allowances) const override {
    const ElementType& type = *inputs[0].type;
    const WideScalar a = inputs[0].get(0);
    const WideScalar b = inputs[1].get(0);
    const WideScalar r = outputs[0].get(0);
    const Wide c = outputs[2].get(0).real();
    const WideScalar s = outputs[3].get(0);
    // A handful of roundings each, twice as many for complex numbers; a subnormal r has lost bits, and so have c and s.
    const Wide length = std::sqrt(std::norm(a) + std::norm(b));
    const Wide lost = allowances.flushes_subnormals ? type.smallest_normal() : type.smallest_subnormal();
    // A complex s takes its phase from a / |a|, so there it is a that matters.
    const Wide subnormal = type.is_complex() && std::abs(a) > 0 ? std::abs(a) : length;
    const Wide relative = 8 * type.parts * (type.unit_roundoff() + (subnormal > 0 ? lost / subnormal : 0));
    Identities identities;
    identities.require("c a + s b = r", std::abs(c * a + s * b - r), relative * length);
    identities.require("c b - conj(s) a = 0", std::abs(c * b - std::conj(s) * a), relative * length);
    identities.require("c^2 + |s|^2 = 1", c * c + std::norm(s) - 1, 2 * relative);
    if (!type.is_complex()) {
      const Wide z = outputs[1].get(0).real();
      const Wide from_sine = std::abs(z) <= 1 ? std::abs(z - s.real()) : 1;
      const Wide from_cosine = c == 0 ? std::abs(z - 1) : std::abs(z) >= 1 ? std::abs(z * c - 1) : 1;
      identities.require("z = s, 1/c or 1", std::min(from_sine, from_cosine), relative);
    }
    return identities.verdict(inputs, outputs);
  }
};

// d1, d2, x1 and y1 in; d1, d2, x1 and param out. H must zero the second component and keep H' D H.
class ModifiedGivens : public Meaning {
 public:
  void fill(OperandValues inputs, DataSource& source) override {
    RandomStream& rng = source.rng();
    // The algorithm rescales d outside 2^-24 to 2^24, and repeats that from 2^48.
    const auto weight_exponent = [&]() -> int64_t {
      switch (source.kind()) {
        case DataKind::huge: return rng.between(22, 56);
        case DataKind::tiny:
        case DataKind::subnormal: return rng.between(-50, -18);
        case DataKind::unbalanced: return rng.between(-30, 34);
        default: return 0;
      }
    };
    for (size_t i = 0; i < 4; ++i) fill_value(inputs[i], i < 2 ? static_cast<int>(weight_exponent()) : 0, source);
    if (source.kind() == DataKind::ties) {
      inputs[1].set(0, inputs[0].get(0));
      inputs[3].set(0, inputs[2].get(0));
    }
    inputs[0].set(0, std::abs(inputs[0].get(0)));
    // A negative d2 removes a row from a fit. That may leave nothing, where rounding decides which way the routine
    // goes.
    const double d2 = std::abs(inputs[1].get(0));
    inputs[1].set(0, rng.one_in(5) ? -d2 : d2);
    if (source.kind() == DataKind::ties && rng.one_in(2)) {
      for (size_t i = 2; i < 4; ++i) source.fill_integers(inputs[i], 99);
      inputs[1].set(0, -inputs[0].get(0) * std::norm(inputs[2].get(0)) / std::norm(inputs[3].get(0)));
    }
  }

  Verdict check(OperandValues inputs, OperandValues outputs, const Allowances& /*allowances*/) const override {
    const auto value = [](const Elements& operand, int64_t at = 0) {
      return static_cast<Wide>(operand.get(at).real());
    };
    const Wide flag = value(outputs[4]);
    Identities identities;
    const bool is_flag = flag == -2 || flag == -1 || flag == 0 || flag == 1;
    identities.require("flag = -2, -1, 0 or 1", is_flag ? 0 : 1, 0);
    if (!is_flag) return identities.verdict(inputs, outputs);

    std::array<Wide, 4> h{};
    for (size_t i = 0; i < h.size(); ++i) {
      const auto implied = implied_by_flag(static_cast<int>(flag), i);
      h.at(i) = implied ? *implied : value(outputs[4], static_cast<int64_t>(i) + 1);
    }
    const auto [h11, h21, h12, h22] = h;
    const Wide d1 = value(outputs[0]);
    const Wide d2 = value(outputs[1]);
    const Wide x1 = value(inputs[2]);
    const Wide y1 = value(inputs[3]);
    const Wide relative = 16 * inputs[0].type->unit_roundoff();
    const Wide kept = value(inputs[0]) * x1 * x1;
    const Wide left = kept + value(inputs[1]) * y1 * y1;
    if (value(inputs[1]) * y1 != 0 && (left < -relative * kept || (left <= relative * kept && d1 == 0))) {
      const Wide total = std::abs(d1) + std::abs(d2) + std::abs(value(outputs[2])) + std::abs(h11) + std::abs(h21) +
                         std::abs(h12) + std::abs(h22);
      identities.require("everything is 0 unless d1 x1^2 + d2 y1^2 is positive", total, 0);
      return identities.verdict(inputs, outputs);
    }
    const auto require_sum = [&](std::string_view identity, Wide first, Wide second, Wide total) {
      identities.require(identity, first + second - total, relative * (std::abs(first) + std::abs(second)));
    };
    require_sum("d2 (h21 x1 + h22 y1) = 0", d2 * h21 * x1, d2 * h22 * y1, 0);
    require_sum("h11 x1 + h12 y1 = the new x1", h11 * x1, h12 * y1, value(outputs[2]));
    require_sum("H' D H = the old D", d1 * h11 * h11, d2 * h21 * h21, value(inputs[0]));
    require_sum("H' D H = the old D", d1 * h12 * h12, d2 * h22 * h22, value(inputs[1]));
    require_sum("H' D H = the old D", d1 * h11 * h12, d2 * h21 * h22, 0);
    return identities.verdict(inputs, outputs);
  }
};

}  // namespace

void rotg(Problem& problem) {
  const ElementType& type = problem.type();
  add_numbers(problem, "a", type, Access::read_write);
  add_numbers(problem, "b", type, type.is_complex() ? Access::read : Access::read_write);
  add_numbers(problem, "c", type.real(), Access::write);
  add_numbers(problem, "s", type, Access::write);
  problem.set_meaning(std::make_unique<Givens>(), 0);
}

void rotmg(Problem& problem) {
  for (const auto* name : {"d1", "d2", "x1"}) add_numbers(problem, name, problem.type(), Access::read_write);
  add_numbers(problem, "y1", problem.type(), Access::read);
  add_numbers(problem, "param", problem.type(), Access::write, 5);
  problem.set_meaning(std::make_unique<ModifiedGivens>(), 0);
}

std::optional<double> implied_by_flag(int flag, size_t index) {
  const bool on_diagonal = index == 0 || index == 3;
  if (flag == -2) return on_diagonal ? 1 : 0;
  if (flag == 0 && on_diagonal) return 1;
  if (flag == 1 && !on_diagonal) return index == 1 ? -1 : 1;
  return std::nullopt;
}

}  // namespace ksweep::blas
