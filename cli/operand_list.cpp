// A family from outside, like a description of LAPACK, states its operands' extents as text. Other functions compute
// them, so they are found here by describing sample problems, and taking the simplest formula that fits them all.
#include "cli/operand_list.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <functional>
#include <map>
#include <numeric>

#include "base/random_stream.hpp"
#include "base/text.hpp"
#include "family/added_families.hpp"
#include "function/point.hpp"
#include "function/problem.hpp"
#include "signatures/description.hpp"
#include "space/walk.hpp"

namespace ksweep {
namespace {

std::string access_word(Access access) {
  return access == Access::read ? "read" : access == Access::write ? "write" : "read-write";
}

std::vector<ListedOperand> stated_operands(const Function& function) {
  std::vector<ListedOperand> listed;
  const auto& family = *std::ranges::find(added_families(), function.family_path, &FamilyInfo::path);
  const auto& stated = *std::ranges::find(family.functions, function.space.function, &FamilyFunction::name);
  for (const FamilyOperand& operand : stated.operands) {
    std::string shape;
    int depth = 0;
    for (const auto part : split(operand.extents, ',')) {
      shape += fmt::format("{}{}", shape.empty() ? "" : depth > 0 ? ", " : " x ", part);
      depth += static_cast<int>(std::ranges::count(part, '(') - std::ranges::count(part, ')'));
    }
    if (!operand.strides.empty()) shape += ", with the strides " + operand.strides;
    listed.push_back({operand.name, std::string(element_type(operand.type).name),
                      access_word(static_cast<Access>(operand.access)), shape.empty() ? "1" : shape});
  }
  return listed;
}

std::string described_access(const RoutineDescription& routine, const OperandDescription& operand) {
  const auto phrase = [&](const char* word, FormulaId condition) {
    const std::string& text = routine.formulas[condition.place];
    return text == "1" ? word : fmt::format("{} if {}", word, text);
  };
  if (!operand.writes || operand.is_restored) return phrase("read", operand.reads);
  if (!operand.reads) return phrase("write", operand.writes);
  if (phrase("", operand.reads) == phrase("", operand.writes)) return phrase("read-write", operand.reads);
  return phrase("read", operand.reads) + "; " + phrase("write", operand.writes);
}

// With the names that its extents use.
std::string described_shape(const RoutineDescription& routine, const OperandDescription& operand) {
  using Structure = OperandDescription::Structure;
  if (!operand.rows) return "1";
  std::string shape = routine.formulas[operand.rows.place];
  if (operand.columns) shape += " x " + routine.formulas[operand.columns.place];
  constexpr std::array storages{" (one triangle)", " (a band)", " (one triangle, packed)", " (one triangle, in RFP)"};
  const bool is_triangle = operand.structure != Structure::general && operand.structure != Structure::part;
  if (is_triangle || operand.storage != OperandDescription::Storage::full)
    shape += storages.at(static_cast<size_t>(operand.storage));
  const auto is_in_name = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  for (auto named = routine.named.rbegin(); named != routine.named.rend(); ++named) {
    std::string words = " " + shape + " ";
    std::ranges::replace_if(words, std::not_fn(is_in_name), ' ');
    if (words.find(" " + named->first + " ") != std::string::npos)
      shape += fmt::format("; {} = {}", named->first, routine.formulas[named->second.place]);
  }
  return shape;
}

std::vector<ListedOperand> described_operands(const Signature& signature) {
  std::vector<ListedOperand> listed;
  for (const OperandDescription& operand : signature.description->operands) {
    listed.push_back({operand.parameter.name, std::string(element_type(signature.type_of(operand.parameter)).name),
                      described_access(*signature.description, operand),
                      described_shape(*signature.description, operand)});
  }
  if (signature.result_type() != 0)
    listed.push_back({"result", std::string(element_type(signature.result_type()).name), "write", "1"});
  return listed;
}

// Legal problems with the same flags and random sizes.
class SampleProblems {
 public:
  SampleProblems(const Function& function, Case subject) : function_(&function) {
    constexpr size_t wanted = 24;
    constexpr int most_draws = 600;
    const auto sizes = options_in(function.space, {Role::size, Role::bandwidth});
    const auto increments = options_in(function.space, {Role::increment});
    RandomStream rng{1};
    Problem problem;
    for (int draw = 0; draw < most_draws && samples_.size() < (sizes.empty() ? 1 : wanted); ++draw) {
      for (const size_t size : sizes) subject.set(size, rng.between(2, 40));
      for (const size_t increment : increments) subject.set(increment, rng.between(1, 3));
      problem.resolve(function, subject);
      if (problem.broken_rule().empty()) samples_.push_back({problem.arguments(), problem.operands()});
      if (sizes.empty()) break;
    }
    add_formulas(sizes);
  }

