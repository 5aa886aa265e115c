#include "hip_blas/clock_monitor.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ksweep::plugin {
namespace {

constexpr int multiprocessor_clock = 1;  // NVML_CLOCK_SM
// The power cap, the hardware's slowdown, the two thermal slowdowns and the power brake. The other reasons are
// idleness and the owner's settings.
constexpr uint64_t power_or_heat = 0x4U | 0x8U | 0x20U | 0x40U | 0x80U;

}  // namespace

ClockMonitor::ClockMonitor(const hipDeviceProp_t& properties) {
  if (!is_nvidia_platform) return;
  try {
    const SharedLibrary nvml(std::nullopt, {"libnvidia-ml.so.1"});
    auto* start = nvml.any_function<int()>("nvmlInit_v2");
    auto* find = nvml.any_function<int(const char*, void**)>("nvmlDeviceGetHandleByPciBusId_v2");
    auto* full_clock = nvml.any_function<ClockQuery>("nvmlDeviceGetMaxClockInfo");
    clock_now_ = nvml.any_function<ClockQuery>("nvmlDeviceGetClockInfo");
    reasons_ = nvml.any_function<ReasonsQuery>("nvmlDeviceGetCurrentClocksThrottleReasons");
    if (start == nullptr || find == nullptr || full_clock == nullptr || clock_now_ == nullptr || reasons_ == nullptr)
      return;
    const auto address =
        fmt::format("{:08x}:{:02x}:{:02x}.0", properties.pciDomainID, properties.pciBusID, properties.pciDeviceID);
    if (start() == 0 && find(address.c_str(), &device_) == 0)
      full_clock(device_, multiprocessor_clock, &full_megahertz_);
  } catch (const Error&) {
    // A container may have the driver without NVML.
  }
}

double ClockMonitor::clock_share() const {
  uint64_t reasons = 0;
  unsigned megahertz = 0;
  if (full_megahertz_ == 0 || reasons_(device_, &reasons) != 0 || (reasons & power_or_heat) == 0 ||
      clock_now_(device_, multiprocessor_clock, &megahertz) != 0)
    return 1;
  return std::min(1.0, static_cast<double>(megahertz) / full_megahertz_);
}

}  // namespace ksweep::plugin
