// Shrinking, rule fitting and diagnosis, with a function in place of a library and its process.
#include "findings/diagnosis.hpp"

#include <doctest/doctest.h>

#include "base/random_stream.hpp"
#include "conclusions/cause_text.hpp"
#include "conclusions/statement.hpp"
#include "findings/known_faults.hpp"
#include "findings/rule_fitting.hpp"
#include "findings/shrinker.hpp"

namespace ksweep::test {
namespace {

Point point_of(const std::string& text) {
  static const OfferedFunctions offering(
      {{.name = "saxpy",
        .options = {{"cores", KSWEEP_OPTION_INTEGER, "0:", "0,1,2,3,6", "0", "", "", true},
                    {"via", KSWEEP_OPTION_CHOICE, "c,fortran", "", "c", "", "", true}}}});
  const Case subject = case_from({"--function " + text}, offering.names());
  return Point::of(*offering.entry_of(*subject.space).function, subject).value();
}

int64_t number_in(const Case& subject, std::string_view option) {
  return std::get<int64_t>(subject.get(subject.space->find(option).value()));
}

class PretendLibrary : public CaseRunner {
 public:
  // `fails` is also given the cases that the process has run before.
  using Fault = std::function<bool(const Case&, const std::vector<Case>&)>;
  PretendLibrary(Symptom symptom, Fault fails, double seconds_per_failure = 0)
      : failure_(Outcome::failure(symptom, "planted")),
        fails_(std::move(fails)),
        seconds_per_failure_(seconds_per_failure) {}

  std::vector<Outcome> run_each(std::span<const Case> cases, const CaseSettings& settings) override {
    std::vector<Outcome> outcomes;
    for (const Case& subject : cases) {
      ++calls;
      const bool fails = fails_(subject, earlier_);
      earlier_.push_back(subject);
      const bool is_stopped = fails && keeps_limits && seconds_per_failure_ > settings.limit.seconds;
      outcomes.push_back(is_stopped ? Outcome::failure(Symptom::hang, "stopped") : fails ? failure_ : Outcome{});
      seconds_ += is_stopped ? settings.limit.seconds : fails ? seconds_per_failure_ : 0;
      if (!fails || outcomes.back().status == Status::fail) continue;
      ++crashes;
      restart();
      break;
    }
    return outcomes;
  }
  void restart() override { earlier_.clear(); }
  bool is_fresh() const override { return earlier_.empty(); }
  bool starts_slowly() const override { return is_device; }
  double seconds() const override { return seconds_; }

  Failure failure_at(const std::string& text) const { return {point_of(text), failure_}; }
  std::string cause_at(const std::string& text) {
    std::vector<Cause> causes;
    Diagnosis diagnosis(*this, {}, failure_at(text), causes);
    REQUIRE(diagnosis.repeats_alone());
    const size_t place = diagnosis.find_rule();
    return describe(causes[place]);
  }

  size_t calls = 0;
  size_t crashes = 0;
  bool is_device = false;
  bool keeps_limits = false;

