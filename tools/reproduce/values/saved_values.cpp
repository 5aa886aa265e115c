#include "tools/reproduce/values/saved_values.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <map>

#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "reports/output_file.hpp"
#include "tools/common/stamp.hpp"
#include "tools/reproduce/values/operand_arrays.hpp"

namespace ksweep {
namespace {

constexpr const char* case_file = "case.txt";

// NaN stands for an element of which no one value is expected.
std::optional<std::string> expected_npy(const CaseValues& values, size_t operand) {
  Elements expected = values.output(operand);
  expected.type = &element_type(expected.type->is_complex() ? KSWEEP_TYPE_C64 : KSWEEP_TYPE_F64);
  std::vector<double> parts(total_count(expected) * expected.type->parts, std::numeric_limits<double>::quiet_NaN());
  expected.data = reinterpret_cast<std::byte*>(parts.data());
  bool has_any = false;
  for (const auto& element : values.expected.elements) {
    if (element.operand != operand || std::isinf(element.bound)) continue;
    expected.set(element.at, element.value);
    has_any = true;
  }
  return has_any ? std::optional(npy_of(array_of(expected), *expected.type)) : std::nullopt;
}

std::map<std::string, std::string> files_for(const CaseValues& values) {
  std::map<std::string, std::string> files;
  for (size_t i = 0; i < values.specs.size(); ++i) {
    const OperandSpec& spec = values.specs[i];
    const std::string name = std::filesystem::path(spec.name).filename();
    const bool is_input = spec.access != Access::write;
    const bool is_output = spec.access != Access::read && !values.outputs.empty() && values.output(i).count() > 0;
    if ((is_input && !values.has_input(i)) || (is_output && !values.has_output(i))) {
      throw UsageError("--save", fmt::format("{} is too large; the limit is {} MiB of inputs, and as much of outputs",
                                             name, CaseValues::most_bytes >> 20U));
    }
    if (is_input) files[name + ".npy"] = npy_of(array_of(values.input(i)), *spec.type);
    if (!is_output) continue;
    files[name + ".out.npy"] = npy_of(array_of(values.output(i)), *spec.type);
    if (auto expected = expected_npy(values, i)) files[name + ".expected.npy"] = std::move(*expected);
  }
  return files;
}

// A .npy file has no room for a stamp, so case.txt has one for each.
std::string stamp_line(const std::string& name, const std::string& bytes) { return stamp_of(bytes, "# " + name + ":"); }

}  // namespace

std::vector<std::string> save_values(const CaseValues& values, const std::string& case_text,
                                     const std::filesystem::path& folder) {
  auto files = files_for(values);
  std::string text = case_text + "\n";
  for (const auto& [name, bytes] : files) text += stamp_line(name, bytes);
  files[case_file] = stamped(text, "#");

  std::error_code error;
  create_directories(folder, error);
  if (error)
    throw UsageError("--save", fmt::format("cannot make the folder '{}': {}", folder.string(), error.message()));
  const auto earlier_list = contents_at_risk(folder / case_file);
  const auto is_ours = [&](const std::string& name, const std::string& bytes) {
    return name == case_file ? has_valid_stamp(bytes, "#")
                             : earlier_list.find(stamp_line(name, bytes)) != std::string::npos;
  };
  for (const auto& [name, bytes] : files) {
    const auto earlier = contents_at_risk(folder / name);
    if (earlier.empty() || earlier == bytes || is_ours(name, earlier)) continue;
    throw UsageError("--save",
                     fmt::format("{} would be replaced, but it is not as ksweep wrote it; name another folder",
                                 (folder / name).string()));
  }
  // What an earlier case left would be taken for a part of this one.
  for (const auto line : split(earlier_list, '\n')) {
    const std::string name(line.starts_with("# ") ? line.substr(2, line.find(':') - 2) : "");
    const bool is_stale = name.ends_with(".npy") && name.find('/') == std::string::npos && !files.contains(name);
    if (is_stale && is_ours(name, contents_at_risk(folder / name))) remove(folder / name, error);
  }
  std::vector<std::string> names;
  for (const auto& [name, bytes] : files) {
    OutputFile file(folder / name);
    file.write(bytes);
    file.commit();
    names.push_back(name);
  }
  return names;
}

}  // namespace ksweep
