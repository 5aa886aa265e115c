// cpu_blas with an option --tamper, whose steps, joined by '+', change what a call in double precision has done.
// A step is a verb and its words, joined by ':', as in "nudge:A:2:1".
#include <dlfcn.h>

#include <cmath>
#include <ksweep/plugin.hpp>
#include <sstream>

namespace {

using namespace ksweep::plugin;
using Complex = std::complex<double>;
using Words = std::vector<std::string>;

Words split_at(const std::string& text, char separator) {
  Words words;
  std::istringstream stream(text);
  for (std::string word; std::getline(stream, word, separator);) words.push_back(word);
  return words;
}

// The last member of an operand.
class View {
 public:
  View(const Call& call, const std::string& name) : operand_(&call.operand(name.c_str())) {}

  int64_t rows() const { return operand_->extents[0]; }
  int64_t columns() const { return operand_->rank > 1 ? operand_->extents[1] : 1; }
  Complex get(int64_t i, int64_t j) const {
    if (operand_->type == KSWEEP_TYPE_I32) return *at<int32_t>(i, j);
    return operand_->type == KSWEEP_TYPE_C64 ? *at<Complex>(i, j) : *at<double>(i, j);
  }
  void set(int64_t i, int64_t j, Complex value) const {
    if (operand_->type == KSWEEP_TYPE_I32) *at<int32_t>(i, j) = static_cast<int32_t>(value.real());
    if (operand_->type == KSWEEP_TYPE_F64) *at<double>(i, j) = value.real();
    if (operand_->type == KSWEEP_TYPE_C64) *at<Complex>(i, j) = value;
  }

 private:
  template <class Element>
  Element* at(int64_t i, int64_t j) const {
    return static_cast<Element*>(operand_->data) + operand_->batch_offsets[operand_->batch_count - 1] +
           i * operand_->strides[0] + (operand_->rank > 1 ? j * operand_->strides[1] : 0);
  }

  const ksweep_operand* operand_;
};

// Elimination that takes the last of the largest candidates, or else the first of all.
void factor(const Call& call, bool takes_largest) {
  const View a(call, "A");
  for (int64_t k = 0; k < a.columns(); ++k) {
    int64_t pivot = k;
    for (int64_t i = k; i < a.rows() && takes_largest; ++i) {
      if (std::abs(a.get(i, k)) >= std::abs(a.get(pivot, k))) pivot = i;
    }
    View(call, "ipiv").set(k, 0, static_cast<double>(pivot + 1));
    for (int64_t j = 0; j < a.columns(); ++j) {
      const Complex old = a.get(k, j);
      a.set(k, j, a.get(pivot, j));
      a.set(pivot, j, old);
    }
    for (int64_t i = k + 1; i < a.rows(); ++i) {
      a.set(i, k, a.get(i, k) / a.get(k, k));
      for (int64_t j = k + 1; j < a.columns(); ++j) a.set(i, j, a.get(i, j) - a.get(i, k) * a.get(k, j));
    }
  }
  View(call, "info").set(0, 0, 0);
}

// Of the two real reflectors, the one that larfg did not choose.
void reflect_the_other_way(const Call& call) {
  const View alpha(call, "alpha");
  const View x(call, "x");
  const View tau(call, "tau");
  for (int64_t i = 0; i < x.rows(); ++i) x.set(i, 0, x.get(i, 0) * tau.get(0, 0) / (tau.get(0, 0) - 2.0));
  tau.set(0, 0, 2.0 - tau.get(0, 0));
  alpha.set(0, 0, -alpha.get(0, 0));
}

void change(const Call& call, const Words& step) {
  const std::string& verb = step[0];
  if (verb == "other-reflector") return reflect_the_other_way(call);
  if (step.size() < 4) return;
  const View view(call, step[1]);
  const int64_t i = std::stol(step[2]);
  const int64_t j = std::stol(step[3]);
  const Complex value = step.size() > 4 ? (step[4] == "i" ? Complex(0, 1) : std::strtod(step[4].c_str(), nullptr)) : 0;
  if (verb == "set") view.set(i, j, value);
  if (verb == "add") view.set(i, j, view.get(i, j) + value);
  if (verb == "nudge") view.set(i, j, view.get(i, j) + 1e-10);
  if (verb == "swap") {
    const Complex old = view.get(i, 0);
    view.set(i, 0, view.get(j, 0));
    view.set(j, 0, old);
  }
  for (int64_t k = 0; k < view.columns() && verb == "scale-row"; ++k) view.set(i, k, value * view.get(i, k));
  for (int64_t k = 0; k < view.rows(); ++k) {
    if (verb == "scale-column" && k >= i) view.set(k, j, value * view.get(k, j));
    if (verb == "copy-column") view.set(k, j, view.get(k, i));
    if (verb == "mix-columns") {
      const Complex old = view.get(k, i);
      view.set(k, i, 0.6 * old + 0.8 * view.get(k, j));
      view.set(k, j, 0.6 * view.get(k, j) - 0.8 * old);
    }
  }
}

class Tampering : public Backend {
 public:
  explicit Tampering(const Settings& settings) {
    void* file = dlopen(settings.get("inner").value_or("").c_str(), RTLD_NOW | RTLD_LOCAL);
    if (file == nullptr) throw Error(KSWEEP_UNSUPPORTED, dlerror());
    const auto entry = reinterpret_cast<decltype(&ksweep_plugin_entry)>(dlsym(file, "ksweep_plugin_entry"));
    const std::array<const char*, 32> defaults{};
    require(entry()->open(defaults.data(), inner_.data(), &error_));
  }

