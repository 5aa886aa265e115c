#include "cpu_blas/tensor/loops.hpp"

#include <algorithm>
#include <cmath>

#include "ksweep/element_type.hpp"

namespace ksweep::plugin {
namespace {

using Places = std::array<int64_t, 4>;
using RealFunction = double (*)(double);

// Elements pass through doubles this many at a time, so that types and operators are chosen outside the loops.
constexpr int64_t run_length = 256;
using Run = std::array<double, 2 * run_length>;

RealFunction function_named(std::string_view op) {
  static const std::map<std::string_view, RealFunction> functions{
      {"identity", nullptr},
      {"conj", nullptr},
      {"neg", [](double x) { return -x; }},
      {"relu", [](double x) { return std::max(x, 0.0); }},
      {"rcp", [](double x) { return 1 / x; }},
      {"sigmoid", [](double x) { return 1 / (1 + std::exp(-x)); }},
      {"abs", ::fabs},
      {"ceil", ::ceil},
      {"floor", ::floor},
      {"sqrt", ::sqrt},
      {"exp", ::exp},
      {"log", ::log},
      {"sin", ::sin},
      {"cos", ::cos},
      {"tan", ::tan},
      {"sinh", ::sinh},
      {"cosh", ::cosh},
      {"tanh", ::tanh},
      {"asin", ::asin},
      {"acos", ::acos},
      {"atan", ::atan},
      {"asinh", ::asinh},
      {"acosh", ::acosh},
      {"atanh", ::atanh}};
  return functions.at(op);
}

class Joiner {
 public:
  explicit Joiner(std::string_view op) : adds_(op == "add"), multiplies_(op == "mul"), is_min_(op == "min") {}
  double operator()(double x, double y) const {
    return adds_ ? x + y : multiplies_ ? x * y : is_min_ ? std::min(x, y) : std::max(x, y);
  }

 private:
  bool adds_;
  bool multiplies_;
  bool is_min_;
};

// A tensor's elements as doubles, with an operator applied on the way in or out.
class Stream {
 public:
  Stream(TensorView view, std::string_view op)
      : view_(view), parts_(element_type(view.type).parts), function_(function_named(op)), conjugates_(op == "conj") {}
  explicit Stream(const TensorTerm& term) : Stream(view_of(*term.operand), term.op) {}

  void read(int64_t place, int64_t stride, int64_t count, Run& run) const {
    for_each_part(place, stride, count, [&](const auto& part, int64_t i) { run[i] = static_cast<double>(part); });
    apply(count, run);
  }
  void write(int64_t place, int64_t stride, int64_t count, Run& run) const {
    apply(count, run);
    for_each_part(place, stride, count, [&]<class Part>(Part& part, int64_t i) { part = static_cast<Part>(run[i]); });
  }

 private:
  void apply(int64_t count, Run& run) const {
    for (int64_t i = 0; function_ != nullptr && i < count * parts_; ++i) run[i] = function_(run[i]);
    for (int64_t i = 0; conjugates_ && parts_ == 2 && i < count; ++i) run[2 * i + 1] = -run[2 * i + 1];
  }

  template <class Visit>
  void for_each_part(int64_t place, int64_t stride, int64_t count, Visit visit) const {
    with_part_type(view_.type, [&]<class Part>(Part) {
      auto* parts = static_cast<Part*>(view_.first);
      for (int64_t part = 0; part < parts_; ++part) {
        for (int64_t i = 0; i < count; ++i) visit(parts[(place + i * stride) * parts_ + part], i * parts_ + part);
      }
    });
  }

  TensorView view_;
  int64_t parts_;
  RealFunction function_;
  bool conjugates_;
};

// Calls visit(places, strides, count) on runs along the first mode.
template <class Visit>
void for_each_run(std::span<const Mode> modes, Visit visit, const Places& start = {}) {
  const Mode first = modes.empty() ? Mode{} : modes.front();
  const auto along_first = [&](Places places) {
    for (int64_t left = first.extent; left > 0; left -= run_length) {
      visit(places, first.strides, std::min(left, run_length));
      for (size_t tensor = 0; tensor < places.size(); ++tensor) places[tensor] += run_length * first.strides[tensor];
    }
  };
  for_each_place(modes.subspan(modes.empty() ? 0 : 1), along_first, start);
}

}  // namespace

TensorView view_of(const ksweep_operand& operand, int64_t start) {
  const auto bytes = static_cast<int64_t>(element_size(operand.type));
  return {operand.type, static_cast<std::byte*>(operand.data) + (operand.origin + start) * bytes};
}

void copy_tensor(TensorView from, std::string_view op, TensorView to, const Modes& modes) {
  const Stream source(from, op);
  const Stream target(to, "identity");
  Run run{};
  for_each_run(modes, [&](const Places& places, const Places& strides, int64_t count) {
    source.read(places[tensor_a], strides[tensor_a], count, run);
    target.write(places[tensor_d], strides[tensor_d], count, run);
  });
}

void combine_tensors(const TensorCall& call) {
  std::vector<std::tuple<Tensor, Stream, Joiner>> inputs;
  for (const Tensor tensor : {tensor_a, tensor_b, tensor_c}) {
    const TensorTerm& term = call.terms.at(tensor);
    if (term.operand != nullptr) inputs.emplace_back(tensor, Stream(term), Joiner(term.join));
  }
  const Stream output(call.terms[tensor_d]);
  Run results{};
  Run run{};
  for_each_run(in_order_of(tensor_d, call.m), [&](const Places& places, const Places& strides, int64_t count) {
    for (const auto& [tensor, input, join] : inputs) {
      const double scalar = call.terms.at(tensor).scalar.real();
      input.read(places.at(tensor), strides.at(tensor), count, run);
      for (int64_t i = 0; i < count; ++i)
        results[i] = tensor == tensor_a ? scalar * run[i] : join(results[i], scalar * run[i]);
    }
    output.write(places[tensor_d], strides[tensor_d], count, results);
  });
}

void fold_tensor(const TensorCall& call) {
  const TensorTerm& a = call.terms[tensor_a];
  const TensorTerm& c = call.terms[tensor_c];
  const Stream input(a);
  const auto old = c.operand != nullptr ? std::optional(Stream(c)) : std::nullopt;
  const Stream output(call.terms[tensor_d]);
  const Joiner join(a.join);
  const double neutral = neutral_element(a.join);
  const Modes folded = in_order_of(tensor_a, call.k);
  Run run{};
  for_each_place(in_order_of(tensor_a, call.m), [&](const Places& start) {
    double value = neutral;
    const auto fold_run = [&](const Places& places, const Places& strides, int64_t count) {
      input.read(places[tensor_a], strides[tensor_a], count, run);
      for (int64_t i = 0; i < count; ++i) value = join(value, run[i]);
    };
    for_each_run(folded, fold_run, start);
    if (old) old->read(start[tensor_c], 0, 1, run);
    run[0] = a.scalar.real() * value + (old ? c.scalar.real() * run[0] : 0);
    output.write(start[tensor_d], 0, 1, run);
  });
}

}  // namespace ksweep::plugin
