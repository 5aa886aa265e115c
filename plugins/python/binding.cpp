#include "python/binding.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <strings.h>

#include <algorithm>
#include <numeric>

namespace ksweep::plugin::python {
namespace {

// The name itself, or else one that differs only in case. Empty if there is neither.
std::string matching(const std::string& name, const std::vector<std::string>& known) {
  if (std::ranges::count(known, name) > 0) return name;
  const auto found =
      std::ranges::find_if(known, [&](const auto& other) { return strcasecmp(name.c_str(), other.c_str()) == 0; });
  return found != known.end() ? *found : "";
}

std::string limit_text(const std::string& option, const std::string& values) {
  const size_t colon = values.find(':');
  if (colon == std::string::npos || values.find_first_of(":,", colon + 1) != std::string::npos ||
      values.find(',') < colon)
    return fmt::format("{} = {}", option, values);
  const auto least = values.substr(0, colon);
  const auto most = values.substr(colon + 1);
  if (most.empty()) return fmt::format("{} >= {}", option, least);
  return fmt::format("{}{}{} <= {}", least, least.empty() ? "" : " <= ", option, most);
}

class Binder {
 public:
  Binder(const Declaration& declaration, const ksweep_outline& outline) : declaration_(&declaration) {
    for (const auto* option = outline.options; *option != nullptr; ++option) {
      options_.push_back(*option);
      option_names_.emplace_back((*option)->name);
    }
    for (const auto* example = outline.examples; *example != nullptr; ++example) {
      for (const auto* operand = (*example)->operands; *operand != nullptr; ++operand) {
        operands_.push_back(*operand);
        if (std::ranges::count(operand_names_, (*operand)->name) == 0) operand_names_.emplace_back((*operand)->name);
      }
    }
  }

  Binding finish() {
    for (const auto& statement : declaration_->statements) add_statement(statement);
    for (const auto& name : declaration_->parameters) add_parameter(name);
    if (std::ranges::none_of(binding_.parameters, &Binding::Parameter::is_operand))
      fail("has no parameter that is an operand; " + known_names());
    if (has_option("modes") && !takes("modes") && !stated_.contains("modes")) fail("needs the parameter modes");
    for (const auto* option : options_) narrow(*option);
    std::ranges::move(own_options_, std::back_inserter(binding_.options));
    if (holds_layouts_) limits_.emplace_back(stated_layout_ ? "otherwise contiguous operands" : "contiguous operands");
    for (size_t i = 0; i < limits_.size(); ++i)
      binding_.limits += (i == 0 ? "" : i + 1 < limits_.size() ? ", " : " and ") + limits_[i];
    return std::move(binding_);
  }

 private:
  [[noreturn]] void fail(const std::string& problem) const {
    throw Error(KSWEEP_INVALID, fmt::format("{}, as {}, {}", declaration_->code_name, declaration_->function, problem));
  }

  std::string known_names() const {
    std::vector<std::string> names;
    for (const auto* option : options_) {
      if (option->effect == KSWEEP_EFFECT_ARGUMENT ? option->is_varied != 0 : option->effect == KSWEEP_EFFECT_EXTENTS)
        names.emplace_back(option->name);
    }
    return fmt::format("the operands are {}, and the options include {}", fmt::join(operand_names_, ", "),
                       fmt::join(names, ", "));
  }

  bool has_option(const std::string& name) const { return std::ranges::count(option_names_, name) > 0; }
  bool takes(const std::string& name) const {
    return std::ranges::count(binding_.parameters, name, &Binding::Parameter::meaning) > 0;
  }
  // Whether the function has the operand, and it is like this in every example.
  bool is_always(const std::string& name, const std::function<bool(const ksweep_operand&)>& is_so) const {
    return std::ranges::count(operand_names_, name) > 0 && std::ranges::all_of(operands_, [&](const auto* operand) {
             return operand->name != name || is_so(*operand);
           });
  }

