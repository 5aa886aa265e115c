// Large inexact outputs are screened, or compared in tiles. That must let through nothing that is beyond its bound.
#include <doctest/doctest.h>

#include <map>

#include "base/parallel.hpp"
#include "families/common/product/screen.hpp"
#include "families/common/solve/residual_screen.hpp"
#include "function/catalogue.hpp"
#include "function/check_log.hpp"
#include "plain_backend.hpp"

namespace ksweep::test {
namespace {

using Choices = std::map<std::string, std::string>;

// A call whose last operand can be changed, element by element.
class Trial : CheckLog {
 public:
  struct Element {
    int64_t at = 0;
    Scalar expected;
    double bound = 0;
  };

  // Options that the function lacks are left out.
  Trial(PlainBackend& backend, const std::string& name, const Choices& choices, uint64_t seed) : backend_(&backend) {
    size_t index = 0;
    while (catalogue()[index].space.function != name) ++index;
    const Function& function = catalogue()[index];
    subject_ = {&function.space};
    for (size_t i = 0; i < function.space.options.size(); ++i) {
      const Option& option = function.space.options[i];
      const auto chosen = choices.find(std::string(option.name));
      if (chosen != choices.end()) subject_.set(i, parse_values(option, chosen->second).at(0));
    }
    problem_.resolve(function, subject_);
    REQUIRE(problem_.broken_rule() == "");
    backend.call(backend.entry(index), problem_, seed);
    REQUIRE_MESSAGE(check().wrong == "", text());
    find_bounds();
  }

  std::string text() const { return to_text(subject_); }
  const Elements& output() const { return backend_->outputs.back(); }
  Verdict check() const { return problem_.meaning()->check(backend_->inputs, backend_->outputs, {}); }

  // Gives an element an error of this share of its bound, or one last place more than that, or less if it is below 1.
  void give_error(const Element& element, double share, bool is_imaginary) const {
    const double part = is_imaginary ? element.expected.imag() : element.expected.real();
    const double last_place =
        2 * output().type->unit_roundoff() * (std::abs(part) + element.bound) + output().type->smallest_subnormal();
    const double size = std::abs(share) * element.bound + (std::abs(share) < 1 ? -last_place : last_place);
    const double error = std::copysign(std::max(size, 0.0), share);
    output().set(element.at, element.expected + (is_imaginary ? Scalar(0, error) : Scalar(error)));
  }

  std::vector<Element> elements;  // those that should be finite, in the order in which they are stored

 private:
  // With an output full of NaN, the check reports every element.
  void find_bounds() {
    const Shape& shape = output().shape;
    origins_.resize(shape.lines());
    shape.for_each_line([&](const Line& line) { origins_[line.index] = line.at - line.first; });
    const std::vector<std::byte> saved(output().data, output().data + output().count() * output().type->bytes());
    std::fill_n(output().data, saved.size(), std::byte{0xFF});
    elements.assign(output().count(), {-1});
    current = this;
    check();
    current = nullptr;
    std::ranges::copy(saved, output().data);
    std::erase_if(elements, [](const Element& one) { return one.at < 0; });
  }

  void element(const Elements& operand, int64_t row, int64_t column, Scalar expected, double bound) override {
    const int64_t at = operand.shape.by_rows ? origins_[row] + column : origins_[column] + row;
    if (is_finite(expected) && std::isfinite(bound)) elements[at] = {at, expected, bound};
  }
  void value(std::string_view, int64_t, Scalar, Scalar, double) override {}
  void residual(std::string_view, long double, long double, const std::function<std::vector<Formula>()>&) override {}

