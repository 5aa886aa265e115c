// Each row of the table against the function that the host checks under that name.
#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <set>

#include "backend/call_builder.hpp"
#include "function/catalogue.hpp"
#include "ksweep/plugin.hpp"
#include "signatures/row.hpp"

namespace ksweep::test {
namespace {

using Kind = Parameter::Kind;

// What the signature says of a parameter that is not so in a call of its function, or nothing.
std::string disagreement(const Signature& signature, const Parameter& parameter, const plugin::Call& call) {
  const ksweep_argument* option = ksweep_find_argument(&call.abi(), parameter.name);
  const ksweep_operand* operand = ksweep_find_operand(&call.abi(), parameter.name);
  if (parameter.is_option()) {
    const ksweep_option_kind scalar =
        is_complex(signature.type_of(parameter)) ? KSWEEP_OPTION_COMPLEX : KSWEEP_OPTION_REAL;
    const ksweep_option_kind kind = parameter.kind == Kind::integer  ? KSWEEP_OPTION_INTEGER
                                    : parameter.kind == Kind::scalar ? scalar
                                                                     : KSWEEP_OPTION_CHOICE;
    return option == nullptr ? "is no option" : option->kind != kind ? "is an option of another kind" : "";
  }
  if (parameter.size != nullptr && parameter.size(call) < 0) return "has a negative size";
  if (!parameter.is_operand() && parameter.kind != Kind::info) return operand != nullptr ? "is an operand" : "";
  if (operand == nullptr) return "is no operand";
  if (parameter.kind == Kind::number && operand->access != KSWEEP_READ) return "is written";
  const bool has_integers = parameter.element == Parameter::Element::integer;
  return has_integers != (operand->type == KSWEEP_TYPE_I32) ? "has elements of another type" : "";
}

std::vector<std::string> disagreements(const Signature& signature) {
  const auto function =
      std::ranges::find(catalogue(), signature.name, [](const Function& each) { return each.space.function; });
  if (function == catalogue().end()) return {"there is no such function"};
  const Case subject{&function->space};
  Problem problem;
  problem.resolve(*function, subject);
  if (!problem.broken_rule().empty()) return {problem.broken_rule()};
  CallBuilder builder;
  builder.build(problem, 0);
  const plugin::Call call(builder.call());

  std::vector<std::string> found;
  for (const Parameter& parameter : signature.parameters) {
    const std::string text = disagreement(signature, parameter, call);
    if (!text.empty()) found.push_back(parameter.name + (" " + text));
  }
  for (const auto* const* operand = call.abi().operands; *operand != nullptr; ++operand) {
    const std::string name = (*operand)->name;
    if (name != "result" && !signature.takes(name)) found.push_back(name + " is not passed");
  }
  const ksweep_operand* result = ksweep_find_operand(&call.abi(), "result");
  if ((result != nullptr ? result->type : 0) != signature.result_type()) found.emplace_back("the result differs");
  if (call.has("sameInputs") != signature.facts.may_share_inputs) found.emplace_back("sameInputs differs");
  return found;
}

}  // namespace

TEST_CASE("every signature agrees with its function's options and operands") {
  std::set<std::string> names;
  for (const auto table : {blas_signatures, lapack_signatures}) {
    for (const Signature& signature : table()) {
      CAPTURE(signature.name);
      CHECK(names.insert(signature.name).second);
      for (const std::string& text : disagreements(signature)) FAIL_CHECK(text);
      for (const char* other : {signature.facts.blocked_family, signature.facts.made_of})
        CHECK((other == nullptr || find_signature(other, signature.type) != nullptr));
    }
  }
}

TEST_CASE("a signature that does not fit its function is noticed") {
  using namespace parameters;
  Signature wrong = *find_signature("zaxpy");
  const std::array list{K, real_alpha, x, incx, A, lda};
  wrong.parameters = list;
  CHECK(disagreements(wrong) == std::vector<std::string>{"K is no option", "alpha is an option of another kind",
                                                         "A is no operand", "lda is no option", "y is not passed"});
}

// In the table these run at compile time.
TEST_CASE("a row that breaks a rule is refused") {
  using namespace parameters;
  const auto check = [](const Row& row, bool is_blas) { check_rows({&row, 1}, is_blas); };
  CHECK_NOTHROW(check({"geam", "s d", {M, N, A, lda}, {RowMajor::nothing_more}}, true));
  CHECK_THROWS_WITH(check({"geam", "s d", {M, N, A, lda}}, true), doctest::Contains("row-major rule"));
  CHECK_THROWS_WITH(check({"f", "sd", {N}}, false), doctest::Contains("a precision is"));
  CHECK_THROWS_WITH(check({"f", "s", {N, N}}, false), doctest::Contains("twice"));
  CHECK_THROWS_WITH(check({"f", "s", {N, A, info}}, false), doctest::Contains("leading dimension"));
  CHECK_THROWS_WITH(check({"f", "s", {N, x}}, false), doctest::Contains("increment"));
  CHECK_THROWS_WITH(check({"f", "s", {N, work}}, false), doctest::Contains("a workspace has a size"));
  CHECK_THROWS_WITH(check({"f", "s", {N, work, lwork, liwork}}, false), doctest::Contains("has its workspace"));
}

TEST_CASE("a row gives each precision its name and its own parameters") {
  CHECK(find_signature("syev", KSWEEP_TYPE_C64) == find_signature("zheev"));
  CHECK(find_signature("zheev")->takes("rwork"));
  CHECK_FALSE(find_signature("dsyev")->takes("rwork"));
  CHECK(signatures_of("scal").back()->name == "zdscal");
  CHECK(find_signature("dznrm2")->result_type() == KSWEEP_TYPE_F64);
}

}  // namespace ksweep::test
