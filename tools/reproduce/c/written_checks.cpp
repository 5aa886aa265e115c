#include "tools/reproduce/c/written_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/word_list.hpp"
#include "tools/reproduce/c/residual.hpp"

namespace ksweep {
namespace {

std::string error_report(double limit) {
  return fmt::format(
      "  if (!(error <= {0:.3g})) {{ printf(\"the relative error is %.3Lg, and should be below {0:.3g}\\n\", error); "
      "return 1; }}\n",
      limit);
}

// A subnormal input has lost bits, and so have c and s.
ValueChecks givens_check(const CaseValues& values) {
  const ElementType& type = *values.specs[0].type;
  const double a = std::abs(values.input(0).get(0));
  const double size = type.is_complex() && a > 0 ? a : std::max(a, std::abs(values.input(1).get(0)));
  const double limit = 32 * type.parts * (type.unit_roundoff() + (size > 0 ? type.smallest_subnormal() / size : 0));
  const auto element = [&](size_t operand) { return element_in_c(values.specs[operand], "0"); };
  return {
      {{},
       fmt::format("  const long double {}a0 = {}, b0 = {};\n", type.is_complex() ? "complex " : "", element(0),
                   element(1)),
       fmt::format(R"(  const long double {0}r = {1}, sine = {2};
  long double error = ({3}(c[0] * a0 + sine * b0 - r) + {3}(c[0] * b0 - {4} * a0)) / ({3}(a0) + {3}(b0) + 1e-999L);
  error += fabsl(hypotl(c[0], {3}(sine)) - 1);
{5})",
                   type.is_complex() ? "complex " : "", element(0), element(3), type.is_complex() ? "cabsl" : "fabsl",
                   type.is_complex() ? "conjl(sine)" : "sine", error_report(limit))},
      "a rotation that turns (a, b) into (r, 0)"};
}

ValueChecks modified_givens_check(const CaseValues& values) {
  if (values.input(1).get(0).real() < 0) return {};  // then the routine may give up, with zeros
  return {{{"static long double off(long double u, long double v, long double sum) {\n"
            "  return u + v == sum ? 0 : fabsl(u + v - sum) / (fabsl(u) + fabsl(v));\n}\n"},
           "  const long double old_d1 = d1[0], old_d2 = d2[0], old_x1 = x1[0];\n",
           R"(  const int flag = param[0];
  const long double h11 = flag == 0 || flag == -2 ? 1 : param[1], h21 = flag == -2 ? 0 : flag == 1 ? -1 : param[2];
  const long double h22 = flag == 0 || flag == -2 ? 1 : param[4], h12 = flag == -2 ? 0 : flag == 1 ? 1 : param[3];
  long double error = off(h11 * old_x1, h12 * y1[0], x1[0]) + off(d2[0] * h21 * old_x1, d2[0] * h22 * y1[0], 0) +
      off(d1[0] * h11 * h11, d2[0] * h21 * h21, old_d1) + off(d1[0] * h12 * h12, d2[0] * h22 * h22, old_d2);
)" + error_report(64 * values.specs[0].type->unit_roundoff())},
          "an H that turns (x1, y1) into (x1, 0), and keeps H^T D H"};
}

// Bunch and Kaufman's pivots decide the shape of L and D, so a formula that was traced would hold for no others.
ValueChecks indefinite_check(const CaseInC& subject) {
  const CaseValues& values = subject.values;
  const auto& residuals = values.expected.residuals;
  if (residuals.empty() || (is_failure(values.outcome.status) && residuals.back().holds())) return {};
  const OperandSpec& spec = values.specs[values.find("A").value()];
  const int64_t n = spec.layout.shape.rows;
  if (n == 0) return {};
  const bool is_complex = spec.type->is_complex();
  const char* conjugate = is_complex && spec.layout.shape.symmetry == Symmetry::hermitian ? "conjl" : "";
  const auto place = subject.is_upper
                         ? fmt::format("{} - (i) - {} * (j)", spec.layout.offset + (n - 1) * (spec.layout.leading + 1),
                                       spec.layout.leading)
                         : fmt::format("{} + (i) + {} * (j)", spec.layout.offset, spec.layout.leading);
  const auto definitions = fmt::format(
      "typedef long double {}Number;\n#define LOWER(i, j) {}{}\n"
      "#define FULL(i, j) ((i) > (j) ? LOWER(i, j) : (i) < (j) ? {}(LOWER(j, i)) : {}(LOWER(i, i)))\n"
      "#define EACH(from, end, i, j) for (int j = from; j < end; j++) for (int i = from; i < end; i++)\n",
      is_complex ? "complex " : "", element_in_c(spec, place),
      subject.is_upper ? "  // the upper triangle, turned over" : "", conjugate, *conjugate != '\0' ? "creall" : "");
  const auto after = fmt::format(R"(  int k = 0;
  for (int width; k < {1}; k += width) {{  // takes each block's part of L D L^T away
    int pivot = ipiv[{2}], p = {3};
    width = pivot < 0 ? 2 : 1;
    int q = k + width - 1;
    if (p < q || p >= {0}) {{ puts("ipiv is out of range"); return 1; }}
    for (int i = 0; i < {0}; i++) {{ Number t = rest[p][i]; rest[p][i] = rest[q][i]; rest[q][i] = t; }}
    for (int i = 0; i < {0}; i++) {{ Number t = rest[i][p]; rest[i][p] = rest[i][q]; rest[i][q] = t; }}
    EACH(k, {0}, i, j) EACH(k, q + 1, a, b)
      rest[i][j] -= (Number)(i > q ? LOWER(i, a) : i == a) * FULL(a, b) * {4}(j > q ? LOWER(j, b) : j == b);
  }}
  EACH(k, {0}, i, j) rest[i][j] -= FULL(i, j);
  long double sum = 0;
  EACH(0, {0}, i, j)
    if (!((sum = (i ? sum : 0) + {5}(rest[i][j])) <= {6:.3e}L)) {{
      printf("the norm of A - L D L^T is at least %.3Lg, and should be below %.3Lg\n", sum, {6:.3e}L);
      return 1;
    }}
)",
                                 n, values.find("kb") ? "kb[0]" : fmt::to_string(n),
                                 subject.is_upper ? fmt::format("{} - k", n - 1) : "k",
                                 subject.is_upper ? fmt::format("{} - abs(pivot)", n) : "abs(pivot) - 1", conjugate,
                                 is_complex ? "cabsl" : "fabsl", residuals.back().limit);
  return {{{definitions},
           fmt::format("  static Number rest[{0}][{0}];\n  EACH(0, {0}, i, j) rest[i][j] = FULL(i, j);\n", n),
           after},
          "only rounding errors in A - L D L^T"};
}

}  // namespace

ValueChecks written_check_in_c(const CaseInC& subject) {
  const auto& specs = subject.values.specs;
  const auto is_plain = [](const OperandSpec& spec) { return spec.batch.count == 1 && !spec.layout.shape.by_rows; };
  if (!subject.call.is_in_c() || subject.values.outputs.empty() || !std::ranges::all_of(specs, is_plain)) return {};
  if (subject.family == "rotg") return givens_check(subject.values);
  if (subject.family == "rotmg") return modified_givens_check(subject.values);
  const bool is_indefinite = is_listed("sytrf sytf2 lasyf hetrf hetf2 lahef", subject.family);
  return is_indefinite ? indefinite_check(subject) : ValueChecks{};
}

}  // namespace ksweep
