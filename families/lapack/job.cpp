#include "families/lapack/job.hpp"

#include <limits>
#include <stdexcept>

#include "base/text.hpp"
#include "families/common/batch.hpp"
#include "families/common/nonfinite.hpp"
#include "families/common/operands.hpp"
#include "families/lapack/given_inputs.hpp"

namespace ksweep::lapack {
namespace {

// What the members of a batch have in common.
struct SolverParts : Job::Steps {
  MatrixKind kind;
  MatrixKinds swept_kinds;
  const ElementType* type;
};

class SolverMember : public Meaning {
 public:
  SolverMember(const SolverParts& parts, MatrixKind kind) : parts_(&parts), kind_(kind) {}

  void fill(OperandValues inputs, DataSource& source) override {
    Inputs made({kind_, *parts_->type, source.rng()}, inputs);
    parts_->fill(made);
    facts_ = std::move(made.facts);
    originals_ = std::move(made.originals);
  }

  void adopt(OperandValues inputs) override { given_ = std::make_unique<GivenInputs>(inputs, facts_); }

  Verdict check(OperandValues inputs, OperandValues outputs, const Allowances& allowances) const override {
    if (!given_) return check_with(facts_, inputs, outputs, allowances);
    if (!originals_.empty()) return {.is_judged = false};  // what the user's factors came from is not known
    return given_->judge(outputs, [&](const Facts& facts) { return check_with(facts, inputs, outputs, allowances); });
  }

 private:
  // Rounding to double precision adds about 1 to a test ratio, whose limit is at least 20. So it decides only cases
  // that pass with room to spare, and any other is checked again in long double.
  Verdict check_with(const Facts& facts, OperandValues inputs, OperandValues outputs,
                     const Allowances& allowances) const {
    constexpr double clear_pass = 0.5;
    if (CheckLog::current == nullptr) {
      QuickArithmetic quick;  // NOLINT(misc-const-correctness): it notes its own use
      Verdict verdict = check_once(facts, inputs, outputs, allowances);
      if (!quick.was_used() || (verdict.holds() && verdict.error.value_or(0) < clear_pass)) return verdict;
    }
    return check_once(facts, inputs, outputs, allowances);
  }

  Verdict check_once(const Facts& facts, OperandValues inputs, OperandValues outputs,
                     const Allowances& allowances) const {
    Judge judge(inputs, outputs, facts,
                {parts_->type, parts_->threshold.value_or(linear_threshold), allowances, &originals_});
    Verdict verdict;
    try {
      parts_->check(judge);
      verdict = {.error = judge.largest_error(), .trait = judge.trait(), .is_judged = judge.is_judged()};
    } catch (const Judge::Wrong& wrong) {
      verdict = {.wrong = wrong.description, .error = wrong.error, .got = wrong.got};
    }
    if (!parts_->threshold) verdict.error.reset();
    return verdict;
  }

  const SolverParts* parts_;
  MatrixKind kind_;
  Facts facts_;
  Judge::Originals originals_;
  std::unique_ptr<GivenInputs> given_;
};

// A matrix of a finite kind in which some of the data is then made Inf or NaN. Nothing is expected of the outputs.
class NonfiniteMember : public Meaning {
 public:
  explicit NonfiniteMember(const SolverParts& parts) : parts_(&parts) {}

  void fill(OperandValues inputs, DataSource& source) override {
    using enum MatrixKind;
    RandomStream& rng = source.rng();
    const MatrixKind base = rng.pick(std::vector{well_conditioned, well_conditioned, ties, diagonal, zero});
    SolverMember(*parts_, parts_->swept_kinds.has(base) ? base : well_conditioned).fill(inputs, source);

    // Pivots and other indices stay as they are.
    std::vector<Elements> data;
    std::ranges::copy_if(inputs, std::back_inserter(data), [](const Elements& input) {
      return input.data != nullptr && input.count() > 0 && !input.type->is_integer && !input.shape.is_scalar;
    });
    if (data.empty()) return;
    if (rng.one_in(2)) data.resize(1);  // the matrix itself
    const double value =
        parts_->kind == nan ? std::numeric_limits<double>::quiet_NaN() : std::numeric_limits<double>::infinity();
    const int64_t count = rng.one_in(2) ? 1 : rng.one_in(3) ? 2 * data[0].count() : rng.between(2, 4);
    plant_value(data, value, count, rng);
  }

  Verdict check(OperandValues /*inputs*/, OperandValues /*outputs*/, const Allowances& /*allowances*/) const override {
    return {.is_judged = false};
  }

 private:
  const SolverParts* parts_;
};

// A single call is a batch of one.
class SolverBatch : public BatchMeaning {
 public:
  SolverBatch(SolverParts parts, int64_t count) : BatchMeaning(count), parts_(std::move(parts)) {}

  // One member is worked on at a time, but the facts of all are kept.
  double memory_needed(std::span<const OperandSpec> operands, DataKind /*kind*/) const override {
    constexpr double copies = 8;
    constexpr double facts_per_line = 512;
    double bytes = 0;
    for (const auto& operand : operands) {
      const Shape& shape = operand.layout.shape;
      bytes += copies * sizeof(Scalar) * volume(shape.rows, shape.columns, 1);
    }
    const Shape& first = operands[0].layout.shape;
    return bytes + facts_per_line * volume(first.rows + first.columns, count(), 1);
  }

  bool has_unique_outputs() const override { return false; }

