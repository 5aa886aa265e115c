#include "family/family_function.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "expression/expression.hpp"
#include "family/family_meaning.hpp"
#include "family/family_options.hpp"
#include "function/problem.hpp"
#include "ksweep/plugin.hpp"

namespace ksweep {
namespace {

using plugin::Expression;
using plugin::Variables;
using Integers = std::vector<int64_t>;

// "a, min(b, c)" is two expressions.
std::vector<Expression> expression_list(const std::string& text, const std::string& place, const Variables& known) {
  std::vector<Expression> list;
  int depth = 0;
  for (size_t start = 0, at = 0; !text.empty() && at <= text.size(); ++at) {
    depth += text[at] == '(' ? 1 : text[at] == ')' ? -1 : 0;
    if (at < text.size() && (text[at] != ',' || depth > 0)) continue;
    list.emplace_back(text.substr(start, at - start), place, known);
    start = at + 1;
  }
  return list;
}

Integers values_of(const std::vector<Expression>& expressions, const Variables& variables) {
  Integers values;
  for (const auto& expression : expressions) values.push_back(expression(variables));
  return values;
}

Integers packed_strides(const Integers& extents) {
  Integers strides(extents.size(), 1);
  for (size_t i = extents.size(); i > 1; --i)
    strides[i - 2] = saturating_product(strides[i - 1], std::max<int64_t>(1, extents[i - 1]));
  return strides;
}

// A vector or matrix as BLAS stores it, if these strides are such. Its messages can then speak of padding.
std::optional<Layout> blas_layout(const Integers& extents, const Integers& strides) {
  if (extents.empty()) return Layout{.shape = {.rows = 1, .columns = 1, .is_scalar = true}, .leading = 1};
  if (extents.size() == 1 && strides[0] != 0)
    return Layout{.shape = {.rows = extents[0], .columns = 1, .is_vector = true}, .step = strides[0]};
  if (extents.size() != 2) return std::nullopt;
  for (const bool by_rows : {true, false}) {
    const Layout layout{.shape = {extents[0], extents[1], by_rows}, .leading = strides[by_rows ? 0 : 1]};
    if (layout.shape.count() == 0) return Layout{.shape = layout.shape, .leading = layout.least_leading()};
    if (strides[by_rows ? 1 : 0] == 1 && layout.leading >= layout.least_leading()) return layout;
  }
  return std::nullopt;
}

// Turns the cases of one function into problems, by the expressions in its description.
class DescribedFunction {
 public:
  DescribedFunction(const std::string& path, const FamilyFunction& info, const OptionSpace& space)
      : code_(std::make_shared<FamilyCode>(path, info.name)) {
    // An option's name takes precedence over a word that is spelt the same.
    for (const Option& option : space.options) {
      for (const Value& word : option.choices) words_.emplace(to_text(word), std::ssize(words_));
    }
    Variables known = words_;
    for (size_t i = 0; i < info.options.size(); ++i) {
      const Option& option = options_.emplace_back(space.options[i]);
      if (option.role == Role::leading_dimension)
        least_values_.emplace(i, Expression(info.options[i].default_value, "the option " + option.name, known));
      if (option.kind == Kind::integer || option.kind == Kind::choice) known[option.name] = 0;
    }
    for (const auto& operand : info.operands) add_operand(operand, known);
    if (std::ranges::count(operands_, Access::read, &DescribedOperand::access) == std::ssize(operands_))
      throw UsageError("it has no output");
    if (!info.legal_if.empty()) legal_if_.emplace(info.legal_if, "legal_if", known);
    if (!info.operations.empty()) operations_.emplace(info.operations, "operations", known);
    if (!info.terms.empty()) terms_.emplace(info.terms, "terms", known);
  }

  // The widest of the operands' types, and at least single precision.
  const ElementType& usual_compute_type() const {
    const auto is_any = [&](auto holds) { return std::ranges::any_of(operands_, holds, &DescribedOperand::type); };
    const int single_digits = element_type(KSWEEP_TYPE_F32).digits;
    const bool is_double = is_any([&](auto* type) { return !type->is_integer && type->digits > single_digits; });
    if (is_any([](auto* type) { return type->is_complex(); }))
      return element_type(is_double ? KSWEEP_TYPE_C64 : KSWEEP_TYPE_C32);
    return element_type(is_double ? KSWEEP_TYPE_F64 : KSWEEP_TYPE_F32);
  }

  void operator()(Problem& problem) const {
    try {
      describe(problem);
    } catch (const plugin::Error& error) {  // an expression overflowed, or divided by zero
      problem.require(false, error.what());
    }
  }

 private:
  struct DescribedOperand {
    std::string name;
    const ElementType* type;
    Access access;
    std::vector<Expression> extents;
    std::vector<Expression> strides;
  };

  void add_operand(const FamilyOperand& info, const Variables& known) {
    const auto place = fmt::format("the operand '{}'", info.name);
    if (info.name.empty() || std::ranges::count(operands_, info.name, &DescribedOperand::name) > 0)
      throw UsageError(place, "it needs a name of its own");
    if (info.access < KSWEEP_READ || info.access > KSWEEP_READ_WRITE)
      throw UsageError(place, "its access must be KSWEEP_READ, KSWEEP_WRITE or KSWEEP_READ_WRITE");
    const auto& operand = operands_.emplace_back(
        DescribedOperand{info.name, &element_type(info.type), static_cast<Access>(info.access),
                         expression_list(info.extents, place, known), expression_list(info.strides, place, known)});
    if (!operand.strides.empty() && operand.strides.size() != operand.extents.size())
      throw UsageError(place, "it needs as many strides as extents");
  }

