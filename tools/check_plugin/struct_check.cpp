// Reads the plugin's structs directly, since LoadedBackend hides some mistakes and stops at the first of the others.
#include <dlfcn.h>
#include <fmt/format.h>

#include <array>

#include "backend/loaded_backend.hpp"
#include "ksweep/device_queue.h"
#include "ksweep/reproducer.h"
#include "ksweep/staged_copies.h"
#include "tools/check_plugin/worker_jobs.hpp"

namespace ksweep {
namespace {

constexpr const char* arrays_fix =
    "end every array of pointers with NULL, and keep what it points to in static or heap memory";

class StructChecker {
 public:
  explicit StructChecker(const Reporter& reporter) : reporter_(&reporter) {}

  void check_abi(const Greeting& greeting) {
    const ksweep_plugin* plugin = load(greeting.plugin_path);
    if (plugin == nullptr || !has_valid_descriptor(*plugin)) return;
    std::vector<const char*> values;
    for (const auto* const* setting = plugin->settings; setting != nullptr && *setting != nullptr; ++setting) {
      const auto given = greeting.settings.find((*setting)->key);
      values.push_back(given != greeting.settings.end() ? given->second.c_str() : nullptr);
    }
    values.push_back(nullptr);
    if (!opens_properly(*plugin, values)) return;
    reporter_->begin("opening it a second time", "let `close` undo all that `open` did, and free nothing static");
    reporter_->send_info(LoadedBackend(greeting.plugin_path, greeting.settings).info());
  }

 private:
  bool require(bool holds, const std::string& what, const std::string& fix) const {
    if (!holds) reporter_->complain(what, fix);
    return holds;
  }

  // Returns whether the members may be read. A later minor version may have more of them.
  bool has_size(size_t given, size_t right, const std::string& owner, std::string_view macro) const {
    require(given == right || (given > right && is_newer_),
            fmt::format("{} has a struct_size of {}, not {}", owner, given, right),
            fmt::format("set it to {}; sizeof may count padding", macro));
    return given >= right;
  }

  const ksweep_plugin* load(const std::string& path) {
    reporter_->begin("loading it", "move the work of static constructors into `open`");
    void* library = dlopen(path.c_str(), RTLD_NOW);
    if (library == nullptr) {
      const std::string reason = dlerror();
      require(reason.find("undefined symbol") == std::string::npos, reason, "link the library that defines it");
      reporter_->send_info({.unavailable = "cannot load it: " + reason});
      return nullptr;
    }
    const auto entry = reinterpret_cast<decltype(&ksweep_plugin_entry)>(dlsym(library, "ksweep_plugin_entry"));
    if (!require(entry != nullptr, "it does not export ksweep_plugin_entry",
                 "define that function outside any namespace, after including <ksweep/plugin.h>")) {
      return nullptr;
    }
    reporter_->begin("ksweep_plugin_entry", "let it only return a pointer to a static ksweep_plugin");
    const bool answers = entry() != nullptr;
    const ksweep_plugin* plugin = entry();
    return require(answers && plugin != nullptr, "ksweep_plugin_entry returned NULL",
                   "return the descriptor every time, and report a missing device from `open`")
               ? plugin
               : nullptr;
  }

  bool has_valid_descriptor(const ksweep_plugin& plugin) {
    reporter_->begin("reading its descriptor", arrays_fix);
    const auto version = fmt::format("{}.{}", plugin.abi_major, plugin.abi_minor);
    reporter_->send_version(version);
    is_newer_ = plugin.abi_minor > KSWEEP_ABI_MINOR;
    if (plugin.abi_minor < 2) {
      backend_size_ = KSWEEP_SIZE_THROUGH(ksweep_backend, close);
      option_size_ = KSWEEP_SIZE_THROUGH(ksweep_option, unit);
    }
    if (!require(
            plugin.abi_major == KSWEEP_ABI_MAJOR,
            fmt::format("it has ABI version {}, and this ksweep has {}.{}", version, KSWEEP_ABI_MAJOR,
                        KSWEEP_ABI_MINOR),
            "start the descriptor with KSWEEP_ABI_MAJOR and KSWEEP_ABI_MINOR, and build with this ksweep's header") ||
        !has_size(plugin.struct_size, KSWEEP_PLUGIN_SIZE, "ksweep_plugin", "KSWEEP_PLUGIN_SIZE")) {
      return false;
    }
    for (const auto* const* setting = plugin.settings; setting != nullptr && *setting != nullptr; ++setting) {
      if (!has_size((*setting)->struct_size, KSWEEP_SETTING_SIZE, "a setting", "KSWEEP_SETTING_SIZE") ||
          !require((*setting)->key != nullptr, "a setting has no key", "set `key`")) {
        return false;
      }
    }
    return require(plugin.open != nullptr, "ksweep_plugin has no `open`",
                   "point it at the function that fills the backend");
  }