  void clear_undefined(OperandValues outputs) const override {
    for (int64_t i = 0; parts_.clear_undefined && i < count(); ++i) {
      std::vector<Elements> members;
      for (const Elements& output : outputs) members.push_back(output.member(i));
      parts_.clear_undefined(members);
    }
  }

 private:
  // Some members of a batch that fails or needs scaling are ordinary, so that one info or scale cannot serve for all.
  std::unique_ptr<Meaning> make_member(int64_t index, RandomStream& rng) override {
    using enum MatrixKind;
    if (is_nonfinite(parts_.kind)) return std::make_unique<NonfiniteMember>(parts_);
    if (index == 0) never_ordinary_ = rng.between(0, count() - 1);
    const bool mixes = MatrixKinds{singular, indefinite, huge, tiny}.has(parts_.kind);
    const bool is_ordinary = mixes && index != never_ordinary_ && rng.one_in(2);
    return std::make_unique<SolverMember>(parts_, is_ordinary ? well_conditioned : parts_.kind);
  }

  SolverParts parts_;
  int64_t never_ordinary_ = 0;
};

void place_solver_members(Problem& problem, OperandSpec& operand) {
  const std::string_view name = operand.name;
  const bool is_matrix = name == "A" || name == "B" || name == "C";
  const bool by_pointers =
      is_matrix ? !problem.is("batching", "strided") : name == "tau" && problem.is("batching", "all-pointers");
  place_members(problem, operand, {.stride_option = stride_option_name(name), .by_pointers = by_pointers});
}

}  // namespace

std::string stride_option_name(std::string_view operand) {
  if (operand == "ipiv" || operand == "tau" || operand == "taup") return "strideP";
  return operand == "tauq" ? "strideQ" : fmt::format("stride{}", operand);
}

void Inputs::put(std::string_view name, const Matrix& values) const {
  const Elements& operand = operand_named(operands_, name);
  if (operand.data == nullptr || operand.count() == 0) return;
  const Shape& shape = operand.shape;
  const bool fits = shape.columns == 1 ? values.rows() * values.columns() >= shape.rows
                                       : values.rows() >= shape.rows && values.columns() >= shape.columns;
  if (!fits)
    throw std::logic_error(fmt::format("{} x {} values are too few for {}", values.rows(), values.columns(), name));
  values.store(operand);
  given_ |= uint64_t{1} << (&operand - operands_.data());
}

Matrix Inputs::get(std::string_view name) const {
  const Elements& operand = operand_named(operands_, name);
  return operand.data != nullptr || operand.count() == 0 ? Matrix::of(operand) : Matrix();
}

Matrix Inputs::view(std::string_view name) const {
  const Elements& operand = operand_named(operands_, name);
  return operand.data != nullptr ? Matrix::viewing(operand) : get(name);
}

bool Inputs::lacks_values(size_t operand) const {
  return operands_[operand].data != nullptr && operands_[operand].count() > 0 && (given_ >> operand & 1U) == 0;
}

void Inputs::keep_originals() {
  for (const Elements& operand : operands_) originals.emplace(operand.name, get(operand.name));
}

void Job::shaped(const char* name, const Shape& shape, Access access) {
  const auto leading = "ld" + lower_case(name);
  const Placement placement{name, leading, name == std::string_view("A") ? "offA" : ""};
  problem_->add({name, &problem_->type(), matrix_layout(*problem_, placement, shape), access});
}

void Job::matrix(const char* name, int64_t rows, int64_t columns, Access access) {
  shaped(name, {.rows = rows, .columns = columns}, access);
}

void Job::triangle(const char* name, int64_t order, Symmetry symmetry, Access access) {
  shaped(name, stored_triangle(*problem_, {.rows = order, .columns = order}, symmetry), access);
}

void Job::add_vector(const char* name, const ElementType& type, int64_t length, Access access, int64_t step) {
  const Shape shape{.rows = std::max<int64_t>(0, length), .columns = 1, .is_vector = true};
  problem_->add({name, &type, {.shape = shape, .step = step}, access});
}

void Job::vector(const char* name, int64_t length, Access access, int64_t step) {
  add_vector(name, problem_->type(), length, access, step);
}

void Job::reals(const char* name, int64_t length, Access access) {
  add_vector(name, problem_->type().real(), length, access, 1);
}

void Job::integers(const char* name, int64_t length, Access access) {
  add_vector(name, element_type(KSWEEP_TYPE_I32), length, access, 1);
}

void Job::threshold(const char* name) { add_numbers(*problem_, name, problem_->type().real(), Access::read); }

void Job::set_meaning(double operations, Threshold threshold, Fill fill, Check check) {
  finish(operations, {threshold, std::move(fill), std::move(check)});
}

void Job::set_exact_meaning(Fill fill, Check check) { finish(0, {std::nullopt, std::move(fill), std::move(check)}); }

void Job::finish(double operations, Steps steps) {
  if (is_nonfinite(kind_)) problem_->leave_result_undefined();
  const int64_t count = (*this)["batch"];
  for (OperandId id = 0; count > 1 && id < problem_->operands().size(); ++id)
    place_solver_members(*problem_, problem_->operand(id));
  SolverParts parts{std::move(steps), kind_, swept_kinds_, &problem_->type()};
  problem_->set_meaning(std::make_unique<SolverBatch>(std::move(parts), count),
                        operations * volume(is_complex() ? 4 : 1, count, 1));
}

}  // namespace ksweep::lapack
