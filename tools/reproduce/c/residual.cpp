#include "tools/reproduce/c/residual.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "base/text.hpp"
#include "signatures/c_text.hpp"

namespace ksweep {
namespace {

constexpr const char* matrix_definition = R"(typedef struct { int m, n; Number *at; } Matrix;
#define AT(a, i, j) (a).at[(i) + (j) * (a).m]
#define EACH(a) for (int j = 0; j < (a).n; j++) for (int i = 0; i < (a).m; i++)
static Matrix zeros(int m, int n) { return (Matrix){m, n, calloc(m * n + 1, sizeof(Number))}; }
static long double norm(Matrix a) {  // the largest sum of a column, or NaN
  long double sum = 0, largest = 0;
  EACH(a) { sum = (i ? sum : 0) + ABS(AT(a, i, j)); if (sum > largest || isnan(sum)) largest = sum; }
  return largest;
}
)";

// Each has the name of a Formula's operation.
constexpr std::array<std::pair<std::string_view, const char*>, 9> matrix_functions{{
    {"identity", "static Matrix identity(int n) { Matrix c = zeros(n, n); EACH(c) AT(c, i, j) = i == j; return c; }\n"},
    {"sum", R"(static Matrix sum(Matrix a, Matrix b) {
  Matrix c = zeros(a.m, a.n); EACH(c) AT(c, i, j) = AT(a, i, j) + AT(b, i, j); return c;
}
)"},
    {"difference", R"(static Matrix difference(Matrix a, Matrix b) {
  Matrix c = zeros(a.m, a.n); EACH(c) AT(c, i, j) = AT(a, i, j) - AT(b, i, j); return c;
}
)"},
    {"product", R"(static Matrix product(Matrix a, Matrix b) {
  Matrix c = zeros(a.m, b.n); EACH(c) for (int k = 0; k < a.n; k++) AT(c, i, j) += AT(a, i, k) * AT(b, k, j); return c;
}
)"},
    {"transpose",
     "static Matrix transpose(Matrix a) { Matrix c = zeros(a.n, a.m); EACH(a) AT(c, j, i) = AT(a, i, j); return c; "
     "}\n"},
    {"adjoint",
     "static Matrix adjoint(Matrix a) { Matrix c = zeros(a.n, a.m); EACH(a) AT(c, j, i) = CONJ(AT(a, i, j)); return c; "
     "}\n"},
    {"padded", R"(static Matrix padded(Matrix a, int m, int n, int start) {
  Matrix c = zeros(m, n); EACH(a) AT(c, start + i, start + j) = AT(a, i, j); return c;
}
)"},
    {"interchanges", R"(static Matrix interchanges(int n, int count, const INTEGER *ipiv) {
  Matrix p = identity(n);
  for (int k = 0; k < count && ipiv[k] >= 1 && ipiv[k] <= n; k++)
    for (int i = 0; i < n; i++) { Number t = AT(p, i, k); AT(p, i, k) = AT(p, i, ipiv[k] - 1); AT(p, i, ipiv[k] - 1) = t; }
  return p;
}
)"},
    {"reflectors",
     R"(static Matrix reflectors(Matrix v, Matrix tau) {  // the product of I - tau v v^H over the columns of v
  Matrix q = identity(v.m);
  for (int k = 0; k < v.n; k++)
    for (int i = 0; i < v.m; i++) {
      Number w = 0;
      for (int j = 0; j < v.m; j++) w += AT(q, i, j) * AT(v, j, k);
      for (int j = 0; j < v.m; j++) AT(q, i, j) -= w * tau.at[k] * CONJ(AT(v, j, k));
    }
  return q;
}
)"},
}};

bool has_imaginary_part(const TracedFormula& formula) {
  for (size_t i = 1; i < formula.elements.size(); i += 2) {
    if (formula.elements[i] != FactorPart{}) return true;
  }
  return std::ranges::any_of(formula.parts, has_imaginary_part);
}