  // A statement about a parameter that ksweep does not know makes an option of it, such as a block size.
  void add_statement(const Statement& statement) {
    const bool is_parameter = std::ranges::count(declaration_->parameters, statement.name) > 0;
    if (const auto option = matching(statement.name, option_names_); !option.empty()) {
      stated_[option] = statement.text;
    } else if (is_parameter && matching(statement.name, operand_names_).empty()) {
      own_options_.push_back({.name = statement.name,
                              .kind = statement.kind,
                              .accepts = statement.kind == KSWEEP_OPTION_CHOICE ? statement.text : "",
                              .walk = statement.text,
                              .default_value = statement.first,
                              .help = "a parameter of " + declaration_->code_name});
    } else {
      fail(fmt::format("is given values for {}, which is no option; {}", statement.name, known_names()));
    }
  }

  void add_parameter(const std::string& name) {
    auto known = operand_names_;
    known.insert(known.end(), option_names_.begin(), option_names_.end());
    for (const auto& own : own_options_) known.push_back(own.name);
    const bool is_required = std::ranges::count(declaration_->required, name) > 0;
    const auto meaning = matching(name, known);
    if (meaning.empty() && is_required) fail(fmt::format("has the unknown parameter {}; {}", name, known_names()));
    if (meaning.empty() || (meaning != name && !is_required && std::ranges::count(operand_names_, meaning) == 0))
      return;
    binding_.parameters.push_back({name, meaning, std::ranges::count(operand_names_, meaning) > 0});
  }

  // A view can apply transA if A is a plain input. In gemv, M and N would then no longer be its extents.
  std::vector<std::string> operands_transposed_by(const std::string& option) const {
    const auto is_plain_input = [](const ksweep_operand& operand) {
      return operand.form == KSWEEP_FORM_WHOLE && operand.access == KSWEEP_READ;
    };
    constexpr std::string_view prefix = "trans";
    if (!option.starts_with(prefix) || takes(option) || (!has_option("K") && (takes("M") || takes("N")))) return {};
    std::vector operands{option.substr(prefix.size())};
    if (!is_always(operands[0], is_plain_input)) return {};
    if (!has_option("transB") && is_always("B", is_plain_input)) operands.emplace_back("B");
    return operands;
  }

  // If the option only says where elements lie: its value for contiguous operands. Otherwise nothing.
  std::optional<std::string> contiguous_value(const ksweep_standard_option& option) const {
    const std::string name = option.name;
    if (option.effect == KSWEEP_EFFECT_LEADING_DIMENSION) return "least";
    if (option.kind == KSWEEP_OPTION_INTEGER_LIST && name.starts_with("strides")) return "";
    const auto has_plain_strides = [](const auto* operand) { return operand->form < KSWEEP_FORM_PACKED; };
    if (name == "order" && std::ranges::all_of(operands_, has_plain_strides)) return "row";
    const bool is_increment = option.effect == KSWEEP_EFFECT_INCREMENT &&
                              !matching(name.substr(std::min<size_t>(3, name.size())), operand_names_).empty();
    const bool is_placement = option.effect == KSWEEP_EFFECT_OFFSET || is_increment || name == "layout" ||
                              name.starts_with("pad_") || (name.starts_with("stride") && has_option("batching")) ||
                              !operands_transposed_by(name).empty();
    return is_placement && option.default_value != nullptr ? std::optional(option.default_value) : std::nullopt;
  }

  // For an option that the function does not take: its one value, or nothing if it is free.
  std::optional<std::string> held_value(const ksweep_standard_option& option) const {
    const std::string name = option.name;
    if (option.effect == KSWEEP_EFFECT_NONE || option.effect == KSWEEP_EFFECT_EXTENTS || name == "sameInputs")
      return std::nullopt;
    // Where it scales the old output, a function without it computes only the new one.
    if (name == "beta" && !has_option("gamma")) return "0";
    // Attention with no `scale` has the usual one built in.
    if (name == "usual_scale") return takes("scale") ? std::nullopt : std::optional("true");
    if (name == "scale" && has_option("usual_scale")) return std::nullopt;
    if (option.default_value == nullptr) fail("needs the parameter " + name);
    return option.default_value;
  }