  std::vector<ListedOperand> operands() const {
    std::vector<ListedOperand> listed;
    for (size_t id = 0; !samples_.empty() && id < samples_[0].operands.size(); ++id) {
      const OperandSpec& operand = samples_[0].operands[id];
      listed.push_back({operand.name, type_text(*operand.type), access_word(operand.access), shape_text(id)});
    }
    return listed;
  }

 private:
  struct Sample {
    std::vector<Value> arguments;
    std::vector<OperandSpec> operands;
  };
  struct Formula {
    std::string text;
    std::vector<int64_t> values{};  // by sample
  };

  template <class Compute>
  std::vector<int64_t> for_each_sample(Compute compute) const {
    std::vector<int64_t> values;
    for (const Sample& sample : samples_) values.push_back(compute(sample));
    return values;
  }

  // The simplest come first.
  void add_formulas(const std::vector<size_t>& sizes) {
    const auto name = [&](size_t size) { return function_->space.options[size].name; };
    const auto value = [](const Sample& sample, size_t size) { return std::get<int64_t>(sample.arguments[size]); };
    const auto add = [&](std::string text, auto compute) {
      formulas_.push_back({std::move(text), for_each_sample(compute)});
    };
    for (const size_t a : sizes) add(name(a), [&](const Sample& sample) { return value(sample, a); });
    for (const size_t a : sizes) {
      for (const size_t b : sizes) {
        if (a >= b) continue;
        add(fmt::format("min({}, {})", name(a), name(b)),
            [&](const Sample& sample) { return std::min(value(sample, a), value(sample, b)); });
        add(fmt::format("max({}, {})", name(a), name(b)),
            [&](const Sample& sample) { return std::max(value(sample, a), value(sample, b)); });
      }
    }
    for (const Formula& plain : std::vector(formulas_)) {
      for (int64_t& less : formulas_.emplace_back(Formula{plain.text + " - 1", plain.values}).values) --less;
      for (int64_t& twice : formulas_.emplace_back(Formula{"2 " + plain.text, plain.values}).values) twice *= 2;
    }
  }

  // Empty if no formula fits.
  std::string extent_text(size_t id, int64_t Shape::*extent) const {
    const auto values = for_each_sample([&](const Sample& sample) { return sample.operands[id].layout.shape.*extent; });
    if (std::ranges::count(values, values[0]) == std::ssize(values)) return std::to_string(values[0]);
    const auto found = std::ranges::find(formulas_, values, &Formula::values);
    return found == formulas_.end() ? "" : found->text;
  }

  // Each extent is the product of the options that double it.
  std::string tensor_text(size_t id) const {
    const auto& options = function_->space.options;
    Problem problem;
    problem.resolve(*function_, {&function_->space});
    const auto extents = problem.operands()[id].tensor->extents();
    std::vector<std::string> texts(extents.size());
    for (const size_t option : options_in(function_->space, {Role::size, Role::bandwidth, Role::extra})) {
      const auto* usual = std::get_if<int64_t>(&options[option].default_value);
      if (usual == nullptr) continue;
      problem.resolve(*function_, {&function_->space, {{option, 2 * *usual}}});
      for (size_t i = 0; i < texts.size() && problem.broken_rule().empty(); ++i) {
        if (problem.operands()[id].tensor->extents()[i] != extents[i])
          texts[i] += (texts[i].empty() ? "" : " * ") + options[option].name;
      }
    }
    return fmt::format("{}", fmt::join(texts, " x "));
  }

  std::string shape_text(size_t id) const {
    const OperandSpec& operand = samples_[0].operands[id];
    if (operand.tensor)
      return function_->space.shapes != nullptr ? "a tensor, by --modes and --extents" : tensor_text(id);
    const Shape& shape = operand.layout.shape;
    auto rows = extent_text(id, &Shape::rows);
    const auto columns = extent_text(id, &Shape::columns);
    if (rows == "0" || columns == "0") return "empty";
    if (rows.empty() || columns.empty())
      return shape.is_vector ? "a vector of varying length" : "a matrix of varying shape";
    if (columns == "1") return rows;
    const auto* stored = operand.layout.storage == Storage::band     ? " (a band)"
                         : operand.layout.storage == Storage::packed ? " (one triangle, packed)"
                         : shape.is_full()                           ? ""
                                                                     : " (one triangle)";
    return fmt::format("{} x {}{}", rows, columns, stored);
  }

  // Some functions take their type from a flag.
  std::string type_text(const ElementType& type) const {
    for (const size_t flag : options_in(function_->space, {Role::flag})) {
      if (to_text(samples_[0].arguments[flag]) == type.name) return "as --" + function_->space.options[flag].name;
    }
    return std::string(type.name);
  }

