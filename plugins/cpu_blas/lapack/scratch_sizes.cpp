#include "cpu_blas/lapack/scratch_sizes.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include "expression/formulas.hpp"

namespace ksweep::plugin {
namespace {

constexpr int64_t size_to_ask = -1;  // also what makes a call a query

Formulas formulas_of(const RoutineDescription& routine, const Call& call) {
  Formulas formulas(routine);
  for (const OptionDescription& option : routine.options) {
    const ksweep_argument* given = ksweep_find_argument(&call.abi(), option.name.c_str());
    if (given == nullptr) continue;  // the function is made of this routine, and has other options
    if (given->kind == KSWEEP_OPTION_CHOICE) {
      formulas.set(option, std::string_view(given->text));
    } else if (given->kind == KSWEEP_OPTION_INTEGER) {
      formulas.set(option.name, given->integer);
    } else {
      formulas.set(option, given->real);
    }
  }
  formulas.derive();
  return formulas;
}

// lwork measures work, or else the first workspace of its type.
size_t workspace_measured_by(const Parameter& length, std::span<const Parameter> all) {
  for (const bool by_name : {true, false}) {
    const auto found = std::ranges::find_if(all, [&](const Parameter& other) {
      return other.kind == Parameter::Kind::scratch &&
             (by_name ? std::string_view(length.name).substr(1) == other.name : other.element == length.element);
    });
    if (found != all.end()) return found - all.begin();
  }
  throw Error(KSWEEP_FAILED, std::string(length.name) + " has no workspace");
}

int64_t elements_of_operands(const Call& call) {
  int64_t elements = 0;
  for (const auto* const* operand = call.abi().operands; *operand != nullptr; ++operand)
    elements += (*operand)->buffer_elements / (*operand)->batch_count;
  return elements;
}

}  // namespace

void ScratchSizes::read_documented(const Signature& called, const Call& call) {
  const auto all = called.parameters;
  const RoutineDescription* text = called.description;
  std::optional<Formulas> formulas;
  sizes_.assign(all.size(), 0);
  for (size_t i = 0; i < all.size(); ++i) {
    if (all[i].kind != Parameter::Kind::scratch && all[i].kind != Parameter::Kind::scratch_size) continue;
    sizes_[i] = all[i].size != nullptr ? all[i].size(call) : size_to_ask;
    for (size_t j = 0; text != nullptr && j < text->parameters.size(); ++j) {
      if (text->parameters[j].name != all[i].name || !text->sizes[j]) continue;
      if (!formulas) formulas = formulas_of(*text, call);
      sizes_[i] = std::max<int64_t>(0, (*formulas)(text->sizes[j]));
    }
  }
  minima_ = sizes_;
  lengths_.resize(all.size());
  std::iota(lengths_.begin(), lengths_.end(), 0);
  for (size_t i = 0; i < all.size(); ++i) {
    const bool is_length =
        all[i].kind == Parameter::Kind::scratch_size && std::string_view(all[i].name).ends_with("work");
    if (!is_length || minima_[i] != size_to_ask) continue;
    const size_t workspace = workspace_measured_by(all[i], all);
    lengths_[workspace] = i;
    sizes_[workspace] = size_to_ask;
  }
  is_asked_.assign(all.size(), false);
  for (size_t i = 0; i < all.size(); ++i)
    is_asked_[i] = all[i].kind == Parameter::Kind::scratch && sizes_[i] == size_to_ask;
  needs_query_ = std::ranges::count(is_asked_, true) > 0;
}

// An answer is taken as it is, so that one which is too small shows. With ample room, some routines take other paths.
void ScratchSizes::take_answer(size_t place, int64_t elements, const Call& call) {
  const auto choice = lengths_[place] != place && call.has("workspace") ? call.text("workspace") : "queried";
  const int64_t least = minima_[place] != size_to_ask ? minima_[place] : elements;
  if (choice == "minimum") elements = least;
  if (choice == "between") elements = std::max(least, (least + elements) / 2);
  if (choice == "ample") elements = 2 * std::max(least, elements) + 3 * elements_of_operands(call);
  sizes_[lengths_[place]] = elements;
  sizes_[place] = std::max<int64_t>(1, elements);  // LAPACK documents max(1, lwork) elements
}

}  // namespace ksweep::plugin
