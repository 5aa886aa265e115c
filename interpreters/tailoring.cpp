// Shows a plugin the outline of each of its functions, and takes its options for them; see <ksweep/tailoring.h>.
#include <deque>

#include "backend/abi_reading.hpp"
#include "backend/call_builder.hpp"
#include "backend/function_amendment.hpp"
#include "base/usage_error.hpp"
#include "function/catalogue.hpp"
#include "ksweep/plugin.hpp"
#include "ksweep/tailoring.h"

namespace ksweep {
namespace {

ksweep_option_effect effect_of(const Function& function, const Option& option) {
  using enum Role;
  // An operator's whole numbers, such as its heads, all show in its operands' extents.
  if (yields_its_name(function) && option.kind == Kind::integer && !option.is_opt_in &&
      (option.role == extra || option.role == bandwidth))
    return KSWEEP_EFFECT_EXTENTS;
  switch (option.role) {
    case flag:
    case bandwidth:
    case scalar:
    case extra: return option.picks_values ? KSWEEP_EFFECT_NONE : KSWEEP_EFFECT_ARGUMENT;
    case size:
    case shape: return KSWEEP_EFFECT_EXTENTS;
    case leading_dimension: return KSWEEP_EFFECT_LEADING_DIMENSION;
    case offset: return KSWEEP_EFFECT_OFFSET;
    case increment: return KSWEEP_EFFECT_INCREMENT;
    case hint: return KSWEEP_EFFECT_HINT;
    default: return KSWEEP_EFFECT_NONE;
  }
}

// Owns what a ksweep_outline points to.
class AbiOutline {
 public:
  explicit AbiOutline(const Function& function) {
    add_example(function, {&function.space});
    for (size_t i = 0; i < function.space.options.size(); ++i) {
      const Option& option = function.space.options[i];
      const auto& text = defaults_.emplace_back(to_text(option.default_value));
      options_.add({KSWEEP_STANDARD_OPTION_SIZE, option.name.c_str(), static_cast<ksweep_option_kind>(option.kind),
                    effect_of(function, option), has_value(option.default_value) ? text.c_str() : nullptr,
                    option.is_opt_in ? 1 : 0, option.walk.size() > 1 ? 1 : 0});
      if (effect_of(function, option) != KSWEEP_EFFECT_ARGUMENT) continue;
      for (const Value& word : option.choices) add_example(function, {&function.space, {{i, word}}});
    }
  }

  ksweep_outline abi(size_t index) const { return {KSWEEP_OUTLINE_SIZE, index, options_.data(), examples_.data()}; }

 private:
  void add_example(const Function& function, const Case& subject) {
    auto& [problem, builder] = calls_.emplace_back();
    problem.resolve(function, subject);
    if (!problem.broken_rule().empty()) return;
    builder.build(problem, 0);
    examples_.add(builder.call());
  }

  std::deque<std::string> defaults_;
  std::deque<std::pair<Problem, CallBuilder>> calls_;
  plugin::detail::PointerArray<ksweep_standard_option> options_;
  plugin::detail::PointerArray<ksweep_call> examples_;
};

const Function& function_named(const std::string& name) {
  if (const Function* function = standard_function(name)) return *function;
  std::vector<std::string> names;
  for (const Function& known : catalogue_outlines()) names.push_back(known.space.function);
  throw UsageError(unknown_name("function", name, names));
}

void tailor(const LoadedBackend& backend, std::vector<FunctionInfo>& functions) {
  const auto plugin = backend.extension<ksweep_tailoring>(KSWEEP_TAILORING);
  for (size_t i = 0; plugin && plugin->tailor != nullptr && i < functions.size(); ++i) {
    FunctionInfo& info = functions[i];
    const AbiOutline owner(function_named(info.name));
    const ksweep_outline outline = owner.abi(i);
    const ksweep_option* const* options = nullptr;
    const char* limits = nullptr;
    ksweep_error error{};
    if (plugin->tailor(backend.abi().state, &outline, &options, &limits, &error) != KSWEEP_OK)
      throw UsageError(message_of(error));
    info.options = read_options(options);
    info.has_previous_options = false;
    info.limits = text_of(limits);
  }
}

const Registered<AmendFunctions> tailoring_entry(0, tailor);

}  // namespace
}  // namespace ksweep
