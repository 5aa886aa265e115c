#include "family/family_library.hpp"

#include <fmt/format.h>

#include "backend/abi_reading.hpp"
#include "family/added_families.hpp"
#include "ksweep/interpreter.h"

namespace ksweep {
namespace {

ksweep_family open_family(const std::string& path, const std::string& plugin) {
  if (plugin.empty()) return read_sized(static_cast<const ksweep_family*>(call_entry_point(path, "family")));
  const auto interpreter = read_sized(static_cast<const ksweep_interpreter*>(call_entry_point(plugin, "interpreter")));
  const ksweep_family* family = nullptr;
  ksweep_error error{};
  if (interpreter.family != nullptr && interpreter.family(path.c_str(), &family, &error) != KSWEEP_OK)
    throw FamilyError(message_of(error));
  return family != nullptr ? read_sized(family) : ksweep_family{};
}

FamilyFunction copy_of(const ksweep_family_function& theirs) {
  FamilyFunction ours{.name = text_of(theirs.name),
                      .summary = text_of(theirs.summary),
                      .generic_name = text_of(theirs.generic_name),
                      .legal_if = text_of(theirs.legal_if),
                      .operations = text_of(theirs.operations),
                      .terms = text_of(theirs.terms),
                      .compute_type = theirs.compute_type,
                      .data = text_of(theirs.data)};
  if (theirs.reference != nullptr && theirs.check != nullptr)
    throw FamilyError(fmt::format("{} must have either a `reference` or a `check`", ours.name));
  ours.has_only_contract = theirs.reference == nullptr && theirs.check == nullptr;
  for (const auto& option : read_array(theirs.options)) {
    ours.options.push_back({text_of(option.name), option.role, text_of(option.default_value), text_of(option.help),
                            text_of(option.accepts), text_of(option.walk)});
  }
  for (const auto& operand : read_array(theirs.operands)) {
    ours.operands.push_back(
        {text_of(operand.name), operand.type, operand.access, text_of(operand.extents), text_of(operand.strides)});
  }
  return ours;
}

}  // namespace

FamilyInfo describe_family(const std::string& path, const std::string& plugin) {
  try {
    const ksweep_family family = open_family(path, plugin);
    FamilyInfo info{.path = path, .plugin = plugin, .name = text_of(family.name)};
    for (const auto& function : read_array(family.functions)) info.functions.push_back(copy_of(function));
    if (info.functions.empty() && plugin.empty())
      throw FamilyError("it has no functions, or its struct_size is too small");
    return info;
  } catch (const std::exception& error) {
    return {.path = path, .error = error.what()};
  }
}

ksweep_family_function load_family_function(const std::string& path, const std::string& name) {
  try {
    const auto& plugin = std::ranges::find(added_families(), path, &FamilyInfo::path)->plugin;
    for (const auto& function : read_array(open_family(path, plugin).functions)) {
      if (text_of(function.name) == name) return function;
    }
  } catch (const std::runtime_error& error) {
    throw FamilyError(error.what());
  }
  throw FamilyError(fmt::format("{} no longer has {}", path, name));
}

}  // namespace ksweep
