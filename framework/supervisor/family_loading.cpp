#include "supervisor/family_loading.hpp"

#include <fmt/format.h>

#include <iostream>

#include "backend/plugin_search.hpp"
#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "family/added_families.hpp"
#include "supervisor/process.hpp"

namespace ksweep {
namespace {

void load_family(const std::filesystem::path& path, const std::map<std::string, std::string>& environment,
                 const std::string& typed = "") {
  Process process(environment);
  auto request = first_request(describe_family_job);
  request(absolute(path).lexically_normal().string());
  process.send(request.bytes());
  const auto state = process.await();
  try {
    if (state == Process::State::overdue) throw UsageError(fmt::format("it did not load within {} s", opening_seconds));
    if (state != Process::State::answered) throw UsageError(fmt::format("it died while loading ({})", process.reap()));
    auto family = wire::Reader(process.replies()).next<FamilyInfo>();
    if (!family.error.empty()) throw UsageError(family.error);
    family.typed = typed;
    add_family(family);
  } catch (const UsageError& error) {
    throw UsageError("the family " + (typed.empty() ? path.string() : typed),
                     error.what() + after_printing(process.printed()));
  }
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
  for (const auto& backend : backends) {
    const auto path = find_plugin(backend.name).front();
    if (is_family(path)) load_family(path, backend.environment);
  }
  for (const auto& name : named) load_family(find_family(with_home(name)), {}, name);
}

}  // namespace ksweep
