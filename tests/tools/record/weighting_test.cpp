#include "reports/results_text.hpp"

namespace ksweep::test {
namespace {

// An application with a small call that it makes often, and a large one that it makes once.
ResultsText application(const std::string& label, double small, double large, const char* large_status = "pass",
                        const char* clock = "measured") {
  const auto time = [&](double seconds) { return fmt::format(R"("seconds":{},"clock":"{}")", seconds, clock); };
  ResultsText text(label);
  text.add("sdot --N 1 --calls 1000", "pass", time(small));
  text.add("sdot --N 2 --calls 1", large_status, large_status == std::string("pass") ? time(large) : "");
  return text;
}

}  // namespace

TEST_CASE("times are weighted by the counts") {
  // By the mean of the ratios, a is the faster.
  const auto compared = compare({application("a", 0.004, 0.01), application("b", 0.001, 1)});
  CHECK_CONTAINS(compared.out, "application's 1,001 calls, weighted by their counts: b 2 s, a 4.01 s.");
  CHECK_CONTAINS(compared.out, "Fastest for this application: b; a takes 2.00 times as long.");
  CHECK_CONTAINS(compare({application("a", 0.00101, 1), application("b", 0.001, 1)}).out, "b and a, within noise");
}

TEST_CASE("lines that repeat a case add their counts") {
  const auto twice = [](const std::string& label) {
    return application(label, 0.001, 1).add("sdot --N 1 --calls 500", "pass", R"("seconds":0.001,"clock":"measured")");
  };
  CHECK_CONTAINS(compare({twice("a"), twice("b")}).out, "1,501 calls, weighted by their counts: a 2.5 s, b 2.5 s");
}

TEST_CASE("no backend wins by a small part of the application") {
  const auto none_ran = compare({application("a", 0.004, 0, "unsupported"), application("b", 0.001, 0, "unsupported")});
  CHECK_CONTAINS(none_ran.out, "No backend ran 1 call of the application: sdot (1).");
  CHECK_LACKS(none_ran.out, "Fastest");
  const auto one_ran = compare({application("a", 0.004, 99), application("b", 0.001, 0, "unsupported")});
  CHECK_CONTAINS(one_ran.out, "The other calls take most of the time");
  CHECK_LACKS(one_ran.out, "Fastest");
  CHECK_CONTAINS(compare({application("a", 0.004, 0, "invalid"), application("b", 0.001, 0, "invalid")}).out,
                 "Fastest");
}

TEST_CASE("no backend wins by a wrong answer, a missing call or a model's times") {
  const auto wrong = compare({application("a", 0.004, 1), application("b", 0.001, 0, "fail")});
  CHECK_CONTAINS(wrong.out, "b fails 1 call of the application.");
  CHECK_LACKS(wrong.out, "Fastest");

  const auto partial = application("c", 0.0001, 0, "unsupported");
  CHECK_CONTAINS(compare({application("a", 0.004, 1), application("b", 0.001, 1), partial}).out,
                 "Fastest for this application: b;");
  CHECK_CONTAINS(compare({application("a", 0.004, 1), partial}).out, "Fastest for those calls: c;");

  CHECK_CONTAINS(compare({application("a", 0.004, 1), application("b", 0.001, 1, "pass", "modelled")}).out,
                 "not taken alike");
  CHECK_LACKS(compare({ResultsText("a").add_times({1}), ResultsText("b").add_times({2})}).out, "application");
}

}  // namespace ksweep::test