class ResidualWriter {
 public:
  explicit ResidualWriter(const CaseInC& subject) : subject_(&subject), values_(&subject.values) {
    for (const auto& spec : values_->specs) places_.push_back(buffer_places(spec, spec.result_layout()));
    for (const auto& residual : values_->expected.residuals)
      is_complex_ |= std::ranges::any_of(residual.formulas, has_imaginary_part);
  }

  std::string expression(const TracedFormula& formula) {
    if (formula.parts.empty()) return factor(formula);
    std::vector<std::string> arguments;
    for (const auto& part : formula.parts) arguments.push_back(expression(part));
    if (formula.operation == "padded")
      arguments.push_back(fmt::format("{}, {}, {}", formula.rows, formula.columns, formula.start));
    return call(formula.operation == "adjoint" && !is_complex_ ? "transpose" : formula.operation, arguments);
  }

  std::string take_factors() { return std::exchange(factors_, ""); }

  // The check has built its factors by these integers, so they hold for no others.
  std::string integer_guard() const {
    std::string text;
    for (size_t i = 0; i < values_->specs.size(); ++i) {
      const std::string name = values_->specs[i].name;
      if (!values_->has_output(i) || !values_->specs[i].type->is_integer || name == "info" || pivots_.contains(i))
        continue;
      // An array may end in elements that the call did not write, whose poison lies beyond any index.
      constexpr double largest_index = 1 << 24;
      const Elements output = values_->output(i);
      std::vector<std::string> numbers;
      for (int64_t at = 0; at < total_count(output) && std::abs(output.get(at).real()) <= largest_index; ++at)
        numbers.push_back(c_number(*values_->specs[i].type, output.get(at).real()));
      if (numbers.empty() || values_->specs[i].buffer_elements() != total_count(output)) continue;
      text += c_list(fmt::format("  static const {} {}_seen[] = {{", integer_type(), name), numbers, "};\n");
      text += fmt::format(
          "  if (memcmp({0}, {0}_seen, sizeof {0}_seen) != 0) {{ puts(\"{0} has changed, so the residual no longer "
          "applies\"); return 0; }}\n",
          name);
    }
    return text;
  }

  std::vector<std::string> definitions() const {
    std::string text =
        fmt::format("typedef long double {}Number;\n{}", is_complex_ ? "complex " : "", matrix_definition);
    for (const auto& [name, definition] : matrix_functions) {
      if (used_.contains(std::string(name))) text += definition;
    }
    text = replaced(replaced(text, "ABS", is_complex_ ? "cabsl" : "fabsl"), "CONJ", is_complex_ ? "conjl" : "");
    return {replaced(text, "INTEGER", integer_type())};
  }

 private:
  std::string integer_type() const { return subject_->call.c_integer.empty() ? "int" : subject_->call.c_integer; }

  std::string call(const std::string& function, const std::vector<std::string>& arguments) {
    used_.insert(function);
    if (function == "interchanges" || function == "reflectors") used_.insert("identity");
    return fmt::format("{}({})", function, fmt::join(arguments, ", "));
  }

  std::string factor(const TracedFormula& formula) {
    std::vector<int64_t> rows(formula.rows);
    std::iota(rows.begin(), rows.end(), 0);
    for (size_t i = 0; formula.operation == "interchanges" && i < values_->specs.size(); ++i) {
      if (!is_made_by_pivots(formula, i, rows)) continue;
      pivots_.insert(i);
      return call("interchanges",
                  {fmt::format("{}, {}, {}", formula.rows, values_->output(i).count(), values_->specs[i].name)});
    }
    if (is_permutation(formula, rows)) return call("identity", {fmt::to_string(formula.rows)});

    const auto source = std::ranges::find_if_not(formula.elements, &FactorPart::is_constant);
    const std::string stem =
        source == formula.elements.end() ? "known" : fmt::format("from_{}", values_->specs[source->operand].name);
    auto text = view_text(formula);
    if (text.empty()) text = listed_text(formula);
    const auto [known, is_new] = names_.try_emplace(text);
    if (!is_new) return known->second;
    const int number = ++counts_[stem];
    known->second = number == 1 ? stem : fmt::format("{}{}", stem, number);
    factors_ += replaced(text, "@", known->second);
    return known->second;
  }

