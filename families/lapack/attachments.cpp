#include "families/lapack/attachments.hpp"

namespace ksweep::lapack {

Arguments::Arguments(Problem& problem, const Signature& signature)
    : problem_(&problem), signature_(&signature), formulas_(*signature.description) {
  using enum OptionDescription::Sort;
  bool has_derived = false;
  for (const OptionDescription& option : description().options) {
    const Value& value = problem.argument(option.name);
    if (const auto* word = std::get_if<Word>(&value)) {
      formulas_.set(option, word->text());
    } else if (std::holds_alternative<Scalar>(value)) {
      formulas_.set(option, problem.scalar(option.name).real());
    } else if (has_value(value) && !(option.sort == index && value == Value(usual_index))) {
      formulas_.set(option.name, std::get<int64_t>(value));
    } else {
      has_derived = true;
    }
  }
  formulas_.derive();
  for (const OptionDescription& option : description().options) {
    if (has_derived && (option.sort == size || option.sort == index))
      problem.settle(option.name, formulas_[option.name]);
  }
}

bool Arguments::has(std::string_view name) const {
  return description().option(name) != nullptr ||
         std::ranges::any_of(description().named, [&](const auto& entry) { return entry.first == name; });
}

}  // namespace ksweep::lapack
