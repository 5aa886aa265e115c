#include "signatures/signature.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <iterator>

#include "ksweep/element_type.hpp"
#include "signatures/row.hpp"

namespace ksweep {

std::vector<FlagWord> flag_words(std::string_view list) {
  std::vector<FlagWord> words;
  while (!list.empty()) {
    const auto item = list.substr(0, list.find(','));
    list.remove_prefix(std::min(list.size(), item.size() + 1));
    const auto word = item.substr(0, item.find('='));
    const auto value = word == item ? word : item.substr(word.size() + 1);
    if (word.empty() || value.empty()) throw std::logic_error("a flag has an empty word");
    int number = 0;
    const auto* const end = value.data() + value.size();
    const bool is_number = std::from_chars(value.data(), end, number).ptr == end;
    const char letter = value.size() == 3 && value[0] == '\'' ? value[1] : value[0];
    words.push_back({word, is_number ? number : std::toupper(letter), !is_number});
  }
  return words;
}

std::optional<int> Parameter::value_of(std::string_view word) const {
  const auto all = flag_words(words);
  const auto found = std::ranges::find(all, word, &FlagWord::word);
  return found != all.end() ? std::optional(found->value) : std::nullopt;
}

std::optional<std::string_view> Parameter::word_of(int value) const {
  const auto all = flag_words(words);
  const auto found = std::ranges::find(all, kind == Kind::flag ? std::toupper(value & 0xFF) : value, &FlagWord::value);
  return found != all.end() ? std::optional(found->word) : std::nullopt;
}

parameters::Table::Table(std::span<const Row> rows) {
  signatures_.reserve(rows.size() * precision_letters.size());
  for (const Row& row : rows) {
    const bool has_matrix = std::ranges::any_of(row.parameters, &Parameter::is_matrix);
    for (auto rest = row.precisions; !rest.empty();) {
      const auto precision = take_word(rest);
      const ksweep_type type = element_type_of_letter(precision[0]).abi;
      const char* family =
          is_complex(type) && row.facts.complex_family != nullptr ? row.facts.complex_family : row.family;
      signatures_.push_back({precision.size() > 1 ? std::string(precision.substr(2)) : std::string(precision) + family,
                             family, row.family, type, parameters_in(row, is_complex(type)), has_matrix, row.facts});
    }
  }
}

std::span<const Parameter> parameters::Table::parameters_in(const Row& row, bool for_complex) {
  const auto is_present = [&](const Parameter& parameter) {
    return parameter.presence != (for_complex ? Parameter::Presence::if_real : Parameter::Presence::if_complex);
  };
  if (std::ranges::all_of(row.parameters, is_present)) return row.parameters;
  std::ranges::copy_if(row.parameters, std::back_inserter(selections_.emplace_back()), is_present);
  return selections_.back();
}

const Parameter* Signature::find(std::string_view parameter) const {
  const auto found = std::ranges::find(parameters, parameter, &Parameter::name);
  return found == parameters.end() ? nullptr : &*found;
}

bool Signature::takes(Parameter::Kind kind) const { return std::ranges::count(parameters, kind, &Parameter::kind) > 0; }

ksweep_type Signature::type_of(const Parameter& parameter) const {
  switch (parameter.element) {
    case Parameter::Element::same: break;
    case Parameter::Element::real: return real_type(type);
    case Parameter::Element::integer: return KSWEEP_TYPE_I32;
    case Parameter::Element::letter: return KSWEEP_TYPE_I8;
    case Parameter::Element::single_precision: return is_complex(type) ? KSWEEP_TYPE_C32 : KSWEEP_TYPE_F32;
    case Parameter::Element::double_precision: return is_complex(type) ? KSWEEP_TYPE_C64 : KSWEEP_TYPE_F64;
  }
  return type;
}

ksweep_type Signature::result_type() const {
  switch (facts.result) {
    case Returned::nothing: break;
    case Returned::same_type: return type;
    case Returned::real_type: return real_type(type);
    case Returned::double_precision: return KSWEEP_TYPE_F64;
    case Returned::index: return KSWEEP_TYPE_I64;
  }
  return 0;
}

bool Signature::returns_complex() const { return facts.result == Returned::same_type && is_complex(type); }

const Signature* find_signature(std::string_view name) {
  for (const auto table : {blas_signatures, lapack_outlines}) {
    const auto found = std::ranges::find(table(), name, &Signature::name);
    if (found != table().end()) return &completed(*found);
  }
  return nullptr;
}

const Signature* find_signature(std::string_view family, ksweep_type type) {
  const Signature* outline = find_outline(family, type);
  return outline != nullptr ? &completed(*outline) : nullptr;
}

const Signature* find_outline(std::string_view family, ksweep_type type) {
  for (const auto table : {blas_signatures, lapack_outlines}) {
    for (const Signature& signature : table()) {
      if (signature.type == type && (signature.family == family || signature.real_family == family)) return &signature;
    }
  }
  return nullptr;
}

std::vector<const Signature*> signatures_of(std::string_view family) {
  std::vector<const Signature*> found;
  for (const auto table : {blas_signatures, lapack_outlines}) {
    for (const Signature& signature : table()) {
      if (signature.family == family) found.push_back(&completed(signature));
    }
    if (!found.empty()) break;
  }
  return found;
}

}  // namespace ksweep
