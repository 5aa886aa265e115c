// A backend with a function that the host does not know, which writes 0, 1, 2, ... to the bytes of its output. Its
// settings can make it leave some out, or pose as a plugin of a later ABI.
#include <ksweep/plugin.hpp>

namespace {

using namespace ksweep::plugin;

class Counter : public Backend, public OwnOperands {
 public:
  explicit Counter(const Settings& settings)
      : type_(std::stoi(settings.get("type").value_or("1"))),
        kind_(std::stoi(settings.get("kind").value_or("1"))),
        left_out_(std::stoi(settings.get("leaves").value_or("0"))),
        adds_(settings.get("adds").has_value()) {}

  Description describe() override {
    const Option step{"step", kind_, "", "", "1", "unused"};
    return {.device = "the host", .library = "a loop", .functions = {{"count", "", {step}}, {"plain_count"}}};
  }

  std::vector<OperandNeed> operands(const Call& /*call*/) override { return {{"y", type_, KSWEEP_WRITE, length}}; }

  void run(const Call& call) override {
    const int64_t bytes = type_ == KSWEEP_TYPE_I8     ? 1
                          : type_ == KSWEEP_TYPE_BF16 ? 2
                          : type_ == KSWEEP_TYPE_C32  ? 8
                                                      : 4;
    // The values stay below those of an exponent that is all ones.
    const int64_t values = type_ == KSWEEP_TYPE_I8 ? 256 : 100;
    for (int64_t i = 0; i < length * bytes - left_out_ && !adds_; ++i)
      call.data<uint8_t>("y")[i] = static_cast<uint8_t>(i % values);
    for (int64_t i = 0; i < length && adds_; ++i) call.data<float>("y")[i] += 1;
  }

 private:
  static constexpr int64_t length = 5000;

  ksweep_type type_;
  ksweep_option_kind kind_;
  int left_out_;
  bool adds_;
};

}  // namespace

const ksweep_plugin* ksweep_plugin_entry() {
  static const Plugin<Counter> plugin("own_outputs", "for tests",
                                      {{"type", "of the output"},
                                       {"kind", "of its option"},
                                       {"leaves", "bytes that are not written"},
                                       {"adds", "adds to the output instead"}});
  return plugin.abi();
}