 private:
  Outcome failure_;
  Fault fails_;
  double seconds_per_failure_;
  std::vector<Case> earlier_;
  double seconds_ = 0;
};

bool has_edge(const Case& subject, const std::vector<Case>& /*earlier*/) {
  return number_in(subject, "N") % 8 == 5 && number_in(subject, "incx") < 0;
}

}  // namespace

TEST_CASE("shrinking keeps only what the fault needs") {
  PretendLibrary library(Symptom::wrong_value, has_edge);
  const Failure failure = library.failure_at("daxpy --N 1029 --incx -7 --incy 3 --alpha 2 --offBX 5 --data real");
  Prober prober(library, {}, failure, {});
  CHECK(to_text(shrink(prober, failure).point.to_case()) == "--function daxpy --N 5 --incx -1");
}

TEST_CASE("a rule is the simplest that separates the failing cases from the passing ones") {
  std::vector<Sample> samples;
  for (int m = 1; m <= 12; ++m) {
    for (int n = 1; n <= 12; ++n)
      samples.push_back(
          {point_of("sgemv --M " + std::to_string(m) + " --N " + std::to_string(n)), m >= 7 && n % 4 == 3});
  }
  const Point anchor = point_of("sgemv --M 7 --N 3");
  CHECK(texts_of(fit_rule({&anchor, 1}, samples), anchor.function().space) ==
        std::vector<std::string>{"M >= 7", "N % 4 = 3"});
}

TEST_CASE("a few passing cases that share a remainder by chance give no condition on it") {
  std::vector<Point> failing;
  std::vector<Point> passing;
  for (int n = 1; n <= 200; ++n) {
    const Point point = point_of("daxpy --N " + std::to_string(n));
    if (n % 8 != 5) failing.push_back(point);
    if (n == 5 || n == 77 || n == 181) passing.push_back(point);
  }
  const Rule rule = common_rule(failing, passing, {}, 3, 0, [](const Option&) { return true; });
  CHECK(texts_of(rule, failing[0].function().space).empty());
}

TEST_CASE("a crash on a device at the edge of a tile gets its rule for a few new processes") {
  for (const auto& [size, tile] : {std::pair("M", 16), {"N", 4}, {"K", 32}}) {
    PretendLibrary library(Symptom::crash, [option = size, width = tile](const Case& subject, const auto& /*earlier*/) {
      return number_in(subject, option) % width != 0;
    });
    library.is_device = true;
    CHECK(library.cause_at("sgemm --M 33 --N 47 --K 19 --transA t --alpha 2 --offA 3") ==
          "crash when " + std::string(size) + " % " + std::to_string(tile) + " != 0");
    CHECK(library.crashes <= 25);
  }
}

TEST_CASE("NaN on plain data, and in further cases on Inf, is one fault") {
  const auto cause_of = [](const std::string& text, const char* when) {
    const Point point = point_of("sgemm --M 1 --N 1 " + text);
    const size_t option = point.function().space.find(when).value();
    return Cause{.smallest = {point, Outcome::failure(Symptom::wrong_value, "C(0,0): got NaN, expected 1")},
                 .rule = {{{option}, Condition::Relation::one_of, {point[option]}}}};
  };
  const Cause on_inf = cause_of("--K 17 --data extreme-nonfinite", "data");
  CHECK(are_one_fault(cause_of("--K 1", "K"), on_inf));
  CHECK(!are_one_fault(cause_of("--K 1 --beta 0", "beta"), on_inf));
}

TEST_CASE("a diagnosis makes the same probes on a busy machine") {
  for (const Symptom symptom : {Symptom::wrong_value, Symptom::crash, Symptom::hang}) {
    PretendLibrary idle(symptom, has_edge, 0.001);
    PretendLibrary busy(symptom, has_edge, symptom == Symptom::wrong_value ? 0.02 : 0.25);
    const auto cause = idle.cause_at("daxpy --N 77 --incx -2");
    CHECK(cause == std::string(name_of(symptom)) + " when N % 8 = 5 and incx < 0");
    CHECK(busy.cause_at("daxpy --N 77 --incx -2") == cause);
    CHECK(busy.calls == idle.calls);
  }
}

// A rule without sameInputs, one of the last options, would have a sweep skip the whole function.
TEST_CASE("the clock stops the diagnosis of a very slow crash, whose rule still names its option") {
  const auto has_same_inputs = [](const Case& subject, const auto& /*earlier*/) {
    return to_text(subject.get(subject.space->find("sameInputs").value())) == "true";
  };
  PretendLibrary library(Symptom::crash, has_same_inputs, 10);
  CHECK(library.cause_at("sgemm --M 1 --N 1 --K 1 --sameInputs true") == "crash when sameInputs is true");
  CHECK(library.seconds() < 300);
}

TEST_CASE("a failure at values that no sweep has is diagnosed too") {
  PretendLibrary library(Symptom::wrong_value,
                         [](const Case& subject, const auto& /*earlier*/) { return number_in(subject, "K") >= 4; });
  CHECK(library.cause_at("gemm_i8ii --data real --M 4 --N 4 --K 4") == "wrong value when K >= 4");
  PretendLibrary picky(Symptom::wrong_value, [](const Case& subject, const auto& /*earlier*/) {
    return to_text(subject.get(subject.space->find("data").value())) == "real";
  });
  CHECK(picky.cause_at("gemm_i8ii --data real --M 4 --N 4 --K 4") == "wrong value when data is real");
}

TEST_CASE("a condition of the call is named if it matters, and reset if it does not") {
  PretendLibrary library(Symptom::crash, [](const Case& subject, const auto& /*earlier*/) {
    return number_in(subject, "cores") >= 3 && number_in(subject, "N") >= 20;
  });
  const std::string start = "saxpy --N 300 --cores 6 --via fortran";
  CHECK(library.cause_at(start) == "crash when N >= 20 and cores >= 3");
  Prober prober(library, {}, library.failure_at(start), {});
  CHECK(to_text(shrink(prober, library.failure_at(start)).point.to_case()) == "--function saxpy --N 20 --cores 3");
}

TEST_CASE("a race among a library's own threads gets no rule that is fitted to chance") {
  for (const uint64_t seed : {1, 2, 3}) {
    RandomStream rng{seed};
    int failures = 0;
    PretendLibrary library(Symptom::wrong_value, [&](const Case& subject, const auto& /*earlier*/) {
      return number_in(subject, "cores") != 1 && number_in(subject, "N") >= 20 && (failures++ == 0 || rng.one_in(3));
    });
    CHECK(library.cause_at("saxpy --N 300 --offBX 4") == "different outputs from the same inputs when cores != 1");
    CHECK(library.calls < 3000);
  }
}

TEST_CASE("a fault that is certain at its smallest case, and only likely elsewhere, gets its true rule") {
  PretendLibrary library(Symptom::wrong_value, [](const Case& subject, const auto& /*earlier*/) {
    const auto size = number_in(subject, "N");
    return size == 32 || (size > 32 && RandomStream{std::hash<std::string>{}(to_text(subject))}.one_in(2));
  });
  CHECK(library.cause_at("daxpy --N 32") == "wrong value when N >= 32");
}

TEST_CASE("a fault of long or big shapes gets its threshold from few probes") {
  PretendLibrary thin(Symptom::crash,
                      [](const Case& subject, const auto& /*earlier*/) { return number_in(subject, "N") >= 400'000; });
  CHECK(thin.cause_at("dgemm --M 2 --N 1048579 --K 2") == "crash when N >= 400000");
  CHECK(thin.calls < 5000);
  PretendLibrary big(Symptom::wrong_value, [](const Case& subject, const auto& /*earlier*/) {
    return number_in(subject, "M") > 900 && number_in(subject, "N") > 1000 && number_in(subject, "K") > 768;
  });
  CHECK(big.cause_at("dgemm --M 1030 --N 1050 --K 1040") == "wrong value when M >= 901 and N >= 1001 and K >= 769");
}

TEST_CASE("a solver's slow failure gets a rule on its sizes for the price of one slow call") {
  for (const double seconds : {4.0, 0.01}) {
    PretendLibrary library(
        Symptom::wrong_value,
        [](const Case& subject, const auto& /*earlier*/) { return number_in(subject, "N") >= 77; }, seconds);
    library.keeps_limits = true;
    std::vector<Cause> causes;
    Failure failure = library.failure_at("dgemm --M 60 --N 140 --K 100 --ldb 143");
    Function solver = failure.point.function();
    solver.sweep.element_cost = 100;
    failure.point = Point::from_values(solver, failure.point.values()).value();
    const auto place = Diagnosis(library, {}, failure, causes).find_slow_sizes();
    CHECK(library.seconds() < seconds + 1);
    REQUIRE(place.has_value() == (seconds > 1));
    if (!place) continue;
    CHECK(causes[*place].is_slow);
    CHECK(describe(causes[*place]) == "wrong value for some inputs when N >= 77 and K >= 77");
    CHECK(to_text(causes[*place].smallest.point.to_case()).find("--ldb") == std::string::npos);
  }
}

TEST_CASE("what a race's failures have in common holds for the one that is shown") {
  const auto at = [](int n) { return point_of("daxpy --N " + std::to_string(n)); };
  const Cause cause{.smallest = {at(90), Outcome::failure(Symptom::wrong_value, "planted")},
                    .repeats = Repeats::varies};
  RunCases run;
  for (int n = 1; n < 127; ++n) run.passing.push_back(at(n));
  for (int n = 127; n < 400; ++n) run.failing.push_back(at(n));
  const Statement statement = statement_of(std::array{&cause}, run);
  REQUIRE(statement.rules.size() == 1);
  CHECK(holds(statement.rules[0], at(90)));
  CHECK_FALSE(holds(statement.rules[0], at(9)));
}

TEST_CASE("the earlier call that a failure needs is found among many") {
  PretendLibrary library(Symptom::wrong_value, [](const Case& /*subject*/, const std::vector<Case>& earlier) {
    return std::ranges::any_of(earlier, [](const Case& other) { return number_in(other, "N") == 37; });
  });
  std::vector<Case> earlier;
  for (int n = 1; n <= 100; ++n) earlier.push_back(point_of("daxpy --N " + std::to_string(n)).to_case());
  std::vector<Cause> causes;
  Diagnosis diagnosis(library, {}, library.failure_at("daxpy --N 9"), causes);
  CHECK_FALSE(diagnosis.repeats_alone());
  diagnosis.find_prelude(earlier);
  CHECK(causes.at(0).repeats == Repeats::after_others);
  CHECK((causes.at(0).prelude == std::vector{earlier[36]}));
}

}  // namespace ksweep::test
