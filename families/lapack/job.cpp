#include "families/lapack/job.hpp"

#include <stdexcept>

#include "base/text.hpp"

namespace ksweep::lapack {
namespace {

constexpr int64_t packed_members = -1;

class SolverMeaning : public Meaning {
 public:
  struct Parts {
    MatrixKind kind;
    const ElementType* type;
    std::optional<Threshold> threshold;  // none if the outputs are exact
    Job::Fill fill;
    Job::Check check;
  };

  explicit SolverMeaning(Parts parts) : parts_(std::move(parts)) {}

  // Beside a member that fails or needs scaling stand ordinary ones, so that its info or scale cannot serve for all.
  void fill(OperandValues inputs, DataSource& source) override {
    facts_.clear();
    const int64_t members = inputs[0].members;
    using enum MatrixKind;
    const bool mixes = MatrixKinds{singular, indefinite, huge, tiny}.has(parts_.kind);
    const int64_t sure_member = source.rng().between(0, members - 1);
    for (int64_t member = 0; member < members; ++member) {
      const bool is_ordinary = mixes && member != sure_member && source.rng().one_in(2);
      Inputs made({is_ordinary ? well_conditioned : parts_.kind, *parts_.type, source.rng()}, inputs, member);
      parts_.fill(made);
      facts_.push_back(std::move(made.facts));
    }
  }

  Verdict check(OperandValues inputs, OperandValues outputs, const Allowances& allowances) const override {
    const Judge::Terms terms{parts_.type, parts_.threshold.value_or(linear_threshold), allowances};
    Verdict verdict;
    double error = 0;
    for (int64_t member = 0; member < std::ssize(facts_) && verdict.holds(); ++member) {
      Judge judge(inputs, outputs, member, facts_[member], terms);
      try {
        parts_.check(judge);
        error = std::max(error, judge.largest_error());
        if (verdict.trait.empty()) verdict.trait = judge.trait();
      } catch (const Judge::Wrong& wrong) {
        const auto place = facts_.size() > 1 ? fmt::format("in member {} of the batch, ", member) : "";
        verdict.wrong = place + wrong.description;
        verdict.got = wrong.got;
        error = wrong.error;
      }
    }
    if (parts_.threshold) verdict.error = error;
    return verdict;
  }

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
    return bytes + facts_per_line * volume(first.rows + first.columns, operands[0].batch.count, 1);
  }

 private:
  Parts parts_;
  std::vector<Facts> facts_;  // by member
};

// As rocSOLVER names them.
std::string stride_option(std::string_view operand) {
  if (operand == "ipiv" || operand == "tau" || operand == "taup") return "strideP";
  return operand == "tauq" ? "strideQ" : fmt::format("stride{}", operand);
}

}  // namespace

void Inputs::put(std::string_view name, const Matrix& values) const {
  const auto found = std::ranges::find_if(operands_, [&](const Elements& operand) { return operand.name == name; });
  if (found == operands_.end()) throw std::logic_error(fmt::format("there is no operand {}", name));
  values.store(found->member(member_));
}

Batch Job::batch_of(std::string_view name, const Layout& layout) const {
  const int64_t count = (*this)["batch"];
  if (count <= 1) return {};
  const bool is_matrix = name == "A" || name == "B" || name == "C";
  const bool by_pointers = is_matrix ? !is("batching", "strided") : name == "tau" && is("batching", "all-pointers");
  const auto option = stride_option(name);
  const bool has_option = problem_->has(option);
  int64_t stride = has_option ? (*this)[option] : packed_members;
  if (stride == packed_members) {
    constexpr int64_t pointer_gap = 8;  // so that members which are taken to be adjacent are not
    const int64_t whole =
        layout.shape.is_vector ? layout.span() : saturating_product(layout.leading, layout.shape.columns);
    stride = whole + (has_option ? std::min((*this)["gap"], unbounded) : 0) + (by_pointers ? pointer_gap : 0);
  }
  if (stride < layout.span())
    require(false, fmt::format("{} must keep the members of {} from overlapping", option, name));
  return {count, stride, by_pointers};
}

void Job::add(const char* name, const ElementType& type, const Layout& layout, Access access) {
  problem_->add({.name = name, .type = &type, .layout = layout, .access = access, .batch = batch_of(name, layout)});
}

void Job::shaped(const char* name, const Shape& shape, Access access) {
  const auto leading = "ld" + lower_case(name);
  Layout layout{.shape = shape};
  layout.leading = layout.least_leading();
  if (problem_->has(leading)) {
    const Value& given = problem_->argument(leading);
    if (!has_value(given)) problem_->settle(leading, layout.leading);
    if ((*this)[leading] < layout.leading)
      require(false, fmt::format("{} must be at least {} (the rows of {}, and 1)", leading, layout.leading, name));
    layout.leading = std::max(layout.leading, (*this)[leading]);
  }
  if (name == std::string_view("A")) layout.offset = (*this)["offA"];
  add(name, problem_->type(), layout, access);
}

void Job::matrix(const char* name, int64_t rows, int64_t columns, Access access) {
  shaped(name, {.rows = rows, .columns = columns}, access);
}

void Job::triangle(const char* name, int64_t order, Symmetry symmetry, Access access) {
  shaped(name,
         {.rows = order,
          .columns = order,
          .below = is_upper() ? 0 : unbounded,
          .above = is_upper() ? unbounded : 0,
          .symmetry = symmetry,
          .unit_diagonal = problem_->has("diag") && is("diag", "unit")},
         access);
}

void Job::add_vector(const char* name, const ElementType& type, int64_t length, Access access, int64_t step) {
  const Shape shape{.rows = std::max<int64_t>(0, length), .columns = 1, .is_vector = true};
  add(name, type, {.shape = shape, .step = step}, access);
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

void Job::set_meaning(double operations, Threshold threshold, Fill fill, Check check) {
  const SolverMeaning::Parts parts{kind_, &problem_->type(), threshold, std::move(fill), std::move(check)};
  problem_->set_meaning(std::make_unique<SolverMeaning>(parts),
                        operations * volume(is_complex() ? 4 : 1, (*this)["batch"], 1));
}

void Job::mean_exactly(Fill fill, Check check) {
  const SolverMeaning::Parts parts{kind_, &problem_->type(), std::nullopt, std::move(fill), std::move(check)};
  problem_->set_meaning(std::make_unique<SolverMeaning>(parts), 0);
}

}  // namespace ksweep::lapack
