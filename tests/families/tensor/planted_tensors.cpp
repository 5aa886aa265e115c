// The tensor functions as plain loops that share no logic with the real backends, with the fault that `fault=` names.
#include <algorithm>
#include <cmath>

#include "ksweep/element_type.hpp"
#include "ksweep/plugin.hpp"

namespace ksweep::plugin {
namespace {

using Indices = std::array<int64_t, 128>;  // by label

double rounded_to_half(double value) { return static_cast<double>(Float16(value)); }

struct Labelled {
  const ksweep_operand* operand = nullptr;
  std::string labels{};
  std::string_view op{};
  bool is_taken_as_packed = false;

  int64_t place(const Indices& at) const {
    int64_t place = is_taken_as_packed ? 0 : operand->origin;
    for (int64_t i = 0, packed = 1; i < operand->rank; packed *= operand->extents[i++])
      place += at.at(labels[i]) * (is_taken_as_packed ? packed : operand->strides[i]);
    return place;
  }
  double get(const Indices& at) const {
    if (operand->type == KSWEEP_TYPE_F16) return static_cast<double>(static_cast<Float16*>(operand->data)[place(at)]);
    return operand->type == KSWEEP_TYPE_F32 ? static_cast<float*>(operand->data)[place(at)]
                                            : static_cast<double*>(operand->data)[place(at)];
  }
  void set(const Indices& at, double value) const {
    if (operand->type == KSWEEP_TYPE_F32) static_cast<float*>(operand->data)[place(at)] = static_cast<float>(value);
    if (operand->type == KSWEEP_TYPE_F64) static_cast<double*>(operand->data)[place(at)] = value;
    if (operand->type == KSWEEP_TYPE_F16) static_cast<Float16*>(operand->data)[place(at)] = Float16(value);
  }
};

double join(std::string_view op, double x, double y) {
  return op == "add" ? x + y : op == "mul" ? x * y : op == "min" ? std::min(x, y) : std::max(x, y);
}

class PlantedTensors : public Backend {
 public:
  explicit PlantedTensors(const Settings& settings) : fault_(settings.get("fault").value_or("")) {}

  Description describe() override {
    std::vector<Option> options{{.name = "type", .accepts = "f32,f64,f16"},
                                {.name = "compute", .accepts = "same,f32,f16"}};
    for (const char* op : {"opA", "opB", "opC", "opD"})
      options.push_back({.name = op, .accepts = "identity,floor,exp"});
    Description description{"the host", "plain loops"};
    for (const char* name : {"contraction", "permutation", "reduction", "binary"})
      description.functions.push_back({name, "", options});
    return description;
  }

  void run(const Call& call) override {
    read_tensors(call);
    rounds_steps_ = is("none-but-rounding") && call.abi().compute_type == KSWEEP_TYPE_F16;
    const auto scalar = [&](const char* name) {
      const double value = call.has(name) ? call.real(name) : 0;
      const ksweep_type type = call.abi().compute_type;
      return type == KSWEEP_TYPE_F64   ? value
             : type == KSWEEP_TYPE_F32 ? static_cast<float>(value)
                                       : rounded_to_half(value);
    };
    const double alpha = scalar("alpha");
    const double beta = scalar("beta") * (is("beta-twice") ? scalar("beta") : 1);
    const double gamma = scalar("gamma");
    const auto fold = call.has("opReduce") ? call.text("opReduce") : "add";
    const auto with_c = call.has("opAC") ? call.text("opAC") : "";
    const bool reads_c = c_.operand != nullptr && (beta != 0 || is("beta-0-reads-c"));
    Indices at{};
    do {
      double value = step(alpha * step(folded(fold, at)));
      if (!with_c.empty()) value = step(join(with_c, value, step(gamma * input(c_, at))));
      if (with_c.empty() && reads_c) value = step(value + step(beta * input(c_, at)));
      d_.set(at, apply(d_.op, value));
    } while (advance(d_.labels, at));
    if (is("writes-a-gap") && d_.operand->rank > 0 && d_.operand->strides[0] > 1 && d_.operand->extents[0] > 1)
      Labelled{d_.operand, d_.labels, "", true}.set(second_element(), 0);
  }

