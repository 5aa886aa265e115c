#include "family/added_families.hpp"

#include <fmt/format.h>

#include "base/usage_error.hpp"
#include "family/family_function.hpp"
#include "function/catalogue.hpp"

namespace ksweep {
namespace {

std::vector<FamilyInfo>& families() {
  static std::vector<FamilyInfo> added;
  return added;
}

}  // namespace

void add_family(const FamilyInfo& family) {
  if (std::ranges::count(families(), family.path, &FamilyInfo::path) > 0) return;
  std::vector<Function> functions;
  for (const auto& info : family.functions) {
    try {
      functions.push_back(function_from(family, info));
    } catch (const std::exception& error) {
      throw UsageError(fmt::format("the function '{}'", info.name), error.what());
    }
  }
  for (auto& function : functions) add_to_catalogue(std::move(function));
  families().push_back(family);
}

const std::vector<FamilyInfo>& added_families() { return families(); }

}  // namespace ksweep
