#include "kernels/provider_choice.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>

#include "common/combined.hpp"
#include "common/shared_library.hpp"
#include "kernels/builtin/builtin.hpp"
#include "kernels/source/source.hpp"
#include "kernels/tensor/tensor_provider.hpp"

namespace ksweep::plugin {

std::unique_ptr<Provider> choose_provider(const Settings& settings, const ProviderChoices& choices) {
  std::vector<std::string> names;
  for (const auto& vendor : choices.vendors) names.push_back(boost::to_lower_copy(vendor));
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

  const auto make_runner = [&] { return choices.make_runner(settings.get("build_options").value_or("")); };
  const auto with_tensors = [&](std::unique_ptr<Provider> blas, bool is_vendor) {
    return std::make_unique<Combined>(std::move(blas),
                                      make_tensor_kernel_provider(make_runner(), settings.get("tuning"), is_vendor));
  };
  const auto make_builtin = [&] {
    return with_tensors(make_builtin_provider(make_runner(), settings.get("tuning")), false);
  };
  if (name == "source") return make_source_provider(make_runner(), *settings.get("kernel"));
  if (name == "builtin") return make_builtin();
  if (name || settings.get("library")) return with_tensors(choices.make_vendor(name), true);

  const auto as_fallback = [&](std::unique_ptr<Combined> provider, const std::string& what) {
    provider->set_fallback(fmt::format("{}, since {} is not installed", what, choices.vendors[0]));
    return provider;
  };
  for (size_t i = 0; i < choices.vendors.size(); ++i) {
    try {
      auto provider = with_tensors(choices.make_vendor(names[i]), true);
      return i == 0 ? std::move(provider) : as_fallback(std::move(provider), choices.vendors[i]);
    } catch (const MissingLibrary&) {
      continue;
    }
  }
  return as_fallback(make_builtin(), "ksweep's own kernels");
}

std::vector<Setting> with_kernel_settings(std::vector<Setting> settings) {
  settings.insert(settings.end(), {{"tuning", "for builtin: a file from --write-tuning"},
                                   {"kernel", "for source: the TOML file that describes the kernel"},
                                   {"build_options", "for builtin and source: options for the kernels' compiler"}});
  return settings;
}

}  // namespace ksweep::plugin
