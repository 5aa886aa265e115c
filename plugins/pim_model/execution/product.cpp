#include "pim_model/execution/product.hpp"

#include "ksweep/element_type.hpp"
#include "pim_model/execution/device.hpp"

namespace ksweep::pim {
namespace {

bool is_gemm(const plugin::Call& call) { return call.has("transB"); }
bool is_transposed(const plugin::Call& call, const char* flag) { return call.has(flag) && call.text(flag) != "n"; }

MatrixView view_of(const plugin::Call& call, const char* name, const char* transpose_flag = "") {
  const ksweep_operand& operand = call.operand(name);
  const MatrixView view{operand.data, operand.type, operand.origin, operand.strides[0],
                        operand.rank > 1 ? operand.strides[1] : 0};
  return is_transposed(call, transpose_flag) ? view.transposed() : view;
}

// The host's last step, alpha * sum + beta * old. With beta 0 the old value is not read.
class Update {
 public:
  explicit Update(const plugin::Call& call)
      : output_(view_of(call, is_gemm(call) ? "C" : "y")), alpha_(scalar(call, "alpha")), beta_(scalar(call, "beta")) {}

  bool needs_product() const { return alpha_ != 0; }

  void apply(int64_t row, int64_t column, double total) const { put(row, column, alpha_, total); }
  void apply_without_product(int64_t row, int64_t column) const {
    if (beta_ != 1) put(row, column, 0, 0);
  }

 private:
  static double scalar(const plugin::Call& call, const char* name) {
    const ksweep_argument& argument = call.argument(name);
    const double value = argument.kind == KSWEEP_OPTION_INTEGER ? real(argument.integer) : argument.real;
    switch (call.abi().compute_type) {
      case KSWEEP_TYPE_F16: return round_to_half(value);
      case KSWEEP_TYPE_I32: return std::nearbyint(value);
      case KSWEEP_TYPE_F32: return round_to_single(value);
      default: throw UnsupportedType(element_type(call.abi().compute_type), "the model's accumulators");
    }
  }

  double times(double left, double right) const {
    if (output_.type != KSWEEP_TYPE_I32) return left * right;
    return static_cast<int32_t>(static_cast<int64_t>(left) * static_cast<int64_t>(right));
  }

  void put(int64_t row, int64_t column, double alpha, double total) const {
    const double value = times(alpha, total) + (beta_ != 0 ? times(beta_, output_.get(row, column)) : 0);
    output_.set(row, column, output_.type == KSWEEP_TYPE_I32 ? wrap_to_int32(value) : value);
  }

  MatrixView output_;
  double alpha_;
  double beta_;
};

int64_t bits_of(ksweep_type type) { return static_cast<int64_t>(8 * element_size(type)); }

}  // namespace

Gemv shape_of(const plugin::Call& call) {
  const int64_t m = call.integer("M");
  const int64_t n = call.integer("N");
  if (is_gemm(call)) return {m, call.integer("K"), n};
  return is_transposed(call, "transA") ? Gemv{n, m} : Gemv{m, n};
}

Formats formats_of(const plugin::Call& call) {
  return {.weight_bits = bits_of(call.operand("A").type),
          .vector_bits = bits_of(call.operand(is_gemm(call) ? "B" : "x").type),
          .accumulator_bits = bits_of(call.abi().compute_type)};
}

std::optional<Commands> execute(const Machine& machine, const std::optional<Estimate>& estimate,
                                const plugin::Call& call) {
  const Gemv gemv = shape_of(call);
  const Update update(call);
  if (!estimate && !is_gemm(call)) return std::nullopt;  // an empty gemv does not even scale y
  if (!estimate || !update.needs_product()) {
    for (int64_t row = 0; row < gemv.rows; ++row) {
      for (int64_t column = 0; column < gemv.vectors; ++column) update.apply_without_product(row, column);
    }
    return std::nullopt;
  }

  Device device(machine, Schedule(machine, gemv, estimate->placement), view_of(call, "A", "transA"), gemv.rows,
                call.abi().compute_type);
  const MatrixView vectors = view_of(call, is_gemm(call) ? "B" : "x", "transB");
  in_steps(gemv.vectors, estimate->vectors_per_pass, [&](Span chosen) {
    device.run_pass(vectors, chosen);
    for (int64_t vector = 0; vector < chosen.count; ++vector) {
      for (int64_t row = 0; row < gemv.rows; ++row)
        update.apply(row, chosen.first + vector, device.result(row, vector));
    }
  });
  return device.counted();
}

}  // namespace ksweep::pim
