#include "common/kernels/provider_choice.hpp"

#include <fmt/format.h>

#include "common/builtin/builtin.hpp"
#include "common/source/source.hpp"

namespace ksweep::plugin {

std::unique_ptr<Provider> choose_provider(const Settings& settings, const ProviderChoices& choices) {
  auto names = choices.vendors;
  names.insert(names.end(), {"builtin", "source"});
  auto name = chosen_word(settings, "provider", names);
  if (!name && settings.get("kernel")) name = "source";
  if (!name && (settings.get("tuning") || settings.get("build_options"))) name = "builtin";

  const bool compiles = name == "builtin" || name == "source";
  const auto allow = [&](const char* key, bool applies) {
    if (settings.get(key) && !applies)
      throw Error(KSWEEP_INVALID, fmt::format("the setting {} does not go with provider={}", key, name.value_or("")));
  };
  allow("library", !compiles);
  allow("build_options", compiles);
  allow("tuning", name == "builtin");
  allow("kernel", name == "source");
  if (name == "source" && !settings.get("kernel"))
    throw Error(KSWEEP_INVALID, "provider=source needs kernel=FILE.toml");

  if (!compiles) {
    try {
      return choices.make_vendor(name);
    } catch (const Error& error) {
      if (name || settings.get("library") || error.status() != KSWEEP_UNSUPPORTED) throw;
    }
  }
  auto runner = choices.make_runner(settings.get("build_options").value_or(""));
  return name == "source" ? make_source_provider(std::move(runner), *settings.get("kernel"))
                          : make_builtin_provider(std::move(runner), settings.get("tuning"));
}

std::vector<Setting> with_kernel_settings(std::vector<Setting> settings) {
  settings.insert(settings.end(), {{"tuning", "for builtin: a file from --write-tuning"},
                                   {"kernel", "for source: the TOML file that describes the kernel"},
                                   {"build_options", "for builtin and source: options for the kernels' compiler"}});
  return settings;
}

}  // namespace ksweep::plugin
