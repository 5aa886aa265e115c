// The families describe operands, and the plugins pass them by the signatures, so the two must agree.
#include <doctest/doctest.h>

#include <set>

#include "function/catalogue.hpp"
#include "function/point.hpp"
#include "function/problem.hpp"
#include "signatures/signature.hpp"
#include "space/walk.hpp"

namespace ksweep::test {
namespace {

void check_operand(const OperandSpec& operand, const Signature& signature) {
  using enum Parameter::Kind;
  CAPTURE(std::string(operand.name));
  if (operand.returned_by_value) {
    CHECK(operand.type->abi == signature.result_type());
    return;
  }
  const Parameter* parameter = signature.find(operand.name);
  REQUIRE(parameter != nullptr);
  CHECK((parameter->is_operand() || parameter->kind == info));
  if (signature.description != nullptr) return;  // which states the layout and the parameter at once
  const Layout& layout = operand.layout;
  CHECK((parameter->kind == packed_matrix) == (layout.storage == Storage::packed));
  if (parameter->is_matrix() || parameter->kind == vector) {
    CHECK(layout.shape.is_vector == (parameter->kind == vector));
    CHECK(operand.type->abi == signature.type);
  } else {
    CHECK(layout.shape.columns == 1);
    CHECK(layout.step == 1);
  }
  if (parameter->kind == number) CHECK((layout.shape.count() == 1 && operand.access == Access::read));
}

void check_operands(const Problem& problem, const Signature& signature) {
  std::set<std::string> names;
  for (const OperandSpec& operand : problem.operands()) {
    check_operand(operand, signature);
    CHECK(names.insert(operand.name).second);
  }
  CHECK(names.contains("result") == (signature.result_type() != 0));
  for (const Parameter& parameter : signature.parameters) {
    CAPTURE(std::string(parameter.name));
    if (parameter.is_operand()) CHECK(names.contains(parameter.name));
    if (parameter.is_option()) CHECK(problem.has(parameter.name));
  }
}

}  // namespace

TEST_CASE("every signature has a function, whose operands are the signature's for all its flags") {
  for (const auto* table : {&blas_signatures(), &lapack_signatures()}) {
    for (const Signature& signature : *table) {
      CAPTURE(signature.name);
      const auto name_of = [](const Function& function) { return function.space.function; };
      const auto function = std::ranges::find(catalogue(), signature.name, name_of);
      REQUIRE(function != catalogue().end());
      CHECK(function->type->abi == signature.type);
      std::vector<Axis> flags;
      for (const size_t flag : options_in(function->space, {Role::flag}))
        flags.emplace_back(flag, function->space.options[flag].choices);
      const ProductWalk combinations(function->space, flags);
      int legal = 0;
      for (uint64_t i = 0; i < combinations.size(); ++i) {
        Case subject;
        combinations.write_case(i, subject);
        Problem problem;
        problem.resolve(*function, subject);
        if (!problem.broken_rule().empty()) continue;
        ++legal;
        check_operands(problem, signature);
      }
      CHECK(legal > 0);
    }
  }
}

}  // namespace ksweep::test