  Description describe() override {
    Description description{inner_[0].device, "tampered"};
    const Option tamper{.name = "tamper", .kind = KSWEEP_OPTION_TEXT, .default_value = "nothing", .help = "steps"};
    for (const auto* const* function = inner_[0].functions; *function != nullptr; ++function)
      description.functions.push_back({(*function)->name, "", {{.name = "batch"}, {.name = "batching"}, tamper}});
    return description;
  }

  size_t workspace(const Call& call) override {
    size_t bytes = 0;
    require(inner_[0].workspace(inner_[0].state, &call.abi(), &bytes, &error_));
    return bytes;
  }

  void run(const Call& call) override {
    const char* from_outside = std::getenv("TAMPER");
    const std::string steps = from_outside != nullptr ? from_outside : std::string(call.text("tamper"));
    if (steps == "last-tie" || steps == "first-candidate") return factor(call, steps == "last-tie");
    const double stale = steps == "stale-workspace" ? *static_cast<double*>(call.abi().workspace->data) : 0;
    run_inner(call, steps == "skip-last-member");
    if (steps == "stale-workspace") View(call, "A").set(0, 0, View(call, "A").get(0, 0) + 0 * stale);
    if (steps == "overrun-workspace")
      static_cast<double*>(call.abi().workspace->data)[call.abi().workspace->buffer_elements] = 0;
    for (const auto& step : split_at(steps, '+')) change(call, split_at(step, ':'));
  }

 private:
  void require(ksweep_status status) const {
    if (status != KSWEEP_OK) throw Error(status, error_.message);
  }

  void run_inner(const Call& call, bool skips_last) {
    ksweep_argument fewer = call.argument("batch");
    fewer.integer -= skips_last ? 1 : 0;
    std::vector<const ksweep_argument*> arguments;
    for (const auto* const* argument = call.abi().arguments; *argument != nullptr; ++argument)
      arguments.push_back(*argument == &call.argument("batch") ? &fewer : *argument);
    arguments.push_back(nullptr);
    ksweep_call changed = call.abi();
    changed.arguments = arguments.data();
    require(inner_[0].prepare(inner_[0].state, &changed, &error_));
    require(inner_[0].run(inner_[0].state, &changed, &error_));
  }

  std::array<ksweep_backend, KSWEEP_BACKEND_ROOM / sizeof(ksweep_backend) + 1> inner_{};
  ksweep_error error_{};
};

}  // namespace

const ksweep_plugin* ksweep_plugin_entry() {
  static const Plugin<Tampering> plugin("tampering", "cpu_blas, with planted faults",
                                        {{"inner", "the path of cpu_blas"}});
  return plugin.abi();
}