  // A backend that says why it is unavailable breaks no rule.
  bool opens_properly(const ksweep_plugin& plugin, const std::vector<const char*>& values) const {
    reporter_->begin("`open`", "allow for values that are NULL, and return a status where the device is missing");
    struct {
      ksweep_backend backend;
      std::array<std::byte, KSWEEP_BACKEND_ROOM> for_a_newer_plugin;
    } room{};
    ksweep_error error{};
    if (const ksweep_status status = plugin.open(values.data(), &room.backend, &error); status != KSWEEP_OK) {
      return require(error.message[0] != '\0', fmt::format("`open` returned {} with no message", status),
                     "return ksweep_fail(error, status, \"why\")");
    }
    const ksweep_backend& backend = room.backend;
    reporter_->begin("reading the opened backend", arrays_fix);
    const bool predates_fallback =
        plugin.abi_minor < 2 && backend.struct_size == KSWEEP_SIZE_THROUGH(ksweep_backend, close);
    if (!predates_fallback && !has_size(backend.struct_size, backend_size_, "ksweep_backend", "KSWEEP_BACKEND_SIZE"))
      return false;
    const bool runs = require(backend.run != nullptr, "ksweep_backend has no `run`", "set it in `open`");
    const bool is_readable = has_valid_functions(backend) && has_valid_extensions(backend);
    reporter_->begin("`close`", "free only what `open` allocated, and do it once");
    if (backend.close != nullptr) backend.close(backend.state);
    return runs && is_readable;
  }

  bool has_valid_functions(const ksweep_backend& backend) const {
    for (const auto* const* function = backend.functions; function != nullptr && *function != nullptr; ++function) {
      if (!has_size((*function)->struct_size, KSWEEP_FUNCTION_SIZE, "a ksweep_function", "KSWEEP_FUNCTION_SIZE"))
        return false;
      for (const auto* const* option = (*function)->options; option != nullptr && *option != nullptr; ++option) {
        if (!has_size((*option)->struct_size, option_size_, "a ksweep_option", "KSWEEP_OPTION_SIZE")) return false;
      }
    }
    return true;
  }

  template <class Extension, class... Members>
  bool is_valid(const ksweep_backend& backend, const char* name, size_t size, std::string_view macro,
                Members Extension::*... members) const {
    const auto* extension = static_cast<const Extension*>(backend.extension(backend.state, name));
    return extension == nullptr ||
           (has_size(extension->struct_size, size, name, macro) &&
            require(((extension->*members != nullptr) && ...), fmt::format("{} lacks a call", name),
                    "set every function pointer of an extension, or do not offer it"));
  }

  bool has_valid_guards(const ksweep_backend& backend) const {
    const auto* guards =
        static_cast<const ksweep_device_guards*>(backend.extension(backend.state, KSWEEP_DEVICE_GUARDS));
    if (guards == nullptr) return true;
    if (!has_size(guards->struct_size, KSWEEP_DEVICE_GUARDS_SIZE, KSWEEP_DEVICE_GUARDS, "KSWEEP_DEVICE_GUARDS_SIZE"))
      return false;
    const bool maps = guards->allocate != nullptr && guards->open_guard != nullptr && guards->upload_at != nullptr &&
                      guards->download_at != nullptr;
    return require(backend.extension(backend.state, KSWEEP_DEVICE_MEMORY) != nullptr,
                   "it has device guards, but no device memory", "offer " KSWEEP_DEVICE_MEMORY " too") &&
           require(guards->guarding >= KSWEEP_GUARDING_NONE && (guards->guarding <= KSWEEP_GUARDING_EXACT || is_newer_),
                   fmt::format("its device guards are of the unknown kind {}", guards->guarding),
                   "set `guarding` to a KSWEEP_GUARDING constant") &&
           require((guards->guarding != KSWEEP_GUARDING_MAPPED || maps) &&
                       (guards->guarding != KSWEEP_GUARDING_SHARED || guards->share != nullptr),
                   KSWEEP_DEVICE_GUARDS " lacks a call", "set every function pointer that goes with its `guarding`");
  }

