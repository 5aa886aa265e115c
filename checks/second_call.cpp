// --calling twice: the same call on the same addresses must be right again, and should give the same bits.
#include "checks/calling.hpp"

namespace ksweep {
namespace {

class SecondCall : public CallingCheck {
 public:
  explicit SecondCall(const WorkerContext& worker) : CallingCheck(worker, calling::twice) {}

 private:
  void check(const CaseSettings& settings, Outcome& outcome) override {
    const uint64_t first = digest_of(executor().written_outputs());
    // Watched like the first, or scratch memory would be aligned differently, which may change the rounding.
    if (!passes_again(settings, "when the same call was made again", outcome, [&] { executor().watched_call(); }))
      return;
    if (!outcome.trait.empty() || digest_of(executor().written_outputs()) == first) return;
    constexpr const char* trait = "the same call gives other bits the second time";
    if (settings.strict) outcome = Outcome::failure(Symptom::wrong_value, trait);
    outcome.trait = trait;
  }
};

const Registered<MakeConductCheck> second_call_entry(20, make_check<SecondCall>);

}  // namespace
}  // namespace ksweep
