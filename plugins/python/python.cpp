// The plugin's entry points.
#include <array>

#include "ksweep/interpreter.h"
#include "python/command.hpp"
#include "python/cuda_backend.hpp"
#include "python/operations.hpp"
#include "python/python_backend.hpp"

namespace ksweep::plugin::python {
namespace {

constexpr std::array<ksweep_setting, 4> known_settings{
    {{KSWEEP_SETTING_SIZE, "module", "the Python file whose functions have @ksweep.implements"},
     {KSWEEP_SETTING_SIZE, "python", "the interpreter, or its environment's folder (default: python3 on the PATH)"},
     {KSWEEP_SETTING_SIZE, "function", "offer only the Python function of this name"},
     {KSWEEP_SETTING_SIZE, "device", "cpu, cuda or cuda:NUMBER (default: what the functions state)"}}};

Settings settings_from(const char* const* values) {
  Settings settings;
  for (size_t i = 0; i < known_settings.size(); ++i) {
    if (values[i] != nullptr) settings.set(known_settings[i].key, values[i]);
  }
  return settings;
}

std::unique_ptr<Backend> open_module(const Settings& settings) {
  if (!settings.get("module")) throw Error(KSWEEP_UNSUPPORTED, "it needs a file, as in -b python:module=FILE.py");
  interpreter_command(settings);  // which checks them
  if (!is_in_interpreter()) throw Error(KSWEEP_UNSUPPORTED, "this process is not a Python interpreter");
  const Lock lock;
  const auto setting = [&](const char* key) { return Object::of(settings.get(key).value_or("")); };
  try {
    const Object module = runtime()["Backend"](setting("module"), setting("function"), setting("device"));
    if (module["device"].text() == "cuda") return open_cuda_backend(module);
    return std::make_unique<PythonBackend>(module, "the host");
  } catch (const Error& error) {
    const bool is_users_mistake = error.status() != KSWEEP_DECLINED && error.vendor_code() == 0;
    throw Error(is_users_mistake ? KSWEEP_INVALID : KSWEEP_UNSUPPORTED, error.what(), error.vendor_code());
  }
}

ksweep_status open_backend(const char* const* values, ksweep_backend* backend, ksweep_error* error) {
  return guarded(error, [&] {
    *backend = detail::Opened::publish(std::make_unique<detail::Opened>(open_module(settings_from(values))));
  });
}

ksweep_status give_command(const char* const* values, const char* const** words, ksweep_error* error) {
  static std::vector<std::string> command;
  static std::vector<const char*> pointers;
  return guarded(error, [&] {
    command = interpreter_command(settings_from(values));
    pointers = detail::text_array(command);
    *words = pointers.data();
  });
}

ksweep_status give_family(const char* script, const ksweep_family** family, ksweep_error* error) {
  return guarded(error, [&] { *family = family_of(script); });
}

}  // namespace
}  // namespace ksweep::plugin::python

const ksweep_plugin* ksweep_plugin_entry() {
  using namespace ksweep::plugin::python;
  static const auto settings = [] {
    std::array<const ksweep_setting*, known_settings.size() + 1> pointers{};
    for (size_t i = 0; i < known_settings.size(); ++i) pointers[i] = &known_settings[i];
    return pointers;
  }();
  static const ksweep_plugin plugin{
      KSWEEP_ABI_MAJOR, KSWEEP_ABI_MINOR, KSWEEP_PLUGIN_SIZE, "python", "functions in NumPy, PyTorch or Triton",
      settings.data(),  open_backend};
  return &plugin;
}

const ksweep_interpreter* ksweep_interpreter_entry() {
  using namespace ksweep::plugin::python;
  static const ksweep_interpreter interpreter{
      KSWEEP_ABI_MAJOR, KSWEEP_ABI_MINOR, KSWEEP_INTERPRETER_SIZE, "module", ".py", give_command, give_family};
  return &interpreter;
}
