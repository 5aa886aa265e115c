// A model whose fastest choice skips the work.
#include "ksweep/plugin.hpp"

namespace {

using namespace ksweep::plugin;

struct LazyModel : Backend, Model {
  explicit LazyModel(const Settings& /*settings*/) {}

  Description describe() override {
    return {"none", "lazy", "", {{"sscal", "", {{"effort", KSWEEP_OPTION_INTEGER, "0:", "", "1", "0 does nothing"}}}}};
  }
  void run(const Call& call) override {
    if (call.integer("effort") == 0) return;
    for (int64_t i = 0; i < call.integer("N"); ++i)
      call.data<float>("x")[i * call.integer("incx")] *= static_cast<float>(call.real("alpha"));
  }
  std::vector<std::string> metric_names() override { return {}; }
  double estimate(const Call& call, std::span<double> /*metrics*/) override {
    return static_cast<double>(call.integer("effort"));
  }
};

}  // namespace

const ksweep_plugin* ksweep_plugin_entry() {
  static const Plugin<LazyModel> plugin("lazy_model", "Fastest when it is wrong");
  return plugin.abi();
}