  bool has_valid_extensions(const ksweep_backend& backend) const {
    if (backend.extension == nullptr) return true;
    constexpr const char* fix = "compare the whole name, and return NULL for any that you do not know";
    reporter_->begin("`extension`", fix);
    for (const char* name :
         {"example.org/unknown/1", KSWEEP_TRAITS "000", KSWEEP_DEVICE_MEMORY "000", KSWEEP_MODEL "000"}) {
      if (!require(backend.extension(backend.state, name) == nullptr, fmt::format("it claims the extension {}", name),
                   fix))
        return false;
    }
    using Memory = ksweep_device_memory;
    return is_valid(backend, KSWEEP_DEVICE_MEMORY, KSWEEP_DEVICE_MEMORY_SIZE, "KSWEEP_DEVICE_MEMORY_SIZE",
                    &Memory::allocate, &Memory::release, &Memory::upload, &Memory::download) &&
           has_valid_guards(backend) &&
           is_valid(backend, KSWEEP_DEVICE_TIMER, KSWEEP_DEVICE_TIMER_SIZE, "KSWEEP_DEVICE_TIMER_SIZE",
                    &ksweep_device_timer::start, &ksweep_device_timer::stop) &&
           is_valid(backend, KSWEEP_DEVICE_QUEUE, KSWEEP_DEVICE_QUEUE_SIZE, "KSWEEP_DEVICE_QUEUE_SIZE",
                    &ksweep_device_queue::copy, &ksweep_device_queue::clear, &ksweep_device_queue::mark,
                    &ksweep_device_queue::read) &&
           is_valid(backend, KSWEEP_STAGED_COPIES, KSWEEP_STAGED_COPIES_SIZE, "KSWEEP_STAGED_COPIES_SIZE",
                    &ksweep_staged_copies::upload, &ksweep_staged_copies::download, &ksweep_staged_copies::finish) &&
           is_valid(backend, KSWEEP_MODEL, KSWEEP_MODEL_SIZE, "KSWEEP_MODEL_SIZE", &ksweep_model::estimate) &&
           is_valid(backend, KSWEEP_OWN_OPERANDS, KSWEEP_OWN_OPERANDS_SIZE, "KSWEEP_OWN_OPERANDS_SIZE",
                    &ksweep_own_operands::describe) &&
           is_valid(backend, KSWEEP_REPRODUCER, KSWEEP_REPRODUCER_SIZE, "KSWEEP_REPRODUCER_SIZE",
                    &ksweep_reproducer::write) &&
           is_valid(backend, KSWEEP_COMPOSITION, KSWEEP_COMPOSITION_SIZE, "KSWEEP_COMPOSITION_SIZE",
                    &ksweep_composition::describe) &&
           is_valid(backend, KSWEEP_MISSING_FUNCTIONS, KSWEEP_MISSING_FUNCTIONS_SIZE, "KSWEEP_MISSING_FUNCTIONS_SIZE",
                    &ksweep_missing_functions::advice) &&
           is_valid<ksweep_traits>(backend, KSWEEP_TRAITS, KSWEEP_TRAITS_SIZE, "KSWEEP_TRAITS_SIZE");
  }

  const Reporter* reporter_;
  bool is_newer_ = false;
  // In the plugin's version of the ABI.
  size_t backend_size_ = KSWEEP_BACKEND_SIZE;
  size_t option_size_ = KSWEEP_OPTION_SIZE;
};

}  // namespace

void report_on_structs(const Greeting& greeting, const Reporter& reporter) {
  StructChecker(reporter).check_abi(greeting);
}

}  // namespace ksweep
