// A plugin that is its own family, apart from softmax, with the fault or the legal variant that `mode` names.
#include <algorithm>
#include <cmath>
#include <ksweep/family.hpp>
#include <numeric>

namespace {

using ksweep::family::Problem;
using ksweep::plugin::Call;

template <class Element = float>
Element& at(const ksweep_operand& operand, std::initializer_list<int64_t> indices) {
  const int64_t place = std::inner_product(indices.begin(), indices.end(), operand.strides, operand.origin);
  return static_cast<Element*>(operand.data)[place];
}

class Operators : public ksweep::plugin::Backend {
 public:
  explicit Operators(const ksweep::plugin::Settings& settings) : mode_(settings.get("mode").value_or("")) {}

  ksweep::plugin::Description describe() override {
    return {"the host", "loops", "", {{"softmax"}, {"row_sums"}, {"swap_axes"}, {"argsort"}}};
  }

  void run(const Call& call) override {
    if (mode_ == "noop") return;
    using Loops = void (Operators::*)(const ksweep_operand&, const ksweep_operand&, const Call&) const;
    constexpr std::array<Loops, 4> all{&Operators::softmax, &Operators::row_sums, &Operators::swap_axes,
                                       &Operators::argsort};
    (this->*all.at(call.function_index()))(call.operand("x"), call.operand("y"), call);
  }

 private:
  // In single precision throughout, and term by term, which is the least accurate honest way.
  void softmax(const ksweep_operand& x, const ksweep_operand& y, const Call& /*call*/) const {
    const int64_t columns = x.extents[1];
    const int64_t summed = mode_ == "tail" && columns > 8 && columns % 8 == 1 ? columns - 1 : columns;
    for (int64_t i = 0; i < x.extents[0]; ++i) {
      float largest = mode_ == "nomax" ? 0 : -INFINITY;
      for (int64_t j = 0; j < columns && mode_ != "nomax"; ++j) largest = std::fmax(largest, at(x, {i, j}));
      float sum = 0;
      for (int64_t j = 0; j < summed; ++j) sum += std::exp(at(x, {i, j}) - largest);
      for (int64_t j = 0; j < columns; ++j)
        at(y, {i, j}) = std::exp(at(x, {i, j}) - largest) / sum * (mode_ == "off" ? 1.0005F : 1);
    }
    if (mode_ == "clamps" && std::isnan(at(y, {0, 0}))) at(y, {0, 0}) = 0;
    if (mode_ == "overrun") at(y, {x.extents[0] - 1, columns}) = 0;
  }

  // y = alpha * (the sums of x's rows) + y
  void row_sums(const ksweep_operand& x, const ksweep_operand& y, const Call& call) const {
    const int64_t columns = x.extents[1];
    for (int64_t i = 0; i < x.extents[0]; ++i) {
      std::vector<float> terms;
      for (int64_t j = 0; j < columns; ++j) terms.push_back(at(x, {i, j}));
      if (mode_ == "packed" && columns > 0) std::copy_n(&at(x, {0, 0}) + i * columns, columns, terms.begin());
      if (mode_ == "backwards") std::ranges::reverse(terms);
      float sum = 0;
      for (const float term : terms)
        sum += mode_ == "tf32" ? std::bit_cast<float>(std::bit_cast<uint32_t>(term) & ~0x1fffU) : term;
      at(y, {i}) += static_cast<float>(call.real("alpha")) * sum;
    }
  }

  void swap_axes(const ksweep_operand& x, const ksweep_operand& y, const Call& /*call*/) const {
    for (int64_t i = 0; i < x.extents[0]; ++i) {
      for (int64_t j = 0; j < x.extents[1]; ++j) {
        for (int64_t k = 0; k < x.extents[2]; ++k) {
          const float value = at(x, {i, j, k});
          at(y, {k, j, i}) = mode_ == "ulp" && i == 1 && k == 2 ? std::nextafter(value, 0.0F) : value;
        }
      }
    }
  }

