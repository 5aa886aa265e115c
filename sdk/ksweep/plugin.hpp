// A header-only C++20 layer over plugin.h. Derive from Backend, and export it:
//
//   const ksweep_plugin* ksweep_plugin_entry() {
//     static const ksweep::plugin::Plugin<MyBackend> plugin("mine", "What it is", {{"device", "which one"}});
//     return plugin.abi();
//   }
//
// Report errors by throwing; exceptions stop at the C boundary.
#pragma once

#include <complex>
#include <exception>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "element_type.hpp"
#include "plugin.h"

namespace ksweep::plugin {

class Error : public std::runtime_error {
 public:
  Error(ksweep_status status, const std::string& message, int64_t vendor_code = 0)
      : std::runtime_error(message), status_(status), vendor_code_(vendor_code) {}
  ksweep_status status() const { return status_; }
  int64_t vendor_code() const { return vendor_code_; }

 private:
  ksweep_status status_;
  int64_t vendor_code_;
};

// Runs `body`, turning what it throws into a status and a message.
template <class Body>
ksweep_status guarded(ksweep_error* error, Body&& body) noexcept {
  try {
    body();
    return KSWEEP_OK;
  } catch (const Error& thrown) {
    error->vendor_code = thrown.vendor_code();
    return ksweep_fail(error, thrown.status(), thrown.what());
  } catch (const UnsupportedType& thrown) {
    return ksweep_fail(error, KSWEEP_UNSUPPORTED, thrown.what());
  } catch (const std::exception& thrown) {
    return ksweep_fail(error, KSWEEP_FAILED, thrown.what());
  } catch (...) {
    return ksweep_fail(error, KSWEEP_FAILED, "an unknown exception was thrown");
  }
}

// A view of one call. Asking for a name that the function lacks throws.
class Call {
 public:
  explicit Call(const ksweep_call& call) : call_(&call) {}

  const ksweep_call& abi() const { return *call_; }
  std::string_view function() const { return call_->function; }
  size_t function_index() const { return call_->function_index; }

  bool has(const char* name) const { return find(call_->arguments, name) != nullptr; }
  const ksweep_argument& argument(const char* name) const { return found(find(call_->arguments, name), name); }
  int64_t integer(const char* name) const { return argument(name).integer; }
  double real(const char* name) const { return argument(name).real; }
  std::string_view text(const char* name) const { return argument(name).text; }
  std::complex<double> scalar(const char* name) const {
    const auto& value = argument(name);
    return {value.real, value.imaginary};
  }
  std::span<const int64_t> list(const char* name) const {
    const auto& value = argument(name);
    return {value.list, value.list_length};
  }

  const ksweep_operand& operand(const char* name) const { return found(find(call_->operands, name), name); }
  template <class Element>
  Element* data(const char* name) const {
    return static_cast<Element*>(operand(name).data);
  }

 private:
  // Most names differ in their first letter, which spares a call of strcmp.
  template <class Item>
  static const Item* find(const Item* const* items, const char* name) {
    while (*items != nullptr && ((*items)->name[0] != name[0] || strcmp((*items)->name, name) != 0)) ++items;
    return *items;
  }

  template <class Item>
  const Item& found(const Item* item, const char* name) const {
    if (item == nullptr) throw Error(KSWEEP_FAILED, std::string(function()) + " has no " + name);
    return *item;
  }

  const ksweep_call* call_;
};

// ksweep_option and ksweep_function, owning their text. Empty text is NULL.
struct Option {
  std::string name;
  ksweep_option_kind kind = KSWEEP_OPTION_STANDARD;
  std::string accepts{};
  std::string walk{};
  std::string default_value{};
  std::string help{};
  std::string unit{};
  bool is_condition = false;

  bool operator==(const Option&) const = default;
};

struct Function {
  std::string name;
  std::string note{};
  std::vector<Option> options{};
  bool is_composed = false;
  bool has_previous_options = false;  // in place of its own, which keeps a long list of like functions small
};

struct Description {
  std::string device;
  std::string library;
  std::string kernels{};
  std::vector<Function> functions{};
  std::vector<std::string> traits{};
  std::string fallback{};
};

// The settings that the user gave, by key.
class Settings {
 public:
  void set(std::string key, std::string value) { values_.emplace(std::move(key), std::move(value)); }
  std::optional<std::string> get(std::string_view key) const {
    const auto found = values_.find(key);
    return found == values_.end() ? std::nullopt : std::optional(found->second);
  }

