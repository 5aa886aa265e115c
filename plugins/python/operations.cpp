#include "python/operations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <limits>

#include "ksweep/family.hpp"
#include "python/statement.hpp"

namespace ksweep::plugin::python {
namespace {

ksweep_type type_named(const std::string& type_name, const std::string& name) {
  if (const ElementType* type = find_element_type(type_name)) return type->abi;
  std::string known;
  for (const ElementType& type : element_types) known += fmt::format("{}{}", known.empty() ? "" : ", ", type.name);
  throw Error(KSWEEP_INVALID, fmt::format("{} has the unknown type '{}'; there are {}", name, type_name, known));
}

// Sizes start at 1 unless they are stated, since most references are not written for empty arrays.
std::vector<family::Option> options_of(const Object& operation) {
  std::vector<family::Option> options;
  for (const auto& size : operation["sizes"].texts()) options.push_back({size, KSWEEP_ROLE_SIZE, "16", "a size", "1:"});
  for (const Statement& statement : statements_of(operation)) {
    const bool is_open_range = statement.text.ends_with(':') || statement.text.starts_with(':');
    const auto size = std::ranges::find(options, statement.name, &family::Option::name);
    if (size != options.end()) {
      size->default_value = statement.first.empty() ? "1" : statement.first;
      size->accepts = statement.text;
      size->walk = statement.text.find(':') == std::string::npos ? statement.text : "";
    } else if (statement.kind == KSWEEP_OPTION_CHOICE) {
      options.push_back({statement.name, KSWEEP_ROLE_FLAG, statement.first, "a flag", statement.text});
    } else if (statement.kind == KSWEEP_OPTION_INTEGER) {
      options.push_back({statement.name, KSWEEP_ROLE_INTEGER, statement.first, "an integer", statement.text,
                         is_open_range ? "" : statement.text});
    } else {
      const ksweep_role role =
          statement.kind == KSWEEP_OPTION_REAL ? KSWEEP_ROLE_REAL_SCALAR : KSWEEP_ROLE_COMPLEX_SCALAR;
      options.push_back({statement.name, role, statement.first, "a scalar", "", statement.text});
    }
  }
  return options;
}

// Calls a method of the package's Operation with the options, the operands' values, and one number.
void call_method(const Object& method, const family::Problem& problem, const Object& number) {
  const ksweep_call& call = problem.abi();
  const Object options = Object::dictionary();
  for (const auto* argument = call.arguments; *argument != nullptr; ++argument)
    options.set(Object::of((*argument)->name), value_of(**argument, call.compute_type));
  const Object operands = Object::dictionary();
  for (const auto* place = call.operands; *place != nullptr; ++place) {
    const ksweep_operand& operand = **place;
    const ElementType& type = element_type(operand.type);
    const ksweep_values& values = problem.values(operand.name);
    const auto memory = [&](double* numbers, int parts) {
      return numbers != nullptr ? Object::memory(numbers, values.count * parts * sizeof(double)) : Object::none();
    };
    const std::span extents(operand.extents, operand.form == KSWEEP_FORM_SCALAR ? 0 : operand.rank);
    operands.set(Object::of(operand.name),
                 Object::tuple(Object::tuple_of(extents), Object::of(type.name), memory(values.input, type.parts),
                               memory(values.output, type.parts), memory(values.bound, 1)));
  }
  method(options, operands, number);
}

family::Function function_of(const Object& operation, const std::string& name, ksweep_type type) {
  family::Function function{.name = name,
                            .summary = operation["summary"].text(),
                            .options = options_of(operation),
                            .legal_if = operation["legal_if"].text(),
                            .operations = operation["operations"].text(),
                            .terms = operation["terms"].text(),
                            .data = operation["data"].text()};
  for (const auto& operand : operation["operands"].items()) {
    const auto own_type = operand["type"].text();
    const ksweep_access access =
        (operand["is_input"].is_true() ? KSWEEP_READ : 0) | (operand["is_output"].is_true() ? KSWEEP_WRITE : 0);
    function.operands.push_back({operand["name"].text(), own_type.empty() ? type : type_named(own_type, name), access,
                                 operand["extents"].text()});
  }
  function.reference = [method = operation["reference"]](const family::Problem& problem) {
    const Lock lock;
    call_method(method, problem, Object::of(problem.unit_roundoff()));
  };
  if (operation["make_inputs"].is_none()) return function;
  function.fill = [method = operation["fill"]](const family::Problem& problem) {
    const Lock lock;
    call_method(method, problem, Object::of(problem.random_below(std::numeric_limits<int64_t>::max())));
  };
  return function;
}

struct NamedFamily {
  NamedFamily(std::string its_name, std::vector<family::Function> functions)
      : name(std::move(its_name)), family(name.c_str(), std::move(functions)) {}

  std::string name;
  family::Family family;
};

}  // namespace

const ksweep_family* family_of(const std::string& path) {
  if (!is_in_interpreter()) throw Error(KSWEEP_FAILED, "this process is not a Python interpreter");
  const Lock lock;
  static auto& families = *new std::map<std::string, NamedFamily>;  // never destroyed, since the interpreter ends first
  if (const auto known = families.find(path); known != families.end()) return known->second.family.abi();
  std::vector<family::Function> functions;
  for (const auto& operation : runtime()["operations_of"](Object::of(path)).items()) {
    const auto name = operation["name"].text();
    const auto types = operation["types"].texts();
    for (const auto& type : types) {
      const bool is_plain = types.size() == 1 || type == "f32";
      functions.push_back(function_of(operation, is_plain ? name : name + "_" + type, type_named(type, name)));
    }
  }
  return families.try_emplace(path, std::filesystem::path(path).stem(), std::move(functions))
      .first->second.family.abi();
}

}  // namespace ksweep::plugin::python
