// --calling then-exit: a program that has used the library must be able to end. The worker closes the backend and calls
// exit after this case, and the host holds back the outcome until it has seen how the process ended.
#include "checks/calling.hpp"

namespace ksweep {
namespace {

class CleanExit : public CallingCheck {
 public:
  explicit CleanExit(const WorkerContext& worker) : CallingCheck(worker, calling::then_exit) {}

 private:
  void check(const CaseSettings& settings, Outcome& outcome) override {
    if (!passes_again(settings, outcome)) return;
    worker().shared.exit_seconds = executor().time_limit(settings.limit);
    worker().shared.last_reply_at = worker().shared.reply_bytes + 1;
  }
};

const Registered<MakeConductCheck> clean_exit_entry(90, make_check<CleanExit>);

}  // namespace
}  // namespace ksweep
