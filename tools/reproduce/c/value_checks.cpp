#include "tools/reproduce/c/value_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "signatures/c_text.hpp"
#include "tools/reproduce/c/operands.hpp"
#include "tools/reproduce/c/residual.hpp"
#include "tools/reproduce/c/written_checks.hpp"

namespace ksweep {
namespace {

class ElementChecks {
 public:
  ElementChecks(const CaseValues& values, size_t operand)
      : values_(&values), spec_(&values.specs[operand]), places_(buffer_places(*spec_, spec_->result_layout())) {}

  CodeParts code(const std::vector<ExpectedElement>& elements) const {
    constexpr int most_lines = 8;
    CodeParts code;
    if (is_short_float()) code.definitions.push_back(decoder());
    std::vector<ExpectedElement> finite;
    int lines = 0;
    for (const auto& element : elements) {
      if (is_finite(element.value) && std::isfinite(element.bound)) {
        finite.push_back(element);
      } else if (++lines <= most_lines) {
        code.after_call += finiteness_check(element);
      }
    }
    if (!finite.empty()) code.after_call += comparison(finite);
    return code;
  }

 private:
  bool is_short_float() const { return !spec_->type->is_integer && spec_->type->part_bytes == 2; }

  std::string decoder() const {
    const ElementType& type = *spec_->type;
    return fmt::format(R"(static double from_{0}(unsigned bits) {{
  int exponent = (bits & 0x7FFF) >> {1}, fraction = bits % {2};
  double size = exponent == {3} ? (fraction ? NAN : INFINITY)
                : exponent ? ldexp(fraction + {2}, exponent - {4}) : ldexp(fraction, 1 - {4});
  return bits >> 15 ? -size : size;
}}
)",
                       type.name, type.digits - 1, 1 << (type.digits - 1), 2 * type.max_exponent + 1,
                       type.max_exponent + type.digits - 1);
  }

  std::string number_at(const std::string& index) const {
    const auto element = fmt::format("{}[{}]", spec_->name, index);
    if (is_short_float()) return fmt::format("from_{}({})", spec_->type->name, element);
    return spec_->type->is_integer ? "(double)" + element : element;
  }
  int64_t index_of(const ExpectedElement& element, int part) const {
    return places_.at(element.at) * spec_->type->parts + part;
  }

  std::string finiteness_check(const ExpectedElement& element) const {
    const auto first = number_at(fmt::to_string(index_of(element, 0)));
    if (spec_->type->is_integer) {
      return fmt::format("  if ({} == -1) {{ puts(\"{}[{}] was not written\"); return 1; }}\n", first, spec_->name,
                         index_of(element, 0));
    }
    const bool is_complex = spec_->type->is_complex();
    const auto second = number_at(fmt::to_string(index_of(element, 1)));
    const auto are_finite =
        is_complex ? fmt::format("(isfinite({}) && isfinite({}))", first, second) : "isfinite(" + first + ")";
    const double expected = element.value.real();
    const auto [is_wrong, right] = is_finite(element.value) ? std::pair("!" + are_finite, std::string("finite"))
                                   : is_complex             ? std::pair(are_finite, std::string("Inf or NaN"))
                                   : std::isnan(expected)
                                       ? std::pair("!isnan(" + first + ")", std::string("NaN"))
                                       : std::pair(first + " != " + c_number(element_type(KSWEEP_TYPE_F64), expected),
                                                   spec_->type->text_of(expected));
    return fmt::format("  if ({}) {{ printf(\"{}[{}] is {}, and should be {}\\n\", {}); return 1; }}\n", is_wrong,
                       spec_->name, index_of(element, 0), is_complex ? "%g%+gi" : "%g", right,
                       is_complex ? first + ", " + second : first);
  }

  // It allows for the digits that the program's numbers lose.
  double widened_bound(const ExpectedElement& element) const {
    const double size = std::max(std::abs(element.value.real()), std::abs(element.value.imag()));
    return element.bound == 0 ? 0 : element.bound * 1.005 + size * (is_double() ? 0x1p-53 : 1e-10);
  }
  bool is_double() const { return spec_->type->part_bytes == sizeof(double); }
  std::string expected_text(double number, double bound) const {
    if (bound > 0 && !is_double()) return fmt::format("{:.11g}", number);
    return c_number(element_type(KSWEEP_TYPE_F64), number);
  }

  std::string comparison(const std::vector<ExpectedElement>& elements) const {
    double largest = 0;
    for (const auto& element : elements) largest = std::max(largest, widened_bound(element));
    const bool shares_bound = std::ranges::all_of(elements, [&](auto& one) { return widened_bound(one) == largest; }) ||
                              std::ranges::any_of(elements, [&](ExpectedElement one) {
                                one.bound = 1.01 * largest;
                                return values_->is_wrong(one);
                              });
    std::vector<std::string> expected;
    std::vector<std::string> bounds;
    std::vector<std::string> indices;
    bool is_in_order = true;
    for (const auto& element : elements) {
      for (int part = 0; part < spec_->type->parts; ++part) {
        is_in_order &= index_of(element, part) == std::ssize(indices);
        expected.push_back(expected_text(part == 0 ? element.value.real() : element.value.imag(), element.bound));
        bounds.push_back(fmt::format("{:.3g}", widened_bound(element)));
        indices.push_back(fmt::to_string(index_of(element, part)));
      }
    }
    const std::string name = spec_->name;
    const auto differs = [&](const std::string& got, const std::string& right, const std::string& bound) {
      return bound == "0"
                 ? fmt::format("{} != {}", got, right)
                 : fmt::format("!(fabs({} - {}) <= {})", got, right[0] == '-' ? "(" + right + ")" : right, bound);
    };
    const char* format = is_double() ? "%.17g" : "%.9g";
    if (expected.size() == 1) {
      const auto got = number_at(indices[0]);
      return fmt::format("  if ({}) {{\n    printf(\"{}[{}] is {}, and should be {}\\n\", {});\n    return 1;\n  }}\n",
                         differs(got, expected[0], bounds[0]), name, indices[0], format, expected[0], got);
    }
    std::string text = c_list(fmt::format("  static const double {}_expected[] = {{", name), expected, "};\n");
    if (!shares_bound) text += c_list(fmt::format("  static const double {}_bound[] = {{", name), bounds, "};\n");
    if (!is_in_order) text += c_list(fmt::format("  static const long {}_at[] = {{", name), indices, "};\n");
    const auto index = is_in_order ? "i" : name + "_at[i]";
    return text + fmt::format(
                      "  for (long i = 0; i < {0}; i++)\n    if ({1}) {{\n"
                      "      printf(\"{2}[%ld] is {3}, and should be {3}\\n\", {4}, {5}, {2}_expected[i]);\n"
                      "      return 1;\n    }}\n",
                      expected.size(),
                      differs(number_at(index), name + "_expected[i]",
                              shares_bound ? fmt::format("{:.3g}", largest) : name + "_bound[i]"),
                      name, format, index, number_at(index));
  }

  const CaseValues* values_;
  const OperandSpec* spec_;
  std::vector<int64_t> places_;
};