  void argsort(const ksweep_operand& x, const ksweep_operand& y, const Call& /*call*/) const {
    const std::span order(static_cast<int32_t*>(y.data), y.extents[0]);
    std::iota(order.begin(), order.end(), 0);
    if (mode_ == "backwards") std::ranges::reverse(order);
    std::ranges::stable_sort(order.first(order.size() - (mode_ == "tail" && order.size() > 4 ? 1 : 0)), {},
                             [&](int32_t index) { return at(x, {index}); });
  }

  std::string mode_;
};

void sum_rows(const Problem& problem) {
  const int64_t columns = problem.integer("N");
  for (int64_t i = 0; i < problem.integer("M"); ++i) {
    const auto row = problem.input("x").subspan(i * columns, columns);
    problem.output("y")[i] += problem.real("alpha") * std::accumulate(row.begin(), row.end(), 0.0);
  }
}

void move_exactly(const Problem& problem) {
  const int64_t a = problem.integer("a");
  const int64_t b = problem.integer("b");
  const int64_t c = problem.integer("c");
  const auto x = problem.input("x");
  const auto y = problem.output("y");
  for (int64_t place = 0; place < a * b * c; ++place) y[(place % c * b + place / c % b) * a + place / c / b] = x[place];
  std::ranges::fill(problem.bound("y"), 0);
}

// Equal elements may come in any order.
void check_order(const Problem& problem) {
  const auto x = problem.input("x");
  const auto order = problem.output("y");
  std::vector<double> indices(x.size());
  std::iota(indices.begin(), indices.end(), 0);
  if (!std::ranges::is_permutation(order, indices)) throw ksweep::family::Wrong("y is no permutation");
  if (!std::ranges::is_sorted(order, {}, [&](double index) { return x[static_cast<size_t>(index)]; }))
    throw ksweep::family::Wrong("y does not sort x");
}

}  // namespace

const ksweep_family* ksweep_family_entry() {
  static const ksweep::family::Family family(
      "operators",
      {{.name = "row_sums",
        .options = {{"order", KSWEEP_ROLE_FLAG, "row", "how x is stored", "row,column"},
                    {"M", KSWEEP_ROLE_SIZE, "4", "rows", "", "0:9"},
                    {"N", KSWEEP_ROLE_SIZE, "5", "columns", "", "0:33,500,5000"},
                    {"alpha", KSWEEP_ROLE_REAL_SCALAR, "1", "scales the sums"},
                    {"ldx", KSWEEP_ROLE_LEADING_DIMENSION, "order == row ? N : M", "leading dimension of x"},
                    {"incy", KSWEEP_ROLE_INCREMENT, "1", "step in y"}},
        .operands = {{"x", KSWEEP_TYPE_F32, KSWEEP_READ, "M, N", "order == row ? ldx : 1, order == row ? 1 : ldx"},
                     {"y", KSWEEP_TYPE_F32, KSWEEP_READ_WRITE, "M", "incy"}},
        .reference = sum_rows},
       {.name = "swap_axes",
        .options = {{"a", KSWEEP_ROLE_SIZE, "2", "", "", "0:5"},
                    {"b", KSWEEP_ROLE_SIZE, "3", "", "", "0:5"},
                    {"c", KSWEEP_ROLE_SIZE, "4", "", "", "0:5"},
                    {"step", KSWEEP_ROLE_INCREMENT, "1", ""}},
        .operands = {{"x", KSWEEP_TYPE_F32, KSWEEP_READ, "a, b, c", "step, a * step, max(1, a * b) * step"},
                     {"y", KSWEEP_TYPE_F32, KSWEEP_WRITE, "c, b, a", "2 * a * b, 2 * a, 2"}},
        .reference = move_exactly,
        .legal_if = "a * b * c <= 1000"},
       {.name = "argsort",
        .options = {{"N", KSWEEP_ROLE_SIZE, "8", "elements", "", "0:20"}},
        .operands = {{"x", KSWEEP_TYPE_F32, KSWEEP_READ, "N"}, {"y", KSWEEP_TYPE_I32, KSWEEP_WRITE, "N"}},
        .check = check_order,
        .data = "real,exact,extreme-ties"}});
  return family.abi();
}

const ksweep_plugin* ksweep_plugin_entry() {
  static const ksweep::plugin::Plugin<Operators> plugin("operators", "loops", {{"mode", "a fault or a variant"}});
  return plugin.abi();
}
