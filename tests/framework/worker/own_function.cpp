// A backend with a function that the host does not know: running sums. Its settings say how it sums and scales them.
#include <ksweep/plugin.hpp>

namespace {

using namespace ksweep::plugin;

class RunningSums : public Backend, public OwnOperands {
 public:
  explicit RunningSums(const Settings& settings)
      : scale_(std::stod(settings.get("scale").value_or("1"))), sums_in_double_(settings.get("sums") == "double") {}

  Description describe() override {
    const Option length{"length", KSWEEP_OPTION_INTEGER, "0:", "1:4,100", "8", "elements"};
    return {.device = "the host", .library = "plain loops", .functions = {{"scan", "running sums", {length}}}};
  }

  std::vector<OperandNeed> operands(const Call& call) override {
    return {{"x", KSWEEP_TYPE_F32, KSWEEP_READ, call.integer("length")},
            {"y", KSWEEP_TYPE_F32, KSWEEP_WRITE, call.integer("length")}};
  }

  void run(const Call& call) override {
    double sum = 0;
    for (int64_t i = 0; i < call.integer("length"); ++i) {
      sum += call.data<float>("x")[i];
      if (!sums_in_double_) sum = static_cast<float>(sum);
      call.data<float>("y")[i] = static_cast<float>(scale_ * sum);
    }
  }

 private:
  double scale_;
  bool sums_in_double_;
};

}  // namespace

const ksweep_plugin* ksweep_plugin_entry() {
  static const Plugin<RunningSums> plugin("own_function", "for tests",
                                          {{"scale", "multiplies the sums"}, {"sums", "single or double"}});
  return plugin.abi();
}