  void accept(const std::string& name, const std::string& values, const std::string& walk = "") {
    binding_.options.push_back({.name = name, .accepts = values, .walk = walk});
    if (values == "least") binding_.unpadded_operands.insert(matching(name.substr(2), operand_names_));
  }

  void narrow(const ksweep_standard_option& option) {
    const std::string name = option.name;
    for (const auto& operand : operands_transposed_by(name)) binding_.transposing_options[operand] = name;
    const auto stated = stated_.find(name);
    const auto contiguous = contiguous_value(option);
    if (name == "batch" && option.is_opt_in != 0) binding_.has_batch_dimension = takes(name) || stated != stated_.end();

    if (stated != stated_.end()) {
      // Listed values are all tried. A range only narrows the usual ones.
      accept(name, stated->second, stated->second.find(':') == std::string::npos ? stated->second : "");
      limits_.push_back(limit_text(name, stated->second));
      stated_layout_ |= contiguous.has_value();
    } else if (contiguous && declaration_->wants_contiguous) {
      contiguous->empty() ? binding_.empty_lists.push_back(name) : accept(name, *contiguous);
      holds_layouts_ = true;
    } else if (contiguous && option.effect == KSWEEP_EFFECT_INCREMENT && !declaration_->takes_negative_strides) {
      accept(name, "0:");
      limits_.push_back(name + " >= 0");
    } else if (const auto held = contiguous || takes(name) ? std::nullopt : held_value(option); !held) {
      if (option.is_opt_in != 0) accept(name, "");
    } else if (option.is_opt_in == 0 || *held != option.default_value) {
      accept(name, *held);
      if (option.is_varied != 0 && option.effect != KSWEEP_EFFECT_HINT)
        limits_.push_back(fmt::format("{} = {}", name, *held));
    }
  }

  const Declaration* declaration_;
  std::vector<const ksweep_standard_option*> options_;
  std::vector<std::string> option_names_;
  std::vector<const ksweep_operand*> operands_;  // of all the examples
  std::vector<std::string> operand_names_;
  std::map<std::string, std::string> stated_;
  std::vector<Option> own_options_;
  std::vector<std::string> limits_;
  bool holds_layouts_ = false;
  bool stated_layout_ = false;
  Binding binding_;
};

}  // namespace

Binding bind(const Declaration& declaration, const ksweep_outline& outline) {
  return Binder(declaration, outline).finish();
}

void require_supported(const Declaration& declaration, const Binding& binding, const Call& call) {
  const auto decline = [](const std::string& reason) { throw Error(KSWEEP_UNSUPPORTED, reason); };
  for (const auto& option : binding.empty_lists) {
    if (!call.list(option.c_str()).empty()) decline("the function takes only contiguous operands");
  }
  for (const auto* place = call.abi().operands; *place != nullptr; ++place) {
    const ksweep_operand& operand = **place;
    const std::span extents(operand.extents, operand.rank);
    const std::span strides(operand.strides, operand.rank);
    if (operand.form == KSWEEP_FORM_REARRANGED) decline("a view cannot show an operand whose layout changes");
    if (!declaration.takes_negative_strides && std::ranges::any_of(strides, [](int64_t stride) { return stride < 0; }))
      decline("PyTorch has no negative strides");
    const auto is_packed_along = [&](size_t inner) {
      return strides[inner] == 1 && strides[1 - inner] <= std::max<int64_t>(1, extents[inner]);
    };
    if (operand.rank == 2 && binding.unpadded_operands.contains(operand.name) && !is_packed_along(0) &&
        !is_packed_along(1))
      decline(fmt::format("the function takes no padding in {}", operand.name));
  }
}

}  // namespace ksweep::plugin::python
