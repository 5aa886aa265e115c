#include "family/family_meaning.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "backend/abi_reading.hpp"
#include "backend/call_builder.hpp"
#include "family/default_bound.hpp"
#include "family/family_library.hpp"
#include "family/generic_inputs.hpp"

namespace ksweep {
namespace {

using Step = ksweep_status (*)(ksweep_problem*, ksweep_error*);

// Fast kernels clamp their arguments with min and max, which drop a NaN, and few libraries promise otherwise.
constexpr std::string_view lost_nan = "a NaN among the inputs does not reach every output that depends on it";

// A NaN that no arithmetic makes, so that it shows which outputs a reference left out.
constexpr uint64_t unwritten_bits = 0x7ff8'6b73'7765'6570;

// One operand's values as a family sees them. A vector that does not apply is empty; the others have room for one more
// element, so that their address is never null.
struct PackedValues {
  std::vector<double> input{};
  std::vector<double> output{};
  std::vector<double> bound{};
};

// Where an element lies among the packed values. A tensor's compact form is in that order already.
int64_t packed_place(const Elements& operand, int64_t row, int64_t column) {
  return operand.tensor != nullptr ? row + column * operand.shape.rows : row * operand.shape.columns + column;
}

Scalar packed_at(const std::vector<double>& values, const Elements& operand, int64_t place) {
  return operand.type->is_complex() ? Scalar(values[2 * place], values[2 * place + 1]) : Scalar(values[place]);
}

std::vector<double> room_for(const Elements& operand, double value) {
  return std::vector<double>((operand.count() + 1) * operand.type->parts, value);  // NOLINT(*-return-braced-init-list)
}

std::vector<double> packed(const Elements& operand) {
  auto values = room_for(operand, 0);
  operand.for_each([&](int64_t row, int64_t column, Scalar value) {
    double* parts = &values[packed_place(operand, row, column) * operand.type->parts];
    parts[0] = value.real();
    if (operand.type->is_complex()) parts[1] = value.imag();
  });
  return values;
}

class FamilyMeaning : public Meaning {
 public:
  FamilyMeaning(FamilyCode& code, const Problem& problem, double terms)
      : code_(&code), problem_(&problem), terms_(terms) {}

  void fill(OperandValues inputs, DataSource& source) override {
    builder_.build(*problem_, 0);
    fill_generic_inputs(inputs, problem_->compute_type(), source);
    random_ = source.rng().next();
    if (code_->calls().fill == nullptr) return;
    auto values = packed_inputs(inputs);
    call("fill", code_->calls().fill, values);
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (values[i].input.empty()) continue;
      inputs[i].transform([&](int64_t row, int64_t column, Scalar /*old*/) {
        return packed_at(values[i].input, inputs[i], packed_place(inputs[i], row, column));
      });
    }
  }

  Verdict check(OperandValues inputs, OperandValues outputs, const Allowances& /*allowances*/) const override {
    if (problem_->function().has_only_contract) return {.is_judged = false};
    return code_->calls().check != nullptr ? run_check(inputs, outputs) : compare_with_reference(inputs, outputs);
  }

  // A check may be blind to NaN, and a reference may expect one.
  bool notices_unwritten_outputs() const override { return false; }

  // Up to four arrays of doubles for each operand, and as many again while the inputs are moved.
  double memory_needed(std::span<const OperandSpec> operands, DataKind kind) const override {
    return 4 * Meaning::memory_needed(operands, kind);
  }

 private:
  using AllValues = std::vector<PackedValues>;             // by operand
  using Sensitivities = std::vector<std::vector<double>>;  // by operand and element

  bool is_output(size_t operand) const { return problem_->operands()[operand].access != Access::read; }

  AllValues packed_inputs(OperandValues inputs) const {
    AllValues values(inputs.size());
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (problem_->operands()[i].access != Access::write) values[i].input = packed(inputs[i]);
    }
    return values;
  }

  Verdict call(std::string_view step_name, Step step, AllValues& values) const {
    const auto data_of = [](std::vector<double>& array) { return array.empty() ? nullptr : array.data(); };
    std::vector<ksweep_values> arrays(values.size());
    std::vector<const ksweep_values*> pointers(values.size() + 1);
    for (size_t i = 0; i < values.size(); ++i) {
      const OperandSpec& operand = problem_->operands()[i];
      arrays[i] = {KSWEEP_VALUES_SIZE,           operand.name,
                   operand.layout.shape.count(), data_of(values[i].input),
                   data_of(values[i].output),    data_of(values[i].bound)};
      pointers[i] = &arrays[i];
    }
    ksweep_problem problem{KSWEEP_PROBLEM_SIZE,
                           code_->calls().state,
                           &builder_.call(),
                           pointers.data(),
                           problem_->compute_type().unit_roundoff(),
                           random_};
    ksweep_error error;  // NOLINT(cppcoreguidelines-pro-type-member-init): clearing it all costs more than a small case
    error.vendor_code = 0;
    error.message[0] = '\0';
    const ksweep_status status = step(&problem, &error);
    if (status == KSWEEP_OK && !(problem.error <= 1))
      return {fmt::format("its error is {:.3g} times what the check allows", problem.error), problem.error};
    if (status == KSWEEP_OK) return {.error = problem.error};
    if (status == KSWEEP_WRONG && step == code_->calls().check) return {message_of(error), problem.error};
    throw FamilyError(fmt::format("its `{}` failed: {}", step_name, message_of(error)));
  }

  Verdict run_check(OperandValues inputs, OperandValues outputs) const {
    auto values = packed_inputs(inputs);
    for (size_t i = 0; i < outputs.size(); ++i) {
      if (is_output(i)) values[i].output = packed(outputs[i]);
    }
    return call("check", code_->calls().check, values);
  }

