// --calling on-real-data: exact data sums to the same bits in any order, and so hides a result that depends on which
// thread comes first. The same problem is therefore solved several times on real data.
#include "checks/calling.hpp"

namespace ksweep {
namespace {

class OnRealData : public CallingCheck {
 public:
  explicit OnRealData(const WorkerContext& worker) : CallingCheck(worker, calling::on_real_data) {}

  void after_case(const Case& subject, const CaseSettings& settings, Outcome& outcome) override {
    if (!applies() || is_failure(outcome.status) || executor().problem().data_kind() != DataKind::exact) return;
    const auto data = subject.space->find("data");  // a solver has none, and its matrices are real data already
    const Value real = Word("real");
    if (!data || std::ranges::count(subject.space->options[*data].walk, real) == 0) return;
    Case on_real = subject;
    on_real.set(*data, real);
    const Outcome other = run_variant(on_real, settings, "with --data real", outcome);
    if (outcome.trait.empty() && other.trait == other_bits_trait) outcome.trait = other.trait;
  }

 private:
  void check(const CaseSettings& settings, Outcome& outcome) override {
    // A call on a device costs little beside its check.
    const int calls = executor().calls().backend().device_memory() ? 8 : 2;
    for (int i = 0; i < calls && !is_failure(outcome.status); ++i) compare_with_another_call(settings, outcome);
  }
};

const Registered<MakeConductCheck> on_real_data_entry(40, make_check<OnRealData>);

}  // namespace
}  // namespace ksweep
