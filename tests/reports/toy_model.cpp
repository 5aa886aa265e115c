// A model of sgemm whose speed, faults and words the tests choose.
#include <algorithm>

#include "ksweep/plugin.hpp"

namespace {

using namespace ksweep::plugin;

class ToyModel : public Backend, public Model {
 public:
  explicit ToyModel(const Settings& settings)
      : slowdown_(std::stod(settings.get("slowdown").value_or("1"))),
        is_faulty_(settings.get("fault").has_value()),
        words_(settings.get("words").value_or("")) {}

  Description describe() override {
    const auto only = [](const char* name, const char* value) { return Option{.name = name, .accepts = value}; };
    return {words_.empty() ? "paper" : words_,
            "toy 1.0",
            "",
            {{"sgemm",
              "",
              {only("order", "row"),
               only("transA", "n"),
               only("transB", "n"),
               only("alpha", "1"),
               only("beta", "1"),
               only("data", "exact,real"),
               {"note", KSWEEP_OPTION_TEXT},
               {.name = "tile", .kind = KSWEEP_OPTION_INTEGER, .default_value = "1"}}}}};
  }

  void run(const Call& call) override {
    if (!words_.empty() && call.integer("M") == 13) throw Error(KSWEEP_FAILED, words_ + "\x01\xff");
    const int64_t columns = call.integer("N");
    const int64_t depth = call.integer("K");
    const auto row_of = [&](const char* matrix, const char* leading, int64_t row) {
      return call.data<float>(matrix) + row * call.integer(leading);
    };
    for (int64_t i = 0; i < call.integer("M") && columns > 0; ++i) {
      float* c = row_of("C", "ldc", i);
      for (int64_t k = 0; k < depth; ++k) {
        const float a = row_of("A", "lda", i)[k];
        const float* b = row_of("B", "ldb", k);
        std::transform(b, b + columns, c, c, [a](float factor, float sum) { return sum + a * factor; });
      }
      if (is_faulty_ && columns % 4 == 3) c[columns - 1] = 0.25;
    }
  }

  // A subtotal, its two parts, a third part, and two metrics that are no part of the time.
  std::vector<std::string> metric_names() override {
    return {"busy_ns", "multiply_ns", "load_ns", "launch_ns", "rival_ns", "bytes_per_ns"};
  }

  double estimate(const Call& call, std::span<double> metrics) override {
    const auto size = [&](const char* name) { return static_cast<double>(call.integer(name)); };
    const double multiply = slowdown_ * size("M") * size("N") * size("K") / 50 / size("tile");
    const double load = slowdown_ * (size("M") + size("N")) * size("K") / 5;
    const double launch = slowdown_ * 100;
    std::ranges::copy(std::initializer_list<double>{multiply + load, multiply, load, launch, 7e6, 3}, metrics.begin());
    return (multiply + load + launch) * 1e-9;
  }

 private:
  double slowdown_;
  bool is_faulty_;
  std::string words_;
};

}  // namespace

const ksweep_plugin* ksweep_plugin_entry() {
  static const Plugin<ToyModel> plugin("toy_model", "a model for the tests of reports",
                                       {{"slowdown", "multiplies the times"},
                                        {"fault", "if set, the last column is wrong when N % 4 = 3"},
                                        {"words", "the device's name, and the reason for refusing M = 13"}});
  return plugin.abi();
}
