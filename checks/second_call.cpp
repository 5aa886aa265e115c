// --calling twice: the same call on the same addresses must be right again, and should give the same bits.
#include "checks/calling.hpp"

namespace ksweep {
namespace {

class SecondCall : public CallingCheck {
 public:
  explicit SecondCall(const WorkerContext& worker) : CallingCheck(worker, calling::twice) {}

 private:
  void check(const CaseSettings& settings, Outcome& outcome) override { compare_with_another_call(settings, outcome); }
};

const Registered<MakeConductCheck> second_call_entry(20, make_check<SecondCall>);

}  // namespace
}  // namespace ksweep