 private:
  std::map<std::string, std::string, std::less<>> values_;
};

// Gives an interface its virtual destructor, and forbids copies.
class Interface {
 public:
  Interface() = default;
  Interface(const Interface&) = delete;
  Interface(Interface&&) = delete;
  Interface& operator=(const Interface&) = delete;
  Interface& operator=(Interface&&) = delete;
  virtual ~Interface() = default;
};

// The calls mean what those of ksweep_backend do. The constructor takes `const Settings&` and opens the device.
class Backend : public Interface {
 public:
  virtual Description describe() = 0;
  virtual void supports(const Call& /*call*/) {}
  virtual size_t workspace(const Call& /*call*/) { return 0; }
  virtual void prepare(const Call& /*call*/) {}
  virtual void run(const Call& call) = 0;
  virtual void wait() {}
  // How the call is made out of other calls, as in "a loop over cblas_sgemm"; empty if the library has it as it is.
  virtual std::string composition(const Call& /*call*/) { return {}; }
  // For a backend with DeviceGuards: the bytes to which the call needs this operand's buffer aligned.
  virtual size_t alignment(const Call& /*call*/, const ksweep_operand& /*operand*/) { return 1; }
  // For an extension that this layer has no class for. Its calls reach the backend through backend_of(state).
  virtual const void* extension(std::string_view /*name*/) { return nullptr; }
};

// A backend offers an extension by also deriving from its class.
class DeviceMemory : public Interface {
 public:
  virtual ksweep_buffer* allocate(size_t bytes) = 0;
  virtual void release(ksweep_buffer* buffer) noexcept = 0;
  virtual void upload(ksweep_buffer* to, const void* from, size_t bytes) = 0;
  virtual void download(void* to, ksweep_buffer* from, size_t bytes) = 0;
};

// Override the calls that go with what `guarding` returns. With KSWEEP_GUARDING_NONE, the extension is not offered.
class DeviceGuards : public Interface {
 public:
  virtual ksweep_guarding guarding() = 0;
  virtual ksweep_buffer* share(void* /*memory*/, size_t /*bytes*/) { lacks("share"); }
  virtual ksweep_buffer* allocate_guarded(size_t /*bytes*/, ksweep_side /*side*/) { lacks("allocate_guarded"); }
  // Returns `written`.
  virtual size_t open_guard(ksweep_buffer* /*buffer*/, ksweep_side /*side*/, ksweep_opening /*opening*/) {
    lacks("open_guard");
  }
  virtual void upload_at(ksweep_buffer* /*to*/, size_t /*offset*/, const void* /*from*/, size_t /*bytes*/) {
    lacks("upload_at");
  }
  virtual void download_at(void* /*to*/, ksweep_buffer* /*from*/, size_t /*offset*/, size_t /*bytes*/) {
    lacks("download_at");
  }

 private:
  [[noreturn]] static void lacks(const std::string& call) { throw Error(KSWEEP_FAILED, "the plugin has no " + call); }
};

class DeviceTimer : public Interface {
 public:
  virtual void start_timer() = 0;
  virtual double stop_timer() = 0;
};

class Model : public Interface {
 public:
  virtual std::vector<std::string> metric_names() = 0;
  // Returns seconds.
  virtual double estimate(const Call& call, std::span<double> metrics) = 0;
};

struct OperandNeed {
  const char* name;
  ksweep_type type;
  ksweep_access access;
  int64_t elements;
};

class OwnOperands : public Interface {
 public:
  virtual std::vector<OperandNeed> operands(const Call& call) = 0;
  virtual double operations(const Call& /*call*/) { return 0; }
};

namespace detail {

inline const char* text_or_null(const std::string& text) { return text.empty() ? nullptr : text.c_str(); }

// Owns items together with the NULL-ended array of pointers that the ABI wants.
template <class Item>
class PointerArray {
 public:
  void add(Item item) {
    pointers_.back() = items_.emplace_back(std::make_unique<Item>(std::move(item))).get();
    pointers_.push_back(nullptr);
  }
  const Item* const* data() const { return pointers_.data(); }

