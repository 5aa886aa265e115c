// A contraction is a batch of matrix products, once the modes are grouped by which tensors have them.
#include "families/tensor/contraction.hpp"

#include "families/common/product/cancellation.hpp"
#include "families/common/product/checks.hpp"
#include "families/common/product/inputs.hpp"
#include "families/tensor/declaration.hpp"
#include "families/tensor/values.hpp"

namespace ksweep::tensor {
namespace {

using Tensors = std::vector<Elements>;

// Copies of tensors in other types.
class Copies {
 public:
  Elements like(Elements tensor, const ElementType& type) {
    tensor.type = &type;
    tensor.data = memory_.emplace_back(tensor.count() * type.bytes()).data();
    return tensor;
  }

 private:
  std::vector<std::vector<std::byte>> memory_;
};

void copy_through(Unary op, const Elements& from, const Elements& to) {
  in_parallel(from.count(), from.count(), [&](int64_t begin, int64_t end) {
    Chunk parts;  // NOLINT(cppcoreguidelines-pro-type-member-init): written before use
    const bool needs_wider = !is_exact(op) && from.type->part_bytes == sizeof(double);
    for (int64_t at = begin; at < end; at += chunk_elements) {
      const int64_t count = std::min(chunk_elements, end - at);
      from.read(at, count, parts.data());
      for (int64_t i = 0; i < count * from.type->parts; ++i) {
        const Unary on_part = op == Unary::conj && i % from.type->parts == 1 ? Unary::neg : op;
        parts[i] = needs_wider ? static_cast<double>(apply<long double>(op, parts[i])) : apply(on_part, parts[i]);
      }
      to.write(at, count, parts.data());
    }
  });
}

// The operands are A (M x K), B (N x K), perhaps C, and D (M x N), each with the members of the batch side by side.
class Contraction : public Meaning {
 public:
  // `ops` has one for each input that is read.
  Contraction(const Types& types, Equation equation, std::vector<Unary> ops, int64_t members)
      : types_(types), equation_(std::move(equation)), ops_(std::move(ops)), members_(members) {}

  void fill(OperandValues inputs, DataSource& source) override {
    const Tensors read(inputs.begin(), inputs.begin() + std::ssize(ops_));
    overlaps_ = std::ranges::any_of(read, [](const Elements& tensor) { return tensor.tensor->overlaps(); });
    values_repeat_ = overlaps_;
    kind_ = source.kind();
    grain_ = kind_ == DataKind::exact && all_ops(is_exact) ? fill_with_integers(read, source) : std::nullopt;
    if (!grain_) fill_with_reals(read, source);
    for (const auto& tensor : read) share_places(tensor);
    if (ops_.size() < equation_.output) fill_with_nan(inputs[ops_.size()]);
  }

  void adopt(OperandValues /*inputs*/) override {
    grain_.reset();
    values_repeat_ = true;
  }

  Verdict check(OperandValues inputs, OperandValues outputs, const Allowances& allowances) const override {
    Copies copies;
    Tensors factors(inputs.begin(), inputs.begin() + std::ssize(ops_));
    for (size_t i = 0; i < ops_.size(); ++i) {
      if (ops_[i] == Unary::identity) continue;
      factors[i] = copies.like(inputs[i], is_exact(ops_[i]) ? *types_.data : element_type(KSWEEP_TYPE_F64));
      copy_through(ops_[i], inputs[i], factors[i]);
    }
    const Tolerance limits = tolerance();
    Verdict verdict;
    for (int64_t index = 0; index < members_ && verdict.holds(); ++index) {
      const Tensors member = members_of(factors, index);
      const Elements output = member_of(outputs.back(), index);
      verdict.merge(grain_ ? check_exactly(equation_, *grain_, member, output)
                           : check_within_bounds(equation_, member, output, limits, allowances));
      if (verdict.map && members_ > 1) verdict.wrong += " in that member of the batch";
    }
    return verdict;
  }

  // The host's copies, and as much again as the tensors take, which is what most backends ask for as a workspace.
  double memory_needed(std::span<const OperandSpec> operands, DataKind /*kind*/) const override {
    const bool copies = !all_ops([](Unary op) { return op == Unary::identity; });
    double parts = 0;
    for (const auto& operand : operands) parts += static_cast<double>(operand.tensor->count()) * operand.type->parts;
    return parts *
           static_cast<double>(std::max(sizeof(float), types_.data->part_bytes) + (copies ? sizeof(double) : 0));
  }

 private:
  bool all_ops(bool (*holds)(Unary)) const { return std::ranges::all_of(ops_, holds); }

  Elements member_of(Elements tensor, int64_t index) const {
    tensor.shape.columns /= members_;
    tensor.first_in_tensor = index * tensor.count();
    tensor.data += tensor.first_in_tensor * tensor.type->bytes();
    return tensor;
  }
  Tensors members_of(Tensors tensors, int64_t index) const {
    for (auto& tensor : tensors) tensor = member_of(tensor, index);
    return tensors;
  }
  // One product with the sums of a member and the elements of all, for values that are alike wherever they stand.
  Tensors as_one_product(Tensors tensors) const {
    for (auto& tensor : tensors) tensor.shape = {tensor.shape.rows * members_, tensor.shape.columns / members_};
    return tensors;
  }