  // Also gives each leading dimension that was not set its least value.
  Variables variables_of(Problem& problem) const {
    Variables variables = words_;
    for (size_t i = 0; i < options_.size(); ++i) {
      const Option& option = options_[i];
      if (option.role == Role::leading_dimension) {
        const int64_t least = std::max<int64_t>(1, least_values_.at(i)(variables));
        if (problem.leading_dimension(option.name, least) < least)
          problem.require(false, fmt::format("{} must be at least {}", option.name, least));
      }
      const Value& value = problem.arguments()[i];
      if (!option.accepted.contains(value))
        problem.require(false, fmt::format("{} must be in {}", option.name, option.accepted.text()));
      if (option.role == Role::scalar) problem.scalar(option.name);  // it must fit the compute type
      if (option.kind == Kind::integer) variables[option.name] = std::get<int64_t>(value);
      if (option.kind == Kind::choice) variables[option.name] = words_.at(to_text(value));
    }
    return variables;
  }

  static void place(Problem& problem, const DescribedOperand& operand, const Integers& extents, Integers strides) {
    if (std::ranges::any_of(extents, [](int64_t extent) { return extent < 0; }))
      return problem.require(false, fmt::format("the extents of {} must not be negative", operand.name));
    if (strides.empty()) strides = packed_strides(extents);
    OperandSpec spec{operand.name.c_str(), operand.type, {}, operand.access};
    if (const auto layout = blas_layout(extents, strides)) {
      spec.layout = *layout;
    } else {
      std::vector<size_t> last_first(extents.size());
      std::iota(last_first.rbegin(), last_first.rend(), 0);
      spec.tensor = std::make_shared<TensorLayout>(extents, strides, last_first);
      const int64_t length = std::max<int64_t>(1, extents.back());
      spec.layout = {.shape = {extents.back(), spec.tensor->count() / length}, .leading = length};
      if (spec.tensor->overlaps())
        problem.require(false, fmt::format("the elements of {} must not overlap", spec.name));
    }
    problem.add(std::move(spec));
  }

  void describe(Problem& problem) const {
    const Variables variables = variables_of(problem);
    if (legal_if_ && problem.broken_rule().empty() && (*legal_if_)(variables) == 0)
      problem.require(false, legal_if_->text() + " must hold");
    double longest_input = 1;
    double inputs = 0;
    double outputs = 0;
    for (const auto& operand : operands_) {
      const Integers extents = values_of(operand.extents, variables);
      if (problem.broken_rule().empty()) place(problem, operand, extents, values_of(operand.strides, variables));
      if (!problem.broken_rule().empty()) return;
      const auto count = static_cast<double>(problem.operands().back().layout.shape.count());
      if (operand.access != Access::read) outputs += count;
      if (operand.access == Access::write) continue;
      inputs += count;
      for (const int64_t extent : extents) longest_input = std::max(longest_input, static_cast<double>(extent));
    }
    const auto value_or = [&](const std::optional<Expression>& stated, double usual) {
      return stated ? static_cast<double>(std::max<int64_t>(0, (*stated)(variables))) : usual;
    };
    const double terms = value_or(terms_, std::max(longest_input, inputs / std::max(1.0, outputs)));
    problem.set_meaning(make_family_meaning(*code_, problem, terms), value_or(operations_, inputs + outputs));
  }

  std::shared_ptr<FamilyCode> code_;
  Variables words_;
  std::vector<Option> options_;                // the family's own, before a backend narrows them
  std::map<size_t, Expression> least_values_;  // of the leading dimensions, by option
  std::vector<DescribedOperand> operands_;
  std::optional<Expression> legal_if_;
  std::optional<Expression> operations_;
  std::optional<Expression> terms_;
};

}  // namespace

Function function_from(const FamilyInfo& family, const FamilyFunction& info) {
  if (info.name.empty() || std::ranges::count(family.functions, info.name, &FamilyFunction::name) > 1)
    throw UsageError("it needs a name of its own");
  Function function{.space = {info.name, {}},
                    .family = info.generic_name.empty() ? info.name : lower_case(info.generic_name),
                    .summary = info.summary,
                    .family_path = family.path,
                    .has_only_contract = info.has_only_contract};
  // A function's name takes precedence over its family's.
  const auto has_that_name = [&](const FamilyFunction& other) {
    return same_letters(other.name, family.name) || same_letters(other.generic_name, family.name);
  };
  if (std::ranges::none_of(family.functions, has_that_name)) function.group = lower_case(family.name);
  add_family_options(info, function);
  // Shared, since the operands' names must stay where they are when a backend copies the function.
  const auto described = std::make_shared<const DescribedFunction>(family.path, info, function.space);
  function.type = info.compute_type != 0 ? &element_type(info.compute_type) : &described->usual_compute_type();
  function.describe = [described](Problem& problem) { (*described)(problem); };
  return function;
}

}  // namespace ksweep