 private:
  std::vector<std::unique_ptr<Item>> items_;
  std::vector<const Item*> pointers_{nullptr};
};

inline std::vector<const char*> text_array(const std::vector<std::string>& texts) {
  std::vector<const char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (const auto& text : texts) pointers.push_back(text.c_str());
  pointers.push_back(nullptr);
  return pointers;
}

// An opened backend, and the C structs that point into it.
class Opened {
 public:
  explicit Opened(std::unique_ptr<Backend> backend)
      : backend_(std::move(backend)),
        memory_(dynamic_cast<DeviceMemory*>(backend_.get())),
        guards_(dynamic_cast<DeviceGuards*>(backend_.get())),
        timer_(dynamic_cast<DeviceTimer*>(backend_.get())),
        model_(dynamic_cast<Model*>(backend_.get())),
        own_(dynamic_cast<OwnOperands*>(backend_.get())),
        description_(backend_->describe()),
        trait_names_(text_array(description_.traits)),
        metrics_(model_ != nullptr ? model_->metric_names() : std::vector<std::string>{}),
        metric_names_(text_array(metrics_)) {
    for (const auto& function : description_.functions) {
      auto& options = function.has_previous_options && !options_.empty() ? options_.back() : options_.emplace_back();
      for (const auto& option :
           function.has_previous_options ? std::span<const Option>() : std::span(function.options)) {
        options.add({KSWEEP_OPTION_SIZE, option.name.c_str(), option.kind, text_or_null(option.accepts),
                     text_or_null(option.walk), text_or_null(option.default_value), text_or_null(option.help),
                     text_or_null(option.unit), option.is_condition ? 1 : 0});
      }
      functions_.add({KSWEEP_FUNCTION_SIZE, function.name.c_str(), text_or_null(function.note), options.data(),
                      function.is_composed ? 1 : 0});
    }
  }

  static Opened& of(void* state) { return *static_cast<Opened*>(state); }
  Backend& backend() { return *backend_; }

  // Hands ownership to the host, which returns it through `close`.
  static ksweep_backend publish(std::unique_ptr<Opened> owned) {
    Opened* self = owned.release();
    return {KSWEEP_BACKEND_SIZE,
            self,
            self->description_.device.c_str(),
            self->description_.library.c_str(),
            text_or_null(self->description_.kernels),
            self->functions_.data(),
            forward<&Backend::supports>,
            [](void* state, const ksweep_call* call, size_t* bytes, ksweep_error* error) {
              return guarded(error, [&] { *bytes = of(state).backend_->workspace(Call(*call)); });
            },
            forward<&Backend::prepare>,
            forward<&Backend::run>,
            [](void* state, ksweep_error* error) { return guarded(error, [&] { of(state).backend_->wait(); }); },
            [](void* state, const char* name) { return of(state).extension(name); },
            [](void* state) { std::default_delete<Opened>()(&of(state)); },
            text_or_null(self->description_.fallback)};
  }

 private:
  template <void (Backend::*method)(const Call&)>
  static ksweep_status forward(void* state, const ksweep_call* call, ksweep_error* error) {
    return guarded(error, [&] { (of(state).backend().*method)(Call(*call)); });
  }

  const void* extension(std::string_view name) {
    if (name == KSWEEP_DEVICE_MEMORY && memory_ != nullptr) return &memory_abi_;
    if (name == KSWEEP_DEVICE_GUARDS && guards_abi_.guarding != KSWEEP_GUARDING_NONE) return &guards_abi_;
    if (name == KSWEEP_DEVICE_TIMER && timer_ != nullptr) return &timer_abi_;
    if (name == KSWEEP_MODEL && model_ != nullptr) return &model_abi_;
    if (name == KSWEEP_OWN_OPERANDS && own_ != nullptr) return &own_abi_;
    if (name == KSWEEP_COMPOSITION) return &composition_abi_;
    if (name == KSWEEP_TRAITS) return &traits_abi_;
    return backend_->extension(name);
  }

  std::unique_ptr<Backend> backend_;
  DeviceMemory* memory_;
  DeviceGuards* guards_;
  DeviceTimer* timer_;
  Model* model_;
  OwnOperands* own_;
  Description description_;
  std::vector<const char*> trait_names_;
  std::vector<std::string> metrics_;
  std::vector<const char*> metric_names_;
  std::vector<PointerArray<ksweep_option>> options_;
  PointerArray<ksweep_function> functions_;
  PointerArray<ksweep_operand> own_operands_;
  std::string composition_;

