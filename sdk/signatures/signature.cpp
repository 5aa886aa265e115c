#include "signatures/signature.hpp"

#include <algorithm>
#include <iterator>

#include "ksweep/element_type.hpp"
#include "signatures/row.hpp"

namespace ksweep {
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
  if (parameter.element == Parameter::Element::integer) return KSWEEP_TYPE_I32;
  return parameter.element == Parameter::Element::real ? real_type(type) : type;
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
  for (const auto table : {blas_signatures, lapack_signatures}) {
    const auto found = std::ranges::find(table(), name, &Signature::name);
    if (found != table().end()) return &*found;
  }
  return nullptr;
}

const Signature* find_signature(std::string_view family, ksweep_type type) {
  for (const auto table : {blas_signatures, lapack_signatures}) {
    for (const Signature& signature : table()) {
      if (signature.type == type && (signature.family == family || signature.real_family == family)) return &signature;
    }
  }
  return nullptr;
}

std::vector<const Signature*> signatures_of(std::string_view family) {
  std::vector<const Signature*> found;
  for (const auto table : {blas_signatures, lapack_signatures}) {
    for (const Signature& signature : table()) {
      if (signature.family == family) found.push_back(&signature);
    }
    if (!found.empty()) break;
  }
  return found;
}

}  // namespace ksweep
