// A backend for scopy and dcopy whose coverage, composition and fallback the tests choose.
#include <unistd.h>

#include <cstdlib>

#include "ksweep/plugin.hpp"

namespace {

using namespace ksweep::plugin;

class Choosy : public Backend {
 public:
  explicit Choosy(Settings settings) : settings_(std::move(settings)) {}

  Description describe() override {
    Description description{.device = "the host", .library = text("NAME").value_or("choosy 1.0")};
    description.functions.push_back({"scopy"});
    if (!text("SINGLE")) description.functions.push_back({"dcopy"});
    description.fallback = text("FALLBACK").value_or("");
    return description;
  }

  void supports(const Call& call) override {
    const auto largest = settings_.get("largest") ? settings_.get("largest") : text("LARGEST");
    if (largest && call.integer("N") > std::stol(*largest)) throw Error(KSWEEP_UNSUPPORTED, "too long");
  }

  std::string composition(const Call& call) override {
    return call.integer("N") >= std::stol(text("COMPOSES_FROM").value_or("1000000")) ? "a loop over moves" : "";
  }

  void run(const Call& call) override {
    while (text("WAITS_AT") == std::to_string(call.integer("N")) && access("hold", F_OK) == 0) usleep(1000);
    call.function() == "scopy" ? copy<float>(call) : copy<double>(call);
  }

 private:
  static std::optional<std::string> text(const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
  }

  template <class Real>
  static void copy(const Call& call) {
    const int64_t count = call.integer("N");
    const auto place = [&](int64_t i, int64_t step) { return (step < 0 ? i + 1 - count : i) * step; };
    for (int64_t i = 0; i < count; ++i) {
      call.data<Real>("y")[place(i, call.integer("incy"))] =
          text("WRONG") ? 0 : call.data<Real>("x")[place(i, call.integer("incx"))];
    }
  }

  Settings settings_;
};

}  // namespace

const ksweep_plugin* ksweep_plugin_entry() {
  static const Plugin<Choosy> plugin("choosy", "for the tests of reports", {{"largest", "the largest N"}});
  return plugin.abi();
}
