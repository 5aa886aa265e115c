// The cases that configs/large.toml asks for with `derived = "large"`.
#include "formats/toml_suite.hpp"
#include "function/catalogue.hpp"
#include "sweep/function_sweep.hpp"

namespace ksweep {
namespace {

void make_huge_cases(const std::function<void(WalkText&)>& take) {
  Case subject;
  for (const Function& function : catalogue()) {
    const FunctionSweep sweep(function, {}, {.has_guards = false, .is_huge = true});
    for (uint64_t i = 0; i < sweep.size(); ++i) {
      sweep.write_case(i, subject);
      WalkText line = parse_case_words(to_arguments(subject), "large");
      take(line);
    }
  }
}

const Registered<DerivedCases> large_entry(0, {"large", make_huge_cases});

}  // namespace
}  // namespace ksweep
