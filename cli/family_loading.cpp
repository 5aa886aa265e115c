#include "cli/family_loading.hpp"

#include <fmt/format.h>

#include <iostream>

#include "backend/plugin_search.hpp"
#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "family/added_families.hpp"
#include "interpreters/script.hpp"
#include "supervisor/process.hpp"

namespace ksweep {
namespace {

// In a worker such as `backend` would get. `plugin` is as in FamilyInfo.
FamilyInfo read_family(const std::filesystem::path& path, const std::string& plugin, const BackendSpec& backend) {
  Process process(backend);
  auto request = first_request(describe_family_job);
  request(absolute(path).lexically_normal().string(), plugin);
  process.open(request.bytes());
  const auto state = process.await();
  FamilyInfo family;
  if (state == Process::State::answered) {
    family = wire::Reader(process.replies()).next<FamilyInfo>();
  } else {
    family.error = state == Process::State::overdue
                       ? fmt::format("it did not load within {} s", process.opening_limit())
                       : fmt::format("it died while loading ({})", process.reap());
  }
  if (!family.error.empty()) family.error += after_printing(process.printed());
  return family;
}

void take_family(FamilyInfo family, const std::filesystem::path& path, const std::string& typed = "") try {
  if (!family.error.empty()) throw UsageError(family.error);
  if (family.functions.empty()) throw UsageError("it defines no functions");
  family.typed = typed;
  add_family(family);
} catch (const UsageError& error) {
  throw UsageError("the family " + (typed.empty() ? path.string() : typed), error.what());
}

void load_family(const std::filesystem::path& path, const BackendSpec& backend, const std::string& typed = "") {
  take_family(read_family(path, "", backend), path, typed);
}

void load_own_family(const BackendSpec& backend) {
  const auto path = find_plugin(backend.name).front();
  if (is_family(path)) load_family(path, {.environment = backend.environment});
  const auto script = script_of(backend);
  if (!script) return;
  const auto family = read_family(script->path, script->plugin, backend);
  if (!family.error.empty()) throw UsageError("-b " + backend.text, family.error);
  if (family.functions.empty()) return;
  take_family(family, script->path);
  use_interpreter_of(*script, family);
}

void load_named_family(const std::string& name, const std::vector<BackendSpec>& backends) {
  const auto backend = backend_for_family(with_home(name), backends);
  const auto script = backend ? script_of(*backend) : std::nullopt;
  if (!script) return load_family(find_family(with_home(name)), {}, name);
  const auto family = read_family(script->path, script->plugin, *backend);
  take_family(family, script->path, name);
  use_interpreter_of(*script, family);
}

}  // namespace

void load_families(const std::vector<std::string>& named, const std::vector<BackendSpec>& backends) {
  for (const auto& [name, path] : installed_families()) {
    try {
      load_family(path, {});
    } catch (const UsageError& error) {  // nobody asked for it, so it must not stop a run of other functions
      std::cerr << "ksweep: left out " << error.what() << '\n';
    }
  }
  for (const auto& backend : backends) load_own_family(backend);
  for (const auto& name : named) load_named_family(name, backends);
}

}  // namespace ksweep
