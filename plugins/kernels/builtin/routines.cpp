#include "kernels/builtin/routines.hpp"

#include "ksweep/element_type.hpp"

namespace ksweep::plugin {
namespace {

bool is(const Call& call, const char* option, std::string_view word) {
  return call.has(option) && call.text(option) == word;
}

// hgemm's scalars are halves, though the kernels take them as floats.
Planner::Scalar scalar(const Call& call, const char* name) {
  const ElementType& type = element_type(call.abi().compute_type);
  return type.part_bytes < sizeof(float) ? type.round(call.real(name)) : call.scalar(name);
}

View view(const Call& call, const char* operand) { return View(call.operand(operand)); }

View triangle(const Call& call, const char* operand) {
  return view(call, operand)
      .with(is(call, "uplo", "upper") ? View::upper : View::lower)
      .with(is(call, "diag", "unit") ? View::unit : 0);
}

View op(const Call& call, const View& matrix, const char* transposition, const char* conjugation = "") {
  const bool conjugates = is(call, transposition, "c") != is(call, conjugation, "true");
  return (is(call, transposition, "n") ? matrix : matrix.transposed())
      .with(conjugates && is_complex(matrix.operand->type) ? View::conjugated : 0);
}

void gemm(const Call& call, Planner& planner) {
  const View a = op(call, view(call, "A"), "transA", "conjA");
  const View b = op(call, view(call, "B"), "transB", "conjB");
  planner.multiply(scalar(call, "alpha"), {{a, b}}, scalar(call, "beta"), view(call, "C"),
                   view(call, is(call, "separateD", "true") ? "D" : "C"));
}

void trmm(const Call& call, Planner& planner) {
  const View a = op(call, triangle(call, "A"), "transA");
  const View b = view(call, "B");
  planner.multiply(scalar(call, "alpha"), {is(call, "side", "left") ? Planner::Product{a, b} : Planner::Product{b, a}},
                   0, b, b);
}

void trsm(const Call& call, Planner& planner) {
  const View a = op(call, triangle(call, "A"), "transA");
  const View b = view(call, "B");
  const bool on_left = is(call, "side", "left");
  planner.solve(scalar(call, "alpha"), on_left ? a : a.transposed(), on_left ? b : b.transposed());
}

void syrk(const Call& call, Planner& planner) {
  const View a = op(call, view(call, "A"), "transA");
  const View c = triangle(call, "C");
  planner.multiply(scalar(call, "alpha"), {{a, a.transposed()}}, scalar(call, "beta"), c, c);
}

void syr2k(const Call& call, Planner& planner) {
  const View a = op(call, view(call, "A"), "transA");
  const View b = op(call, view(call, "B"), "transA");
  const View c = triangle(call, "C");
  planner.multiply(scalar(call, "alpha"), {{a, b.transposed()}, {b, a.transposed()}}, scalar(call, "beta"), c, c);
}

void times_vector(const Call& call, Planner& planner, const View& a) {
  planner.multiply_vector(scalar(call, "alpha"), a, view(call, "x"), scalar(call, "beta"), view(call, "y"));
}

void gemv(const Call& call, Planner& planner) { times_vector(call, planner, op(call, view(call, "A"), "transA")); }

void symv(const Call& call, Planner& planner) { times_vector(call, planner, triangle(call, "A").with(View::mirrored)); }

}  // namespace

std::span<const BuiltinRoutine> builtin_routines() {
  static constexpr std::array<BuiltinRoutine, 7> routines{{{"gemm", true, gemm},
                                                           {"trmm", true, trmm},
                                                           {"trsm", true, trsm},
                                                           {"syrk", true, syrk},
                                                           {"syr2k", true, syr2k},
                                                           {"gemv", true, gemv},
                                                           {"symv", false, symv}}};
  return routines;
}

}  // namespace ksweep::plugin
