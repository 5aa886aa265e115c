#include "backend/loaded_backend.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "backend/function_amendment.hpp"
#include "base/usage_error.hpp"

namespace ksweep {
namespace {

std::vector<std::string> read_texts(const char* const* theirs) {
  std::vector<std::string> ours;
  for (; theirs != nullptr && *theirs != nullptr; ++theirs) ours.emplace_back(*theirs);
  return ours;
}

}  // namespace

LoadedBackend::LoadedBackend(const std::filesystem::path& path, const std::map<std::string, std::string>& settings) {
  try {
    open(load(path), settings);
    read_description();
  } catch (const std::exception& error) {
    info_.unavailable = error.what();
    info_.is_misused = dynamic_cast<const UsageError*>(&error) != nullptr;
  }
}

LoadedBackend::~LoadedBackend() {
  if (backend_.close != nullptr) backend_.close(backend_.state);
}

ksweep_plugin LoadedBackend::load(const std::filesystem::path& path) {
  const auto plugin = read_sized(static_cast<const ksweep_plugin*>(call_entry_point(path, "plugin")));
  if (plugin.open == nullptr) throw std::runtime_error("the plugin has no `open`, or its struct_size is too small");
  info_.has_newer_abi = plugin.abi_minor > KSWEEP_ABI_MINOR;
  info_.plugin = text_of(plugin.name);
  info_.description = text_of(plugin.description);
  for (const auto& setting : read_array(plugin.settings))
    info_.settings.push_back({text_of(setting.key), text_of(setting.help)});
  return plugin;
}

void LoadedBackend::open(const ksweep_plugin& plugin, const std::map<std::string, std::string>& settings) {
  std::vector<std::string> keys;
  for (const auto& setting : info_.settings) keys.push_back(setting.key);
  std::vector<const char*> values(keys.size() + 1);
  keys.emplace_back("label");
  for (const auto& [key, value] : settings) {
    const auto found = std::ranges::find(keys, key);
    if (found == keys.end()) throw UsageError(unknown_name("setting", key, keys));
    values[found - keys.begin()] = value.c_str();
  }

  struct {
    ksweep_backend backend;
    std::array<std::byte, KSWEEP_BACKEND_ROOM> for_a_newer_plugin;
  } room{};
  ksweep_error error{};
  const ksweep_status status = plugin.open(values.data(), &room.backend, &error);
  if (status == KSWEEP_INVALID) throw UsageError(message_of(error));
  if (status != KSWEEP_OK) throw std::runtime_error(message_of(error));
  backend_ = read_sized(&room.backend);
  if (backend_.run == nullptr) throw std::runtime_error("the backend has no `run`, or its struct_size is too small");
}

std::string LoadedBackend::reason_for_lacking(const std::string& function) const {
  const auto missing = extension<ksweep_missing_functions>(KSWEEP_MISSING_FUNCTIONS);
  const auto advice =
      text_of(missing && missing->advice != nullptr ? missing->advice(backend_.state, function.c_str()) : nullptr);
  return fmt::format("the backend has no {}{}{}", function, advice.empty() ? "" : "; ", advice);
}

void LoadedBackend::read_description() {
  own_operands_ = extension<ksweep_own_operands>(KSWEEP_OWN_OPERANDS);
  model_ = extension<ksweep_model>(KSWEEP_MODEL);
  info_.device = text_of(backend_.device);
  info_.library = text_of(backend_.library);
  info_.kernels = text_of(backend_.kernels);
  info_.fallback = text_of(backend_.fallback);
  const ksweep_option* const* previous = nullptr;
  bool narrows = false;
  const auto functions = read_array(backend_.functions);
  info_.functions.reserve(functions.size());
  for (const auto& function : functions) {
    auto& info = info_.functions.emplace_back(FunctionInfo{
        text_of(function.name), text_of(function.note), {}, function.is_composed != 0, own_operands_.has_value()});
    info.has_previous_options = std::exchange(previous, function.options) == function.options && previous != nullptr;
    if (!info.has_previous_options) {
      info.options = read_options(function.options);
      narrows = std::ranges::count(info.options, KSWEEP_OPTION_STANDARD, &OptionInfo::kind) > 0;
    }
    info.may_be_own = (own_operands_ || model_) && !narrows;
  }
  device_memory_ = extension<ksweep_device_memory>(KSWEEP_DEVICE_MEMORY);
  if (device_memory_) device_guards_ = extension<ksweep_device_guards>(KSWEEP_DEVICE_GUARDS).value_or(device_guards_);
  if (device_guards_.guarding <= KSWEEP_GUARDING_EXACT) info_.guarding = device_guards_.guarding;
  device_timer_ = extension<ksweep_device_timer>(KSWEEP_DEVICE_TIMER);
  composition_ = extension<ksweep_composition>(KSWEEP_COMPOSITION);
  info_.has_device_memory = device_memory_.has_value();
  info_.has_device_timer = device_timer_.has_value();
  info_.is_model = model_.has_value();
  if (model_) info_.metrics = read_texts(model_->metrics);
  if (const auto traits = extension<ksweep_traits>(KSWEEP_TRAITS)) info_.traits = read_texts(traits->names);
  for (const auto amend : Registered<AmendFunctions>::all()) amend(*this, info_.functions);
}

}  // namespace ksweep