  // Whether column j has its 1 in rows[j].
  static bool is_permutation(const TracedFormula& formula, const std::vector<int64_t>& rows) {
    bool matches = formula.rows == formula.columns;
    for (int64_t at = 0; matches && at < formula.rows * formula.columns; ++at) {
      const FactorPart expected{at % formula.rows == rows[at / formula.rows] ? 1.0 : 0.0};
      matches = formula.elements[2 * at] == expected && formula.elements[2 * at + 1] == FactorPart{};
    }
    return matches;
  }

  bool is_made_by_pivots(const TracedFormula& formula, size_t operand, std::vector<int64_t> rows) const {
    const Elements pivots = values_->output(operand);
    if (pivots.name != std::string_view("ipiv") || pivots.members != 1 || pivots.count() > formula.rows) return false;
    for (int64_t k = 0; k < pivots.count(); ++k) {
      const auto other = static_cast<int64_t>(pivots.get(k).real()) - 1;
      if (other < 0 || other >= formula.rows) return false;
      std::swap(rows[k], rows[other]);
    }
    return is_permutation(formula, rows);
  }

  std::string part_text(const FactorPart& part) const {
    const OperandSpec& first = values_->specs[0];
    const bool is_single = first.type->part_bytes == sizeof(float) && first.type->round(part.value) == part.value;
    if (part.is_constant()) return c_number(element_type(is_single ? KSWEEP_TYPE_F32 : KSWEEP_TYPE_F64), part.value);
    const OperandSpec& spec = values_->specs[part.operand];
    return fmt::format("{}{}[{}]", part.value < 0 ? "-" : "", spec.name,
                       places_[part.operand].at(part.at) * spec.type->parts + part.part);
  }

  std::string listed_text(const TracedFormula& formula) const {
    if (formula.elements.empty()) return fmt::format("  Matrix @ = zeros({}, {});\n", formula.rows, formula.columns);
    std::vector<std::string> items;
    for (size_t i = 0; i < formula.elements.size(); i += 2) {
      items.push_back(part_text(formula.elements[i]));
      if (formula.elements[i + 1] == FactorPart{}) continue;
      const auto imaginary = part_text(formula.elements[i + 1]);
      items.back() += imaginary[0] == '-' ? " - " + imaginary.substr(1) + " * I" : " + " + imaginary + " * I";
    }
    return c_list(fmt::format("  Matrix @ = {{{}, {}, (Number[]){{", formula.rows, formula.columns), items, "}};\n");
  }