 private:
  bool is(std::string_view fault) const { return fault_ == fault; }
  double step(double value) const { return rounds_steps_ && std::isfinite(value) ? rounded_to_half(value) : value; }
  Indices second_element() const {
    Indices at{};
    at.at(d_.labels[0]) = 1;
    return at;
  }

  void read_tensors(const Call& call) {
    const std::string modes(call.text("modes"));
    const auto inputs = modes.substr(0, modes.find('-'));
    const auto output = modes.substr(modes.find('>') + 1);
    const auto second = inputs.substr(inputs.find(',') + 1);
    const auto tensor = [&](const std::string& name, const std::string& labels) {
      const auto option = "op" + name;
      Labelled made{ksweep_find_operand(&call.abi(), name.c_str()), labels,
                    call.has(option.c_str()) ? call.text(option.c_str()) : "identity"};
      for (int i = 0; made.operand != nullptr && i < made.operand->rank; ++i)
        extents_.at(labels[i]) = made.operand->extents[i];
      return made;
    };
    a_ = tensor("A", inputs.substr(0, inputs.find(',')));
    b_ = tensor("B", second);
    c_ = tensor("C", call.function() == "binary" ? second : output);
    d_ = tensor("D", output);
    d_.is_taken_as_packed = is("ignores-output-strides");
    summed_ = a_.labels;
    std::erase_if(summed_, [&](char label) {
      const bool is_batch = b_.operand != nullptr && b_.labels.find(label) != std::string::npos;
      return output.find(label) != std::string::npos && !(is_batch && is("sums-batch"));
    });
    const auto equal = std::ranges::adjacent_find(a_.labels, {}, [&](char label) { return extents_.at(label); });
    if (is("swaps-equal-modes") && equal != a_.labels.end()) std::iter_swap(equal, equal + 1);
  }

  bool advance(const std::string& labels, Indices& at) const {
    return std::ranges::any_of(
        labels, [&](char label) { return (at.at(label) = (at.at(label) + 1) % extents_.at(label)) != 0; });
  }

  double apply(std::string_view op, double x) const {
    if (op == "exp") return step(std::exp(x)) * (is("rough-exp") ? 1 + 1e-5 : 1);
    return op != "floor" ? x : is("floor-truncates") ? std::trunc(x) : std::floor(x);
  }

  double input(const Labelled& tensor, const Indices& at) const {
    const double value = step(tensor.get(at));
    if (!is("narrow-inputs") || !std::isfinite(value)) return apply(tensor.op, value);
    return apply(tensor.op,
                 tensor.operand->type == KSWEEP_TYPE_F64 ? static_cast<float>(value) : rounded_to_half(value));
  }

  double folded(std::string_view fold, Indices at) const {
    for (const char label : summed_) at.at(label) = 0;
    const bool sums_in_half = is("narrow-sums") && a_.operand->type == KSWEEP_TYPE_F16;
    std::optional<double> value;
    if (is("max-starts-from-0") && fold == "max") value = 0;
    for (bool has_more = true; has_more;) {
      const double term = input(a_, at) * (b_.operand != nullptr ? input(b_, at) : 1);
      has_more = advance(summed_, at);
      if (!has_more && value && is("drops-last-term")) break;
      value = value ? join(fold, *value, term) : term;
      if (sums_in_half && std::isfinite(*value)) value = rounded_to_half(*value);
    }
    return *value;
  }

  std::string fault_;
  bool rounds_steps_ = false;  // as a backend may that is asked to compute in half precision
  Labelled a_;
  Labelled b_;
  Labelled c_;
  Labelled d_;
  Indices extents_{};
  std::string summed_;
};

}  // namespace
}  // namespace ksweep::plugin

const ksweep_plugin* ksweep_plugin_entry() {
  using namespace ksweep::plugin;
  static const Plugin<PlantedTensors> plugin("planted_tensors", "tensor functions with a fault",
                                             {{"fault", "its name"}});
  return plugin.abi();
}