  ksweep_composition composition_abi_{
      KSWEEP_COMPOSITION_SIZE, [](void* state, const ksweep_call* call, const char** how, ksweep_error* error) {
        auto& self = of(state);
        return guarded(error,
                       [&] { *how = text_or_null(self.composition_ = self.backend_->composition(Call(*call))); });
      }};
  ksweep_traits traits_abi_{KSWEEP_TRAITS_SIZE, trait_names_.data()};
  ksweep_device_memory memory_abi_{
      KSWEEP_DEVICE_MEMORY_SIZE,
      [](void* state, size_t bytes, ksweep_buffer** buffer, ksweep_error* error) {
        return guarded(error, [&] { *buffer = of(state).memory_->allocate(bytes); });
      },
      [](void* state, ksweep_buffer* buffer) { of(state).memory_->release(buffer); },
      [](void* state, ksweep_buffer* to, const void* from, size_t bytes, ksweep_error* error) {
        return guarded(error, [&] { of(state).memory_->upload(to, from, bytes); });
      },
      [](void* state, void* to, ksweep_buffer* from, size_t bytes, ksweep_error* error) {
        return guarded(error, [&] { of(state).memory_->download(to, from, bytes); });
      }};
  ksweep_device_guards guards_abi_{
      KSWEEP_DEVICE_GUARDS_SIZE,
      guards_ != nullptr ? guards_->guarding() : ksweep_guarding{KSWEEP_GUARDING_NONE},
      [](void* state, const ksweep_call* call, const ksweep_operand* operand, size_t* bytes, ksweep_error* error) {
        return guarded(error, [&] { *bytes = of(state).backend_->alignment(Call(*call), *operand); });
      },
      [](void* state, void* memory, size_t bytes, ksweep_buffer** buffer, ksweep_error* error) {
        return guarded(error, [&] { *buffer = of(state).guards_->share(memory, bytes); });
      },
      [](void* state, size_t bytes, ksweep_side side, ksweep_buffer** buffer, ksweep_error* error) {
        return guarded(error, [&] { *buffer = of(state).guards_->allocate_guarded(bytes, side); });
      },
      [](void* state, ksweep_buffer* buffer, ksweep_side side, ksweep_opening opening, size_t* written,
         ksweep_error* error) {
        return guarded(error, [&] { *written = of(state).guards_->open_guard(buffer, side, opening); });
      },
      [](void* state, ksweep_buffer* to, size_t offset, const void* from, size_t bytes, ksweep_error* error) {
        return guarded(error, [&] { of(state).guards_->upload_at(to, offset, from, bytes); });
      },
      [](void* state, void* to, ksweep_buffer* from, size_t offset, size_t bytes, ksweep_error* error) {
        return guarded(error, [&] { of(state).guards_->download_at(to, from, offset, bytes); });
      }};
  ksweep_device_timer timer_abi_{
      KSWEEP_DEVICE_TIMER_SIZE,
      [](void* state, ksweep_error* error) { return guarded(error, [&] { of(state).timer_->start_timer(); }); },
      [](void* state, double* seconds, ksweep_error* error) {
        return guarded(error, [&] { *seconds = of(state).timer_->stop_timer(); });
      }};
  ksweep_own_operands own_abi_{KSWEEP_OWN_OPERANDS_SIZE,
                               [](void* state, const ksweep_call* call, const ksweep_operand* const** operands,
                                  double* operations, ksweep_error* error) {
                                 auto& self = of(state);
                                 return guarded(error, [&] {
                                   self.own_operands_ = {};
                                   for (const auto& need : self.own_->operands(Call(*call))) {
                                     ksweep_operand operand{};
                                     operand.struct_size = KSWEEP_OPERAND_SIZE;
                                     operand.name = need.name;
                                     operand.type = need.type;
                                     operand.access = need.access;
                                     operand.buffer_elements = need.elements;
                                     self.own_operands_.add(operand);
                                   }
                                   *operands = self.own_operands_.data();
                                   *operations = self.own_->operations(Call(*call));
                                 });
                               }};
  ksweep_model model_abi_{
      KSWEEP_MODEL_SIZE, metric_names_.data(),
      [](void* state, const ksweep_call* call, double* seconds, double* metrics, ksweep_error* error) {
        auto& self = of(state);
        return guarded(error, [&] { *seconds = self.model_->estimate(Call(*call), {metrics, self.metrics_.size()}); });
      }};
};

}  // namespace detail

inline Backend& backend_of(void* state) { return detail::Opened::of(state).backend(); }

struct Setting {
  const char* key;
  const char* help;
};

// The descriptor of a plugin whose backends are of class `Implementation`.
template <class Implementation>
class Plugin {
 public:
  Plugin(const char* name, const char* description, const std::vector<Setting>& settings = {}) {
    for (const auto& setting : settings) settings_.add({KSWEEP_SETTING_SIZE, setting.key, setting.help});
    abi_ = {KSWEEP_ABI_MAJOR, KSWEEP_ABI_MINOR, KSWEEP_PLUGIN_SIZE, name, description, settings_.data(), open};
  }
  const ksweep_plugin* abi() const { return &abi_; }

 private:
  static ksweep_status open(const char* const* values, ksweep_backend* backend, ksweep_error* error) {
    return guarded(error, [&] {
      Settings settings;
      const auto* keys = ksweep_plugin_entry()->settings;
      for (size_t i = 0; keys[i] != nullptr; ++i) {
        if (values[i] != nullptr) settings.set(keys[i]->key, values[i]);
      }
      *backend = detail::Opened::publish(std::make_unique<detail::Opened>(std::make_unique<Implementation>(settings)));
    });
  }

  detail::PointerArray<ksweep_setting> settings_;
  ksweep_plugin abi_{};
};

}  // namespace ksweep::plugin
