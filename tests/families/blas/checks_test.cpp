// The checks against plain, correct backends, in this process so that their outputs can be changed.
#include <doctest/doctest.h>

#include <cmath>

#include "function/catalogue.hpp"
#include "plain_backend.hpp"
#include "sweep/function_sweep.hpp"

namespace ksweep::test {
namespace {

double largest_in(const std::vector<Elements>& operands) {
  double largest = 0;
  for (const auto& operand : operands) {
    for (int64_t i = 0; operand.data != nullptr && i < operand.count() * operand.members; ++i) {
      if (is_finite(operand.get(i))) largest = std::max(largest, std::abs(operand.get(i)));
    }
  }
  return largest;
}

// Beyond any bound that the case may have: the next number if it is exact, or else the square root of the roundoff
// times the largest number in sight. Outputs near the ends of the range are made NaN.
Scalar disturbed(const PlainBackend& backend, const Problem& problem, const Elements& output, Scalar value,
                 bool is_exact) {
  const ElementType& type = *output.type;
  if (type.is_integer) return value + 1.0;
  if (is_exact) return value + std::max(std::abs(value.real()) * 2 * type.unit_roundoff(), type.smallest_subnormal());
  if (problem.data_kind() > DataKind::ties) return std::nan("");
  const double input = std::max(1.0, largest_in(backend.inputs));
  const double scale =
      std::max(largest_in(backend.outputs), problem.data_kind() == DataKind::exact ? input * input : input);
  return value + 16 * std::sqrt(type.unit_roundoff()) * scale;
}

void check_one_case(PlainBackend& backend, const OfferedFunctions::Entry& entry, const Function& function,
                    RandomStream& rng) {
  Case subject;
  FunctionSweep(function, {}, {.seed = rng.next(), .max_size = 6}).write_case(rng.below(1U << 20U), subject);
  INFO(to_text(subject));
  Problem problem;
  problem.resolve(function, subject);
  REQUIRE(problem.broken_rule() == "");
  backend.call(entry, problem, rng.next());
  const auto check = [&] { return problem.meaning()->check(backend.inputs, backend.outputs, {}); };
  const Verdict verdict = check();
  REQUIRE(verdict.wrong == "");

  // Where NaN is excused, or a negative increment allows two answers, another value may be right too.
  const auto increment = function.space.find("incx");
  const bool has_two_answers =
      increment && !function.space.find("incy") && std::get<int64_t>(subject.get(*increment)) < 0;
  const bool is_search = function.family.starts_with("iam");
  if (problem.data_kind() == DataKind::nonfinite || (is_search && (has_two_answers || verdict.error))) return;
  for (size_t id = 0; id < backend.outputs.size(); ++id) {
    const Elements& output = backend.outputs[id];
    if (problem.operands()[id].access == Access::read) continue;
    for (int64_t at = 0; at < output.count() * output.members; ++at) {
      const Scalar right = output.get(at);
      if (!is_finite(right)) continue;  // an element of rotmg's param that its flag implies
      output.set(at, disturbed(backend, problem, output, right, !verdict.error));
      REQUIRE_MESSAGE(!check().holds(), "changed ", std::string(output.name), " at ", at);
      output.set(at, right);
    }
  }
}

}  // namespace

TEST_CASE("a plain backend passes random cases of all BLAS, and fails them if any one element is changed") {
  const auto reference = system_library("blas/libblas.so.3");
  if (!reference) return;
  // Our own library has the extensions that netlib's lacks, and a rotmg without netlib's fault.
  PlainBackend own(build_path("tests/planted.so"));
  PlainBackend netlib(*reference);
  for (size_t i = 0; i < catalogue().size(); ++i) {
    PlainBackend& backend = own.entry(i).place_in_plugin ? own : netlib;
    const Function& function = catalogue()[i];
    if (function.group != "blas") continue;
    REQUIRE_MESSAGE(backend.entry(i).place_in_plugin, function.space.function);
    RandomStream rng{i};
    for (int draw = 0; draw < 40; ++draw) check_one_case(backend, backend.entry(i), function, rng);
  }
}

TEST_CASE("the smallest subnormal number is not taken for an exact 0") {
  const Function& dgemm =
      *std::ranges::find(catalogue(), "dgemm", [](const Function& one) { return one.space.function; });
  const auto place = [&](const char* name) { return *dgemm.space.find(name); };
  Problem problem;
  problem.resolve(dgemm,
                  {&dgemm.space, {{place("K"), int64_t{0}}, {place("alpha"), Scalar(2)}, {place("beta"), Scalar(0)}}});
  PlainBackend backend(build_path("tests/planted.so"));
  size_t index = 0;
  while (catalogue()[index].space.function != "dgemm") ++index;
  backend.call(backend.entry(index), problem, 1);
  CHECK(problem.meaning()->check(backend.inputs, backend.outputs, {}).holds());
  backend.outputs[2].set(0, dgemm.type->smallest_subnormal());
  CHECK(!problem.meaning()->check(backend.inputs, backend.outputs, {}).holds());
}

TEST_CASE("the product that alpha = 0 hides stays finite in half precision") {
  const Function& hgemm =
      *std::ranges::find(catalogue(), "hgemm", [](const Function& one) { return one.space.function; });
  for (const int64_t length : {1, 7, 513}) {
    const auto place = [&](const char* name) { return *hgemm.space.find(name); };
    Problem problem;
    problem.resolve(hgemm, {&hgemm.space, {{place("K"), length}, {place("alpha"), Scalar(0)}}});
    std::array<Operand, 3> operands;
    std::vector<Elements> inputs;
    for (size_t i = 0; i < operands.size(); ++i) {
      operands.at(i).assign(problem.operands()[i], i, Guard::none, 0);
      inputs.push_back(operands.at(i).input());
    }
    DataSource source(1, DataKind::exact);
    problem.meaning()->fill(inputs, source);
    const double largest_sum = largest_in({inputs[0]}) * largest_in({inputs[1]}) * static_cast<double>(length);
    CHECK(largest_sum > 0);
    CHECK(largest_sum < hgemm.type->largest());
  }
}

}  // namespace ksweep::test
