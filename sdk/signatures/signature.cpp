#include "signatures/signature.hpp"

#include <algorithm>
#include <array>
#include <iterator>

#include "signatures/row.hpp"

namespace ksweep {
namespace {

// In the order of their letters.
constexpr std::array<ksweep_type, 4> precision_types{KSWEEP_TYPE_F32, KSWEEP_TYPE_F64, KSWEEP_TYPE_C32,
                                                     KSWEEP_TYPE_C64};

ksweep_type type_of_parts(ksweep_type type) {
  return type == KSWEEP_TYPE_C32 ? KSWEEP_TYPE_F32 : type == KSWEEP_TYPE_C64 ? KSWEEP_TYPE_F64 : type;
}

}  // namespace

parameters::Table::Table(std::span<const Row> rows) {
  signatures_.reserve(rows.size() * precision_types.size());
  for (const Row& row : rows) {
    const bool has_matrix = std::ranges::any_of(row.parameters, &Parameter::is_matrix);
    for (auto rest = row.precisions; !rest.empty();) {
      const auto precision = take_word(rest);
      const ksweep_type type = precision_types.at(precision_letters.find(precision[0]));
      const bool is_complex = type != type_of_parts(type);
      const char* family = is_complex && row.facts.complex_family != nullptr ? row.facts.complex_family : row.family;
      signatures_.push_back({precision.size() > 1 ? std::string(precision.substr(2)) : std::string(precision) + family,
                             family, type, parameters_in(row, is_complex), has_matrix, row.facts});
    }
  }
}

std::span<const Parameter> parameters::Table::parameters_in(const Row& row, bool is_complex) {
  const auto is_present = [&](const Parameter& parameter) {
    return parameter.presence != (is_complex ? Parameter::Presence::if_real : Parameter::Presence::if_complex);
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
  return parameter.element == Parameter::Element::real ? type_of_parts(type) : type;
}

ksweep_type Signature::result_type() const {
  switch (facts.result) {
    case Returned::nothing: break;
    case Returned::same_type: return type;
    case Returned::real_type: return type_of_parts(type);
    case Returned::double_precision: return KSWEEP_TYPE_F64;
    case Returned::index: return KSWEEP_TYPE_I64;
  }
  return 0;
}

char Signature::precision_letter() const {
  return parameters::precision_letters.at(std::ranges::find(precision_types, type) - precision_types.begin());
}

const Signature* find_signature(std::string_view name) {
  for (const auto table : {blas_signatures, lapack_signatures}) {
    const auto found = std::ranges::find(table(), name, &Signature::name);
    if (found != table().end()) return &*found;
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