  PlainBackend* backend_;
  Case subject_;
  Problem problem_;
  std::vector<int64_t> origins_;
};

// The sums are long enough for a screen, and the other sizes as small as it takes.
Choices draw_choices(const std::string& name, RandomStream& rng) {
  const auto pick = [&](const std::vector<std::string>& values) { return rng.pick(values); };
  const auto between = [&](int64_t first, int64_t last) { return std::to_string(rng.between(first, last)); };
  const bool is_hermitian_update = name.find("her") == 1;
  Choices choices{{"order", pick({"row", "column"})},
                  {"transA", pick({"n", is_hermitian_update ? "c" : "t"})},
                  {"transB", pick({"n", "t", "c"})},
                  {"side", pick({"left", "right"})},
                  {"uplo", pick({"upper", "lower"})},
                  {"diag", pick({"unit", "nonunit"})},
                  {"alpha", pick({"1.1", "-0.3"})},
                  {"beta", pick({"0", "1", "-1.7"})},
                  {"data", pick({"real", "real", "real", "exact", "extreme-zeros", "extreme-ties", "extreme-huge",
                                 "extreme-unbalanced", "extreme-nonfinite"})},
                  {"M", between(64, 100)},
                  {"N", between(64, 130)},
                  {"K", between(520, 900)}};
  if (name.ends_with("mm") && !name.ends_with("gemm"))
    choices[choices["side"] == "left" ? "M" : "N"] = name.ends_with("trmm") ? between(850, 950) : between(520, 600);
  if (name.ends_with("v") || name.ends_with("y")) choices["N"] = between(200, 1500);
  if (name.ends_with("bmv")) choices["K"] = between(0, 40);
  return choices;
}

void try_single_errors(const Trial& trial, RandomStream& rng) {
  INFO(trial.text());
  const auto& elements = trial.elements;
  if (elements.empty()) return;  // one NaN in a vector reaches all
  const auto& tightest = *std::ranges::min_element(elements, {}, &Trial::Element::bound);
  for (const auto& element : {tightest, elements.front(), elements.back(), rng.pick(elements), rng.pick(elements)}) {
    INFO("at ", element.at);
    const Scalar before = trial.output().get(element.at);
    const bool is_imaginary = trial.output().type->is_complex() && rng.one_in(2);
    trial.give_error(element, rng.one_in(2) ? 1.001 : -1.001, is_imaginary);
    CHECK_CONTAINS(trial.check().wrong, "; 1 of ");
    if (element.at == tightest.at) {
      trial.give_error(element, 0.999, false);
      CHECK(trial.check().wrong == "");
    }
    trial.output().set(element.at, before);
  }
}

}  // namespace

TEST_CASE("one element just beyond its bound fails a large case, wherever it lies") {
  const auto reference = system_library("blas/libblas.so.3");
  if (!reference) return;
  PlainBackend netlib(*reference);
  RandomStream rng{1};
  for (const std::string name :
       {"sgemm", "dgemm", "cgemm", "zgemm", "ssymm", "zhemm", "dsyrk", "cherk", "ssyr2k", "zher2k",
        "strmm", "dtrmm", "strsm", "dtrsm", "ctrsm", "ztrsm", "dgemv", "chbmv", "stpsv",  "zaxpy"}) {
    for (int draw = 0; draw < (name.ends_with("trsm") ? 4 : 2); ++draw) {
      Choices choices = draw_choices(name, rng);
      if (name == "stpsv") choices["data"] = "real";
      try_single_errors(Trial(netlib, name, choices, rng.next()), rng);
    }
  }
}

TEST_CASE("so it does in a short product, and in a solve of small order with many sides") {
  const auto reference = system_library("blas/libblas.so.3");
  if (!reference) return;
  PlainBackend netlib(*reference);
  RandomStream rng{6};
  const std::vector<std::pair<std::string, Choices>> cases{
      {"dgemm", {{"M", "380"}, {"N", "360"}, {"K", "32"}, {"data", "real"}}},
      {"zherk", {{"N", "300"}, {"K", "70"}, {"data", "real"}}},
      {"dtrsm", {{"M", "8"}, {"N", "5000"}, {"data", "real"}}},
      {"ctrsm", {{"M", "1000"}, {"N", "20"}, {"side", "right"}, {"data", "real"}}}};
  for (const auto& [name, choices] : cases) try_single_errors(Trial(netlib, name, choices, rng.next()), rng);
}

// netlib's solve rounds too often for the screen, so the right values take the place of its own.
TEST_CASE("a screen clears all of an accurate solve, but not one element beyond its bound") {
  const auto reference = system_library("blas/libblas.so.3");
  if (!reference) return;
  PlainBackend netlib(*reference);
  RandomStream rng{7};
  for (const auto& [name, order] : {std::pair("dtrsm", "row"), {"strsm", "column"}, {"ctrsm", "row"}}) {
    const Choices choices{{"M", "520"},
                          {"N", "70"},
                          {"order", order},
                          {"side", "left"},
                          {"transA", "n"},
                          {"alpha", "1"},
                          {"uplo", rng.one_in(2) ? "upper" : "lower"},
                          {"data", "real"}};
    const Trial trial(netlib, name, choices, rng.next());
    for (const auto& element : trial.elements) trial.output().set(element.at, element.expected);
    const ElementType& type = *trial.output().type;
    const Systems systems{{netlib.inputs, Factor{0}}, {netlib.inputs, Factor{1}}, 1};
    const SolveTolerance tolerance{{523, type.is_complex(), type.unit_roundoff(), false}, 0};
    CHECK(screen_residuals(systems, {trial.output(), false}, tolerance, 0, systems.count()).empty());
    for (int round = 0; round < 3; ++round) try_single_errors(trial, rng);
  }
}

TEST_CASE("errors beyond their bounds do not hide behind each other, or behind errors that are within theirs") {
  const auto reference = system_library("blas/libblas.so.3");
  if (!reference) return;
  PlainBackend netlib(*reference);
  const Choices choices{{"M", "64"}, {"N", "96"}, {"K", "1500"}, {"data", "real"}};
  const Trial trial(netlib, "sgemm", choices, 2);
  const auto& elements = trial.elements;
  RandomStream rng{3};
  // Two in one line, of either sign, at each distance. The first lies outside the blocks that are always compared.
  for (int64_t distance = 1; distance < 32; ++distance) {
    const auto& one = elements[32];
    const auto& other = elements[32 + distance];
    trial.give_error(one, 1.001, false);
    trial.give_error(other, rng.one_in(2) ? 1.001 : -1.001, false);
    CHECK_CONTAINS(trial.check().wrong, "; 2 of ");
    for (const auto& element : {one, other}) trial.output().set(element.at, element.expected);
  }
  for (const double noise : {0.02, 0.05, 0.1, 0.3, 0.9}) {
    for (const auto& element : elements) trial.give_error(element, rng.one_in(2) ? noise : -noise, false);
    CHECK(trial.check().wrong == "");
    for (int i = 0; i < 8; ++i) {
      const auto& element = rng.pick(elements);
      trial.give_error(element, rng.one_in(2) ? 1.001 : -1.001, false);
      CHECK_CONTAINS(trial.check().wrong, "; 1 of ");
      trial.output().set(element.at, element.expected);
    }
  }
}

TEST_CASE("threads find the same wrong elements as one thread does, also in a batch") {
  const auto reference = system_library("blas/libblas.so.3");
  if (!reference) return;
  PlainBackend netlib(*reference);
  const std::vector<std::pair<std::string, Choices>> cases{
      {"sgemm", {{"M", "16"}, {"N", "16"}, {"K", "9"}, {"batch", "1000"}, {"data", "real"}}},
      {"sgemv", {{"M", "3000"}, {"N", "800"}, {"data", "real"}}},
      {"sgemm", {{"M", "2100"}, {"N", "64"}, {"K", "1024"}, {"data", "real"}}}};
  for (const auto& [name, choices] : cases) {
    const Trial trial(netlib, name, choices, 5);
    const int64_t count = trial.output().count() * trial.output().members;
    for (const int64_t at : {count / 3, count - 1}) trial.output().set(at, 1e6);
    const Verdict alone = trial.check();
    set_helper_threads(3);
    const Verdict shared = trial.check();
    set_helper_threads(1);
    CHECK_CONTAINS(alone.wrong, "got 1000000");
    CHECK(shared.wrong == alone.wrong);
    CHECK(shared.error == alone.error);
  }
}

TEST_CASE("a screen leaves only its sample of an honest product, and does not take the user's own inputs") {
  const auto reference = system_library("blas/libblas.so.3");
  if (!reference) return;
  PlainBackend netlib(*reference);
  const Trial trial(netlib, "sgemm", {{"M", "128"}, {"N", "128"}, {"K", "1024"}, {"beta", "0"}, {"data", "real"}}, 4);
  const Equation equation{2, {{1, Factor{0}, Factor{1}}}};
  const EquationView view(equation, netlib.inputs, trial.output());
  Tolerance tolerance{.sums = trial.output().type, .has_random_inputs = true};
  const ElementBound bound(view, tolerance);
  int64_t compared = 0;
  const Screened screened = screen(view, tolerance, bound).value_or(Screened{});
  for (const Region& region : screened.suspects) compared += region.rows * region.columns;
  CHECK(compared == 128 * 32);
  tolerance.has_random_inputs = false;
  CHECK(!screen(view, tolerance, bound));
}

}  // namespace ksweep::test