// Of a large output that is wrong, a few of the wrong elements are enough.
std::vector<ExpectedElement> elements_to_check(const CaseValues& values, size_t operand) {
  constexpr size_t few = 16;
  std::vector<ExpectedElement> all;
  std::vector<ExpectedElement> wrong;
  for (const auto& element : values.expected.elements) {
    if (element.operand != operand) continue;
    all.push_back(element);
    if (values.is_wrong(element) && wrong.size() < few / 2) wrong.push_back(element);
  }
  return !is_failure(values.outcome.status) || (!wrong.empty() && all.size() <= few) ? all : wrong;
}

}  // namespace

ValueChecks value_checks_in_c(const CaseInC& subject) {
  const CaseValues& values = subject.values;
  const bool has_failed = is_failure(values.outcome.status);
  ValueChecks checks;
  std::vector<std::string> names;
  std::vector<std::string> claims;
  bool is_only_finite = true;
  for (size_t operand = 0; operand < values.specs.size(); ++operand) {
    const auto elements = elements_to_check(values, operand);
    if (elements.empty()) continue;
    checks.code.add(ElementChecks(values, operand).code(elements));
    names.emplace_back(values.specs[operand].name);
    is_only_finite &= std::ranges::all_of(elements, [](const auto& element) { return std::isinf(element.bound); });
  }
  if (!names.empty()) {
    claims.push_back(is_only_finite ? "finite values in " + prose_list(names, "and")
                                    : "the values of " + prose_list(names, "and") + " that the program lists");
  }
  if (!has_failed || names.empty()) {
    ValueChecks written = written_check_in_c(subject);
    if (written.expectation.empty()) written = residuals_in_c(subject);
    checks.code.add(written.code);
    if (!written.expectation.empty()) claims.push_back(written.expectation);
  }
  checks.expectation = prose_list(claims, "and");
  return checks;
}

ValueChecks wrong_outputs_in_c(const CaseInC& subject) {
  const CaseValues& values = subject.values;
  ValueChecks checks{.expectation =
                         "another result. The program cannot hold the check itself, so it knows only this wrong one"};
  std::string& text = checks.code.after_call;
  text = "  int differs = 0;\n";
  for (size_t operand = 0; operand < values.specs.size(); ++operand) {
    if (!values.has_output(operand)) continue;
    const OperandSpec& spec = values.specs[operand];
    const auto places = buffer_places(spec, spec.result_layout());
    std::vector<std::string> numbers;
    std::vector<std::string> indices;
    bool is_in_order = true;
    for (size_t at = 0; at < places.size(); ++at) {
      const Scalar got = values.output(operand).get(at);
      for (int part = 0; part < spec.type->parts; ++part) {
        is_in_order &= places[at] == static_cast<int64_t>(at);
        numbers.push_back(c_number(*spec.type, part == 0 ? got.real() : got.imag()));
        indices.push_back(fmt::to_string(places[at] * spec.type->parts + part));
      }
    }
    if (numbers.empty()) continue;
    text += c_list(fmt::format("  static const {} {}_wrong[] = {{", part_type_in_c(subject, spec), spec.name), numbers,
                   "};\n");
    if (!is_in_order) text += c_list(fmt::format("  static const long {}_at[] = {{", spec.name), indices, "};\n");
    const auto got = fmt::format("{}[{}]", spec.name, is_in_order ? "i" : std::string(spec.name) + "_at[i]");
    const auto wrong = fmt::format("{}_wrong[i]", spec.name);
    const bool has_nan = std::ranges::count(numbers, "NAN") > 0;
    text += fmt::format("  for (long i = 0; i < {}; i++) differs |= {} != {}{};\n", numbers.size(), got, wrong,
                        has_nan ? fmt::format(" && !(isnan({}) && isnan({}))", got, wrong) : "");
  }
  text += "  if (!differs) { puts(\"the outputs are the wrong ones\"); return 1; }\n";
  return checks;
}

}  // namespace ksweep
