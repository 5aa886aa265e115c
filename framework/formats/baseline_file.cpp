#include "formats/baseline_file.hpp"

#include <fmt/format.h>

#include <map>
#include <sstream>
#include <utility>

#include "formats/toml_file.hpp"
#include "space/text.hpp"
#include "space/usage_error.hpp"

namespace ksweep {
namespace {

const std::vector<std::pair<std::string, std::string Scope::*>>& scope_keys() {
  static const std::vector<std::pair<std::string, std::string Scope::*>> keys{
      {"backend", &Scope::backend}, {"label", &Scope::label}, {"device", &Scope::device}};
  return keys;
}

Located optional_text(const toml::table& table, std::string_view key) {
  return table.contains(key) ? as_text(*table.get(key), key) : Located{};
}

// Also checks that the table has no keys but the scope's and `others`.
Scope read_scope(const toml::table& table, std::vector<std::string> others) {
  Scope scope;
  for (const auto& [key, member] : scope_keys()) {
    others.push_back(key);
    scope.*member = trim(optional_text(table, key).text);
  }
  others.emplace_back("kernels");
  if (table.contains("kernels")) {
    for (const auto& name : as_texts(*table.get("kernels"), "kernels")) scope.kernels.emplace_back(trim(name.text));
  }
  allow_keys(table, others);
  return scope;
}

KnownFault read_fault(const toml::table& table) {
  KnownFault fault{place_of(table.source()), read_scope(table, {"function", "symptom", "when", "operand",
                                                                "repeats_alone", "case", "seed", "note"})};
  fault.function = lower_case(trim(as_text(required_key(table, "function"), "function").text));
  const auto symptom = as_text(required_key(table, "symptom"), "symptom");
  fault.symptom = symptom_named(lower_case(trim(symptom.text))).value_or(Symptom::none);
  if (fault.symptom == Symptom::none) {
    throw UsageError(symptom.place,
                     unknown_name("symptom", symptom.text, {symptom_names.begin() + 1, symptom_names.end()}));
  }
  if (table.contains("when")) fault.when = as_texts(*table.get("when"), "when");
  if (const auto* repeats = table.get("repeats_alone")) {
    if (!repeats->is_boolean()) throw UsageError(place_of(repeats->source()), "repeats_alone is true or false");
    fault.repeats_alone = repeats->value_or(true);
  }
  fault.operand = optional_text(table, "operand").text;
  if (!fault.operand.empty() && !fault.when.empty())
    throw UsageError(fault.place, "an entry has conditions or an operand, not both");
  fault.smallest = optional_text(table, "case");
  if (const auto* seed = table.get("seed")) {
    fault.seed = seed->value<uint64_t>();
    if (!fault.seed) throw UsageError(place_of(seed->source()), "seed is an integer from 0");
  }
  fault.note = optional_text(table, "note").text;
  return fault;
}

std::string quoted(const std::string& text) {
  std::ostringstream out;
  out << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
  return out.str();
}

std::string line_if_any(std::string_view key, const std::string& value) {
  return value.empty() ? "" : fmt::format("{} = {}\n", key, quoted(value));
}

std::string list_line(std::string_view key, std::vector<std::string> values) {
  for (auto& value : values) value = quoted(std::as_const(value));
  return fmt::format("{} = [{}]\n", key, fmt::join(values, ", "));
}

std::string scope_text(const Scope& scope) {
  std::string text;
  for (const auto& [key, member] : scope_keys()) text += line_if_any(key, scope.*member);
  return scope.kernels.empty() ? text : text + list_line("kernels", scope.kernels);
}

std::string fault_text(const KnownFault& fault) {
  std::vector<std::string> conditions;
  for (const auto& condition : fault.when) conditions.push_back(condition.text);
  return "\n[[known]]\n" + scope_text(fault.scope) + line_if_any("function", fault.function) +
         line_if_any("symptom", std::string(name_of(fault.symptom))) +
         (fault.operand.empty() ? list_line("when", conditions) : line_if_any("operand", fault.operand)) +
         (fault.repeats_alone ? "" : "repeats_alone = false\n") + line_if_any("case", fault.smallest.text) +
         (fault.seed ? fmt::format("seed = {}\n", *fault.seed) : "") + line_if_any("note", fault.note);
}

// Entries that differ only in their kernels become one.
std::vector<KnownFault> joined(const std::vector<KnownFault>& faults) {
  std::vector<KnownFault> entries;
  std::map<std::pair<bool, std::string>, size_t> places;
  for (KnownFault fault : faults) {
    const auto kernels = std::exchange(fault.scope.kernels, {});
    const auto [place, is_new] = places.try_emplace({kernels.empty(), fault_text(fault)}, entries.size());
    if (is_new) entries.push_back(std::move(fault));
    auto& all = entries[place->second].scope.kernels;
    for (const auto& name : kernels) {
      if (std::ranges::count(all, name) == 0) all.push_back(name);
    }
  }
  return entries;
}

}  // namespace

Baseline read_baseline(const std::string& path) {
  const auto file = read_toml_file(path);
  if (!file.contains("format")) throw UsageError(path, "this is not a baseline: it has no `format`");
  if (const auto format = as_text(*file.get("format"), "format"); format.text != fmt::to_string(baseline_format)) {
    throw UsageError(format.place,
                     fmt::format("the baseline has format {}, and this ksweep reads {}", format.text, baseline_format));
  }
  allow_keys(file, {"format", "coverage", "known"});
  Baseline baseline;
  for (const auto* table : tables_at(file, "coverage")) {
    auto& coverage = baseline.coverage.emplace_back(Coverage{read_scope(*table, {"library", "functions"})});
    coverage.library = optional_text(*table, "library").text;
    for (const auto& name : as_texts(required_key(*table, "functions"), "functions")) {
      coverage.functions.push_back(lower_case(trim(name.text)));
    }
  }
  for (const auto* table : tables_at(file, "known")) baseline.faults.push_back(read_fault(*table));
  return baseline;
}

// Written by hand, because toml++ would sort the keys and put every function on a line of its own.
std::string baseline_text(const Baseline& baseline) {
  auto text = fmt::format(
      "# A ksweep baseline. A failure is expected if it has the function and symptom of a [[known]] entry and meets "
      "all\n"
      "# of its conditions. Remove `kernels` or `device` to make an entry apply on any machine.\n"
      "format = {}\n",
      baseline_format);
  for (const auto& coverage : baseline.coverage) {
    text +=
        "\n[[coverage]]\n" + scope_text(coverage.scope) + line_if_any("library", coverage.library) + "functions = [";
    constexpr size_t per_line = 10;
    for (size_t i = 0; i < coverage.functions.size(); ++i) {
      text += fmt::format("{}{},", i % per_line == 0 ? "\n  " : " ", quoted(coverage.functions[i]));
    }
    text += "\n]\n";
  }
  for (const auto& fault : joined(baseline.faults)) text += fault_text(fault);
  return text;
}

}  // namespace ksweep
