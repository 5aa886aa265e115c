#pragma once

#include <memory>
#include <string>
#include <vector>

#include "ksweep/plugin.hpp"

namespace ksweep::plugin {

// What computes on a device: a vendor's library, or kernels. Its description leaves the device's name empty.
using Provider = Backend;

// A backend that is a device and a provider. Device has `name()`, and is a DeviceMemory and a DeviceTimer.
template <class Device, std::unique_ptr<Provider> (*make_provider)(Device&, const Settings&)>
class DeviceBackend : public Backend, public Device {
 public:
  explicit DeviceBackend(const Settings& settings) : Device(settings), provider_(make_provider(*this, settings)) {}

  Description describe() override {
    Description description = provider_->describe();
    description.device = Device::name();
    return description;
  }
  void supports(const Call& call) override { provider_->supports(call); }
  size_t workspace(const Call& call) override { return provider_->workspace(call); }
  void prepare(const Call& call) override { provider_->prepare(call); }
  void run(const Call& call) override { provider_->run(call); }
  void wait() override { provider_->wait(); }
  std::string composition(const Call& call) override { return provider_->composition(call); }
  size_t alignment(const Call& call, const ksweep_operand& operand) override {
    return provider_->alignment(call, operand);
  }
  const void* extension(std::string_view name) override { return provider_->extension(name); }

 private:
  std::unique_ptr<Provider> provider_;
};

// The place of the device that `wanted` means: an index, or a part of a name in any case. Throws Error.
size_t choose_device(const std::vector<std::string>& names, const std::string& wanted);

// A setting that must be one of `known`, if it is given. Throws Error.
std::optional<std::string> chosen_word(const Settings& settings, std::string_view key,
                                       const std::vector<std::string>& known);

}  // namespace ksweep::plugin