  std::optional<Grain> fill_with_integers(const Tensors& tensors, DataSource& source) const {
    const int digits = types_.narrower().digits;
    std::optional<Grain> grain;
    // Shared places would spoil a pattern of zeros, and could give two wide factors.
    if (overlaps_) grain = fill_exactly({&equation_, 1}, as_one_product(tensors), digits, false, source);
    for (int64_t index = 0; index < members_ && !overlaps_; ++index) {
      const Tensors member = members_of(tensors, index);
      grain = fill_exactly({&equation_, 1}, member, digits, true, source);
      if (!grain) return grain;
      if (is_linear(ops_[0]) && is_linear(ops_[1]))
        add_cancelling_terms(equation_.terms[0], member, *types_.compute, source.rng());
    }
    if (!grain || !grain->suits(types_.narrower())) return std::nullopt;
    for (size_t i = 0; i < ops_.size(); ++i) add_fractions(ops_[i], tensors[i], source.rng());
    return grain;
  }

  // They are made in the narrower type, so a backend that converts them to the compute type changes none.
  void fill_with_reals(const Tensors& tensors, DataSource& source) const {
    const ElementType& type = types_.narrower();
    Copies copies;
    Tensors made = as_one_product(tensors);
    for (auto& tensor : made) tensor = &type == types_.data ? tensor : copies.like(tensor, type);
    if (all_ops(is_linear)) fill_inexactly({&equation_, 1}, made, source);
    for (size_t i = 0; i < made.size(); ++i) {
      if (!all_ops(is_linear)) source.fill_reals(made[i], 0);
      move_into_domain(ops_[i], made[i]);
      if (&type != types_.data) copy_through(Unary::identity, made[i], tensors[i]);
    }
  }

  Tolerance tolerance() const {
    const double factor_error = types_.error_of(ops_[0]) + types_.error_of(ops_[1]);
    return {.sums = &types_.sums(),
            .errors_correlate = kind_ == DataKind::ties || values_repeat_ || !all_ops(is_exact),
            .has_random_inputs = !values_repeat_,
            .scaled_in = types_.compute != &types_.sums() ? types_.compute : nullptr,
            .term_error = std::max(factor_error, types_.error_of(ops_.back()))};
  }

  Types types_;
  Equation equation_;
  std::vector<Unary> ops_;
  int64_t members_;
  std::optional<Grain> grain_;  // set if the data is exact
  DataKind kind_ = DataKind::exact;
  bool overlaps_ = false;
  bool values_repeat_ = false;  // or may, if they are the user's
};

}  // namespace

void describe_contraction(Problem& problem) {
  Declaration call(problem, Operation::contraction);
  if (!problem.broken_rule().empty()) return;
  const bool has_c = problem.is("form", "bilinear");
  if (!has_c) {
    problem.settle("beta", Scalar(0));
    problem.settle("opC", Word("identity"));
    problem.settle("stridesC", IntegerList(std::vector<int64_t>()));
  }

  const auto in_a = call.labels_of('A');
  const auto in_b = call.labels_of('B');
  const auto in_d = call.labels_of('D');
  std::string m;
  std::string n;
  std::string batch;
  for (const char label : in_d) (!has_label(in_b, label) ? m : !has_label(in_a, label) ? n : batch) += label;
  auto k = in_a;
  std::erase_if(k, [&](char label) { return has_label(in_d, label); });

  const Factor a{call.add('A', m, k + batch)};
  const Factor b{call.add('B', n, k + batch), true};
  const Factor c{has_c ? call.add('C', m, n + batch) : 0};
  Equation equation{call.add('D', m, n + batch), {{call.scalar("alpha"), a, b}}};
  std::vector<Unary> ops{call.unary("opA"), call.unary("opB"), call.unary("opC")};
  if (const Scalar beta = call.scalar("beta"); beta != 0.0) {
    equation.terms.push_back({beta, c});
  } else {
    ops.pop_back();
  }

  const Geometry& geometry = call.geometry();
  double operations = call.types().data->is_complex() ? 8 : 2;
  for (const auto& [size, count, labels] :
       {std::tuple{"M", "modesM", &m}, {"N", "modesN", &n}, {"K", "modesK", &k}, {"batch", "batchModes", &batch}}) {
    problem.settle(size, geometry.size_of(*labels));
    problem.settle(count, static_cast<int64_t>(labels->size()));
    operations *= static_cast<double>(geometry.size_of(*labels));
  }
  problem.set_meaning(
      std::make_unique<Contraction>(call.types(), std::move(equation), std::move(ops), geometry.size_of(batch)),
      operations);
}

}  // namespace ksweep::tensor