  // Gives `values` the reference's outputs and bounds for its inputs.
  void run_reference(AllValues& values, OperandValues outputs) const {
    for (size_t i = 0; i < outputs.size(); ++i) {
      if (!is_output(i)) continue;
      const bool is_updated = !values[i].input.empty();
      values[i].output = is_updated ? values[i].input : room_for(outputs[i], std::bit_cast<double>(unwritten_bits));
      values[i].bound.assign(outputs[i].count() + 1, std::nan(""));
    }
    call("reference", code_->calls().reference, values);
  }

  // Moves each real input by up to a rounding error, and keeps for each output the largest response so far.
  void measure(OperandValues inputs, OperandValues outputs, const AllValues& expected, RandomStream& rng,
               Sensitivities& sensitivities) const {
    constexpr double least_step = 0x1p-40;  // far above the reference's own rounding errors
    const ElementType& compute = problem_->compute_type();
    const double step = std::max(least_step, compute.is_integer ? 0 : compute.unit_roundoff());
    auto moved = packed_inputs(inputs);
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (inputs[i].type->is_integer) continue;
      for (double& part : moved[i].input)
        part *= 1 + step * static_cast<double>(static_cast<int64_t>(rng.next())) * 0x1p-63;
    }
    run_reference(moved, outputs);
    for (size_t i = 0; i < outputs.size(); ++i) {
      if (!is_output(i)) continue;
      sensitivities[i].resize(outputs[i].count());
      for (int64_t at = 0; at < outputs[i].count(); ++at) {
        const Scalar change =
            packed_at(moved[i].output, outputs[i], at) - packed_at(expected[i].output, outputs[i], at);
        if (is_finite(change)) sensitivities[i][at] = std::max(sensitivities[i][at], std::abs(change) / step);
      }
    }
  }

  Verdict compare(const Elements& output, const PackedValues& expected, const std::vector<double>& sensitivities,
                  bool has_nan_input) const {
    const DefaultBound default_bound(*output.type, problem_->compute_type(), terms_, problem_->data_kind());
    const double largest = output.type->is_integer ? HUGE_VAL : output.type->largest();
    Tally tally(output, output.type->is_integer);
    int64_t undefined = 0;
    output.for_each([&](int64_t row, int64_t column, Scalar got) {
      const int64_t at = packed_place(output, row, column);
      const Scalar right = packed_at(expected.output, output, at);
      if (std::bit_cast<uint64_t>(right.real()) == unwritten_bits)
        throw FamilyError(fmt::format("its `reference` did not write {}", output.name_of(row, column)));
      double bound = expected.bound[at];
      const double magnitude = output.type->is_complex() ? std::abs(right) : std::abs(right.real());
      if (std::isnan(bound)) bound = default_bound(magnitude, sensitivities.empty() ? 0 : sensitivities[at]);
      if (tally.accept(got, right, bound)) return;
      // Whether Inf and NaN turn into each other depends on the formula, and so does the result of Inf - Inf.
      const bool may_overflow = !(magnitude + bound < largest);
      const bool is_undefined = std::isnan(right.real() + right.imag()) && !has_nan_input;
      if (std::isnan(right.real() + right.imag()) && has_nan_input && is_finite(got)) return tally.excuse(lost_nan);
      undefined += is_undefined ? 1 : 0;
      if (!is_undefined && !(may_overflow && !is_finite(got))) tally.compare(row, column, got, right, bound);
    });
    Verdict verdict = tally.verdict();
    verdict.is_judged = undefined == 0 || undefined < output.count();
    return verdict;
  }

  // Most outputs are close enough for the bound without any sensitivity, and the reference is then called once. A few
  // random moves may happen to cancel, so an output is wrong only if it still fails after many.
  Verdict compare_with_reference(OperandValues inputs, OperandValues outputs) const {
    constexpr int most_moves = 32;
    auto expected = packed_inputs(inputs);
    const bool has_nan_input = std::ranges::any_of(expected, [](const PackedValues& values) {
      return std::ranges::any_of(values.input, [](double part) { return std::isnan(part); });
    });
    run_reference(expected, outputs);
    const bool has_default_bound = std::ranges::any_of(expected, [](const PackedValues& values) {
      return values.bound.size() > 1 &&
             std::any_of(values.bound.begin(), values.bound.end() - 1, [](double bound) { return std::isnan(bound); });
    });
    Sensitivities sensitivities(outputs.size());
    RandomStream rng{random_};
    for (int moves = 0;;) {
      Verdict verdict{.is_judged = false};
      for (size_t i = 0; i < outputs.size(); ++i) {
        if (!is_output(i)) continue;
        Verdict one = compare(outputs[i], expected[i], sensitivities[i], has_nan_input);
        verdict.is_judged |= one.is_judged;
        verdict.merge(std::move(one));
      }
      if (verdict.holds() || moves == most_moves || !has_default_bound) return verdict;
      for (const int goal = std::max(4, 2 * moves); moves < goal; ++moves)
        measure(inputs, outputs, expected, rng, sensitivities);
    }
  }

  FamilyCode* code_;
  const Problem* problem_;
  double terms_;
  CallBuilder builder_;
  uint64_t random_ = 0;
};

}  // namespace

const ksweep_family_function& FamilyCode::calls() {
  std::call_once(loading_, [this] { calls_ = load_family_function(path_, function_); });
  return calls_;
}

std::unique_ptr<Meaning> make_family_meaning(FamilyCode& code, const Problem& problem, double terms) {
  return std::make_unique<FamilyMeaning>(code, problem, terms);
}

}  // namespace ksweep