  const Function* function_;
  std::vector<Sample> samples_;
  std::vector<Formula> formulas_;
};

// The flags, and switches that other options depend on, such as the one for a separate output.
std::vector<Axis> axes_of_variants(const OptionSpace& space) {
  std::vector<Axis> axes;
  for (size_t i = 0; i < space.options.size(); ++i) {
    const Option& option = space.options[i];
    const bool is_needed = std::ranges::count(space.options, option.name, &Option::needs) > 0;
    if (option.kind == Kind::choice && !option.is_opt_in && (option.role == Role::flag || is_needed))
      axes.emplace_back(i, option.walk);
  }
  return axes;
}

struct Variant {
  Case flags;
  std::vector<ListedOperand> operands;
};

// The flags, by their places in a variant, that are needed to tell which text holds.
std::vector<size_t> deciding_flags(const std::vector<Variant>& variants, const std::vector<std::string>& texts) {
  std::vector<size_t> deciding(variants[0].flags.settings.size());
  std::iota(deciding.begin(), deciding.end(), 0);
  for (const size_t flag : std::vector(deciding)) {
    auto others = deciding;
    std::erase(others, flag);
    std::map<std::string, std::string> text_by_others;
    bool others_decide = true;
    for (size_t i = 0; i < variants.size() && others_decide; ++i) {
      std::string key;
      for (const size_t other : others) key += to_text(variants[i].flags.settings[other].value) + ' ';
      others_decide = text_by_others.try_emplace(key, texts[i]).first->second == texts[i];
    }
    if (others_decide) deciding = others;
  }
  return deciding;
}

// `texts` has one for each variant. Empty ones are left out.
std::string with_conditions(const std::vector<Variant>& variants, const std::vector<std::string>& texts) {
  const auto deciding = deciding_flags(variants, texts);
  if (deciding.empty()) return texts[0];
  std::vector<std::pair<std::string, std::vector<std::string>>> alternatives;  // all but the last value, and those
  for (size_t i = 0; i < variants.size(); ++i) {
    if (texts[i].empty()) continue;
    std::string start = texts[i] + " if ";
    std::string value;
    for (const size_t flag : deciding) {
      const Setting& setting = variants[i].flags.settings[flag];
      start += (value.empty() ? "" : value + " and ") + variants[i].flags.space->options[setting.option].name + " = ";
      value = to_text(setting.value);
    }
    auto found = std::ranges::find(alternatives, start, [](const auto& entry) { return entry.first; });
    auto& values = (found != alternatives.end() ? *found : alternatives.emplace_back(start, 0)).second;
    if (std::ranges::count(values, value) == 0) values.push_back(value);
  }
  std::vector<std::string> phrases;
  for (const auto& [start, values] : alternatives) phrases.push_back(start + prose_list(values, "or"));
  return fmt::to_string(fmt::join(phrases, "; "));
}

ListedOperand over_all_variants(const std::string& name, const std::vector<Variant>& variants) {
  std::vector<Variant> having;
  std::vector<std::string> types;
  std::vector<std::string> accesses;
  std::vector<std::string> shapes;
  for (const Variant& variant : variants) {
    const auto found = std::ranges::find(variant.operands, name, &ListedOperand::name);
    shapes.push_back(found == variant.operands.end() ? "" : found->shape);
    if (found == variant.operands.end()) continue;
    having.push_back(variant);
    types.push_back(found->type);
    accesses.push_back(found->access);
  }
  return {name, with_conditions(having, types), with_conditions(having, accesses), with_conditions(variants, shapes)};
}

}  // namespace

std::vector<ListedOperand> listed_operands(const Function& function) {
  if (function.describe == nullptr) return {};
  if (!function.family_path.empty()) return stated_operands(function);
  if (const Signature* signature = find_signature(function.space.function);
      signature != nullptr && signature->description != nullptr)
    return described_operands(*signature);
  const ProductWalk combinations(function.space, axes_of_variants(function.space));
  std::vector<Variant> variants;
  for (uint64_t i = 0; i < combinations.size(); ++i) {
    Case flags;
    combinations.write_case(i, flags);
    auto operands = SampleProblems(function, flags).operands();
    if (!operands.empty()) variants.push_back({flags, std::move(operands)});
  }
  if (variants.empty()) return {};
  std::vector<ListedOperand> listed;
  const auto& fullest = std::ranges::max(variants, {}, [](const Variant& variant) { return variant.operands.size(); });
  for (const ListedOperand& operand : fullest.operands) listed.push_back(over_all_variants(operand.name, variants));
  return listed;
}

}  // namespace ksweep