  // A loop, for a factor that is a block or some diagonals of one output, perhaps with a diagonal of ones beside them.
  std::string view_text(const TracedFormula& formula) const {
    std::map<std::pair<int64_t, int64_t>, int64_t> places;
    std::optional<std::pair<FactorPart, double>> first;  // and the sign of its imaginary part
    int64_t lowest = INT64_MAX;
    int64_t highest = INT64_MIN;
    std::optional<int64_t> ones;
    for (int64_t at = 0; at < formula.rows * formula.columns; ++at) {
      const FactorPart& real = formula.elements[2 * at];
      const int64_t depth = at % formula.rows - at / formula.rows;
      if (real == FactorPart{1}) ones = depth;
      if (real.is_constant()) continue;
      if (!first) first = {real, formula.elements[2 * at + 1].value};
      places[{at % formula.rows, at / formula.rows}] = places_[real.operand].at(real.at);
      lowest = std::min(lowest, depth);
      highest = std::max(highest, depth);
    }
    if (!first || formula.rows * formula.columns <= 4) return "";
    const auto step = [&](int64_t down, int64_t right) -> std::optional<int64_t> {
      for (const auto& [where, place] : places) {
        const auto next = places.find({where.first + down, where.second + right});
        if (next != places.end()) return next->second - place;
      }
      return std::nullopt;
    };
    const int64_t across = step(0, 1).value_or(0);
    const int64_t down = step(1, 0).value_or(step(1, 1).value_or(across) - across);
    const auto [corner, corner_place] = *places.begin();
    const int64_t base = corner_place - corner.first * down - corner.second * across;

    const OperandSpec& spec = values_->specs[first->first.operand];
    for (int64_t at = 0; at < formula.rows * formula.columns; ++at) {
      const int64_t i = at % formula.rows;
      const int64_t j = at / formula.rows;
      const FactorPart& real = formula.elements[2 * at];
      FactorPart expected_real{i - j == ones ? 1.0 : 0.0};
      FactorPart expected_imaginary;
      if (i - j >= lowest && i - j <= highest) {
        if (real.is_constant() || places.at({i, j}) != base + i * down + j * across) return "";
        expected_real = {1, first->first.operand, real.at, 0};
        if (spec.type->is_complex()) expected_imaginary = {first->second, real.operand, real.at, 1};
      }
      if (real != expected_real || formula.elements[2 * at + 1] != expected_imaginary) return "";
    }

    std::vector<std::string> terms;
    if (base != 0) terms.push_back(fmt::to_string(base));
    if (down != 0) terms.push_back(down == 1 ? "i" : fmt::format("{} * i", down));
    if (across != 0) terms.push_back(across == 1 ? "j" : fmt::format("{} * j", across));
    auto element =
        element_in_c(spec, terms.empty() ? "0" : replaced(fmt::to_string(fmt::join(terms, " + ")), "+ -", "- "));
    if (first->second < 0) element = "conjl(" + element + ")";
    std::vector<std::string> limits;
    if (lowest == highest) limits.push_back(fmt::format("i - j == {}", lowest));
    if (lowest < highest && lowest > 1 - formula.columns) limits.push_back(fmt::format("i - j >= {}", lowest));
    if (lowest < highest && highest < formula.rows - 1) limits.push_back(fmt::format("i - j <= {}", highest));
    if (!limits.empty())
      element = fmt::format("{} ? {} : {}", fmt::join(limits, " && "), element,
                            ones ? fmt::format("i - j == {}", *ones) : "0");
    return fmt::format("  Matrix @ = zeros({}, {});\n  EACH(@) AT(@, i, j) = {};\n", formula.rows, formula.columns,
                       element);
  }

  const CaseInC* subject_;
  const CaseValues* values_;
  std::vector<std::vector<int64_t>> places_;  // by operand
  bool is_complex_ = false;
  std::set<std::string> used_;
  std::set<size_t> pivots_;
  std::map<std::string, std::string> names_;  // of factors, by their text
  std::map<std::string, int> counts_;
  std::string factors_;
};

}  // namespace

std::string element_in_c(const OperandSpec& spec, const std::string& index) {
  if (!spec.type->is_complex()) return fmt::format("{}[{}]", spec.name, index);
  return fmt::format("(({} complex *){})[{}]", c_type_of(*spec.type), spec.name, index);
}

ValueChecks residuals_in_c(const CaseInC& subject) {
  if (!subject.call.is_in_c()) return {};  // C++ has neither compound literals nor C's complex numbers
  ResidualWriter writer(subject);
  std::string text;
  std::vector<std::string> names;
  for (const auto& residual : subject.values.expected.residuals) {
    if (residual.formulas.empty()) continue;
    std::string norm;
    for (const auto& formula : residual.formulas) {
      const auto one = "norm(" + writer.expression(formula) + ")";
      norm = norm.empty() ? one : fmt::format("fminl({},\n      {})", norm, one);
    }
    const auto limit = fmt::format("{:.3e}L", residual.limit);
    text += writer.take_factors();
    text += fmt::format(
        "  {0}residual = {1};\n  if (!(residual <= {2})) {{\n"
        "    printf(\"the norm of %s is %.3Lg, and should be below %.3Lg\\n\", {3:?}, residual, {2});\n"
        "    return 1;\n  }}\n",
        names.empty() ? "long double " : "", norm, limit, residual.name);
    if (std::ranges::count(names, residual.name) == 0) names.push_back(residual.name);
  }
  if (names.empty()) return {};
  return {{writer.definitions(), "", writer.integer_guard() + text},
          fmt::format("only rounding errors in {}", prose_list(names, "and"))};
}

}  // namespace ksweep
