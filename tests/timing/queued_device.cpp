// A device with scopy and saxpy whose clock only counts, so that a time shows how it was taken. A call takes 1 us, and
// 1 us more on fractions, 2 more from cold caches, and 4 more if the device was idle. `does` names a deviation.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstring>
#include <thread>

#include "common/with_queue.hpp"

struct ksweep_buffer {
  std::vector<std::byte> bytes;
};

namespace ksweep::plugin {
namespace {

constexpr double microsecond = 1e-6;

class CountingDevice : public Backend, public DeviceMemory, public DeviceTimer {
 public:
  explicit CountingDevice(const Settings& settings) : deed_(settings.get("does").value_or("")) {}

  Description describe() override { return {"counting device", "loops", "", {{"scopy"}, {"saxpy"}}}; }
  std::string composition(const Call& /*call*/) override { return does("compose") ? "a loop" : ""; }

  void run(const Call& call) override {
    const float* x = elements_of(call.operand("x"));
    float* y = elements_of(call.operand("y"));
    const int64_t count = call.integer("N");
    if (does("skip-known-results") && std::equal(x, x + count, y)) return pass(0.1);
    const bool has_fractions = std::any_of(x, x + count, [](float value) { return value != std::trunc(value); });
    for (int64_t i = 0; i < count; ++i) y[i] = call.function() == "scopy" ? x[i] : x[i] + y[i];
    if (does("spoil-fractions") && has_fractions) y[0] += 1;
    pass(1 + (has_fractions ? 1 : 0) + (is_cold_ ? 2 : 0) + (is_idle_ ? 4 : 0));
    is_cold_ = false;
    if (does("throttle-slowly")) slow_down();
  }
  void wait() override { is_idle_ = true; }

  // Room for the large buffer that is only ever cleared would make the tests slow.
  ksweep_buffer* allocate(size_t bytes) override {
    constexpr size_t large = size_t{64} << 20U;
    if (bytes > large && does("lack-memory")) throw Error(KSWEEP_OUT_OF_MEMORY, "too large");
    return std::make_unique<ksweep_buffer>(ksweep_buffer{std::vector<std::byte>(bytes > large ? 0 : bytes)}).release();
  }
  void release(ksweep_buffer* buffer) noexcept override { std::default_delete<ksweep_buffer>()(buffer); }
  void upload(ksweep_buffer* to, const void* from, size_t bytes) override {
    std::memcpy(to->bytes.data(), from, bytes);
  }
  void download(void* to, ksweep_buffer* from, size_t bytes) override { std::memcpy(to, from->bytes.data(), bytes); }
  void start_timer() override { started_ = now_; }
  double stop_timer() override { return now_ - started_; }

  class Queue {
   public:
    explicit Queue(CountingDevice& device) : device_(&device) {}

    static bool is_offered() { return true; }
    static void copy(ksweep_buffer* to, ksweep_buffer* from, size_t bytes) {
      std::memcpy(to->bytes.data(), from->bytes.data(), bytes);
    }
    void clear(ksweep_buffer* /*buffer*/, size_t /*bytes*/) {
      device_->pass(100);
      device_->is_cold_ = true;
    }
    void mark(size_t number) {
      marks_.resize(number);
      marks_.push_back(device_->now_);
    }
    double read(std::span<double> seconds) {
      const double unit = device_->does("count-in-microseconds") ? 1e6 : 1;
      std::ranges::transform(marks_, seconds.begin(), [&](double time) { return (time - marks_[0]) * unit; });
      return device_->does("throttle") ? 0.75 : 1;
    }

   private:
    CountingDevice* device_;
    std::vector<double> marks_;
  };

 private:
  static float* elements_of(const ksweep_operand& operand) {
    return reinterpret_cast<float*>(operand.buffer->bytes.data() + operand.buffer_byte_offset);
  }
  bool does(std::string_view deed) const { return deed_ == deed; }
  // A call then takes 101 us, and 120 us from 15 ms after the opening.
  void slow_down() {
    using namespace std::chrono_literals;
    std::this_thread::sleep_for(120us);
    pass(std::chrono::steady_clock::now() < opened_ + 15ms ? 99 : 118);
  }
  void pass(double microseconds) {
    now_ += microseconds * microsecond;
    is_idle_ = false;
  }

  std::string deed_;
  std::chrono::steady_clock::time_point opened_ = std::chrono::steady_clock::now();
  double now_ = 0;
  double started_ = 0;
  bool is_idle_ = true;
  bool is_cold_ = false;
};

}  // namespace
}  // namespace ksweep::plugin

const ksweep_plugin* ksweep_plugin_entry() {
  using namespace ksweep::plugin;
  static const Plugin<WithQueue<CountingDevice, CountingDevice::Queue>> plugin(
      "queued_device", "A device whose clock only counts", {{"does", "a deviation"}});
  return plugin.abi();
}
