#include "formats/baseline_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <filesystem>
#include <sstream>
#include <utility>

#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "formats/baseline_entries.hpp"
#include "formats/text_file.hpp"
#include "formats/toml_editor.hpp"

namespace ksweep {

struct BaselineFile {
  std::string text;
  toml::table table;
};

namespace {

constexpr std::string_view new_file_text =
    "# A ksweep baseline. A failure is expected if it has the function and symptom of a [[known]] entry, meets all of\n"
    "# its conditions, and is not much worse or more frequent than the entry says.\n"
    "# An entry applies on any machine, unless it has `kernels` or `device`.\n"
    "format = 2\n";

const std::vector<std::pair<std::string, std::string Scope::*>>& scope_keys() {
  static const std::vector<std::pair<std::string, std::string Scope::*>> keys{
      {"backend", &Scope::backend}, {"label", &Scope::label}, {"device", &Scope::device}};
  return keys;
}

Located optional_text(const toml::table& table, std::string_view key) {
  return table.contains(key) ? as_text(*table.get(key), key) : Located{};
}

std::optional<double> optional_number(const toml::table& table, std::string_view key, double most = HUGE_VAL) {
  const auto* node = table.get(key);
  if (node == nullptr) return std::nullopt;
  const auto number = node->value<double>();
  if (number && *number >= 0 && *number <= most) return number;
  throw UsageError(place_of(node->source()), fmt::format("{} is a number from 0 to {}", key, most));
}

std::optional<uint64_t> optional_seed(const toml::table& table) {
  const auto* node = table.get("seed");
  if (node == nullptr) return std::nullopt;
  if (const auto seed = node->value<uint64_t>()) return seed;
  throw UsageError(place_of(node->source()), "seed is an integer from 0");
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
  KnownFault fault{place_of(table.source()),
                   read_scope(table, {"function", "symptom", "when", "operand", "repeats_alone", "case", "seed", "note",
                                      "error", "exact_error", "harm", "frequency", "selection", "seen_on"})};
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
  fault.smallest = optional_text(table, "case");
  fault.seed = optional_seed(table);
  fault.note = optional_text(table, "note").text;
  const auto harm = optional_text(table, "harm");
  const auto* const named = std::ranges::find(harm_names, lower_case(trim(harm.text)));
  if (named == harm_names.end())
    throw UsageError(harm.place, unknown_name("harm", harm.text, {harm_names.begin() + 1, harm_names.end()}));
  fault.magnitude = {optional_number(table, "error"), optional_number(table, "exact_error"),
                     static_cast<Harm>(named - harm_names.begin())};
  fault.frequency = optional_number(table, "frequency", 1);
  fault.selection = optional_text(table, "selection").text;
  if (table.contains("seen_on") && fault.scope.kernels.empty()) {
    for (const auto& name : as_texts(*table.get("seen_on"), "seen_on")) fault.seen_on.emplace_back(trim(name.text));
  }
  return fault;
}

Coverage read_coverage(const toml::table& table) {
  Coverage coverage{.scope = read_scope(table, {"library", "functions", "accepts", "executes", "selection", "seed"}),
                    .library = optional_text(table, "library").text,
                    .accepts = optional_number(table, "accepts", 100),
                    .executes = optional_number(table, "executes", 100),
                    .selection = optional_text(table, "selection").text,
                    .seed = optional_seed(table)};
  for (const auto& name : as_texts(required_key(table, "functions"), "functions"))
    coverage.functions.push_back(lower_case(trim(name.text)));
  return coverage;
}

Baseline baseline_in(const toml::table& file, const std::string& path) {
  if (!file.contains("format")) throw UsageError(path, "this is not a baseline: it has no `format`");
  Baseline baseline;
  const auto format = as_text(*file.get("format"), "format");
  if (format.text == "1") {
    baseline.advice = fmt::format(
        "{} has format 1, which does not say how bad or how frequent a fault is; to add that, run the library that it "
        "describes with --write-baseline and this file",
        path);
  } else if (format.text != fmt::to_string(baseline_format)) {
    throw UsageError(format.place, fmt::format("the baseline has format {}, and this ksweep reads up to {}",
                                               format.text, baseline_format));
  }
  allow_keys(file, {"format", "coverage", "known"});
  for (const auto* table : tables_at(file, "coverage")) baseline.coverage.push_back(read_coverage(*table));
  for (const auto* table : tables_at(file, "known")) baseline.faults.push_back(read_fault(*table));
  return baseline;
}

// Keys with their values in TOML's syntax. An empty value stands for an absent key.
using EntryFields = std::vector<std::pair<std::string, std::string>>;

std::string toml_string(std::string_view text) {
  std::ostringstream out;
  if (!text.empty())
    out << toml::toml_formatter(toml::value(std::string(text)), toml::format_flags::allow_unicode_strings);
  return out.str();
}

std::string toml_list(std::vector<std::string> values) {
  for (auto& value : values) value = toml_string(value);
  return fmt::format("[{}]", fmt::join(values, ", "));
}

std::string toml_number(const auto& number) { return number ? fmt::format("{}", *number) : ""; }

EntryFields fields_with(Scope scope, const EntryFields& others) {
  EntryFields fields;
  for (const auto& [key, member] : scope_keys()) fields.emplace_back(key, toml_string(scope.*member));
  std::ranges::sort(scope.kernels);
  fields.emplace_back("kernels", scope.kernels.empty() ? "" : toml_list(scope.kernels));
  fields.insert(fields.end(), others.begin(), others.end());
  return fields;
}

EntryFields fields_of(KnownFault fault) {
  std::ranges::sort(fault.seen_on);
  std::vector<std::string> conditions;
  for (const auto& condition : fault.when) conditions.push_back(condition.text);
  return fields_with(fault.scope, {{"seen_on", fault.seen_on.empty() ? "" : toml_list(fault.seen_on)},
                                   {"function", toml_string(fault.function)},
                                   {"symptom", toml_string(name_of(fault.symptom))},
                                   {"operand", toml_string(fault.operand)},
                                   {"when", conditions.empty() && !fault.operand.empty() ? "" : toml_list(conditions)},
                                   {"repeats_alone", fault.repeats_alone ? "" : "false"},
                                   {"case", toml_string(fault.smallest.text)},
                                   {"seed", toml_number(fault.seed)},
                                   {"note", toml_string(fault.note)},
                                   {"error", toml_number(fault.magnitude.error)},
                                   {"exact_error", toml_number(fault.magnitude.exact_error)},
                                   {"harm", toml_string(harm_names.at(static_cast<size_t>(fault.magnitude.harm)))},
                                   {"frequency", toml_number(fault.frequency)},
                                   {"selection", toml_string(fault.selection)}});
}

EntryFields fields_of(Coverage coverage) {
  std::ranges::sort(coverage.functions);
  std::string functions;
  constexpr size_t per_line = 10;
  for (size_t i = 0; i < coverage.functions.size(); ++i)
    functions += fmt::format("{}{},", i % per_line == 0 ? "\n  " : " ", toml_string(coverage.functions[i]));
  return fields_with(coverage.scope, {{"library", toml_string(coverage.library)},
                                      {"functions", "[" + functions + "\n]"},
                                      {"accepts", toml_number(coverage.accepts)},
                                      {"executes", toml_number(coverage.executes)},
                                      {"selection", toml_string(coverage.selection)},
                                      {"seed", toml_number(coverage.seed)}});
}

// Brings the file's [[name]] tables into line with the entries.
template <class Entry>
void update_tables(TomlEditor& editor, const toml::table& file, std::string_view name,
                   Entry (*read)(const toml::table&), const std::vector<Entry>& entries) {
  auto tables = tables_at(file, name);
  // Tables cannot be appended to TOML's other ways of writing a list, so those are written anew.
  if (const auto* node = file.get(name); node != nullptr && (tables.empty() || tables[0]->is_inline())) {
    editor.set(file, name, "");
    tables.clear();
  } else if (node != nullptr && node->is_table()) {
    editor.remove(*std::exchange(tables, {})[0]);
  }
  for (const Entry& entry : entries) {
    const auto fields = fields_of(entry);
    if (entry.origin && *entry.origin < tables.size() && tables[*entry.origin] != nullptr) {
      const toml::table& table = *std::exchange(tables[*entry.origin], nullptr);
      const auto old = fields_of(read(table));
      for (size_t i = 0; i < fields.size(); ++i) {
        if (fields[i] != old[i]) editor.set(table, fields[i].first, fields[i].second);
      }
      continue;
    }
    editor.append(fmt::format("\n[[{}]]\n", name));
    for (const auto& [key, value] : fields) {
      if (!value.empty()) editor.append(fmt::format("{} = {}\n", key, value));
    }
  }
  for (const auto* table : tables) {
    if (table != nullptr) editor.remove(*table);
  }
}

}  // namespace

Baseline read_baseline(const std::string& path) { return baseline_in(read_toml_file(path), path); }

Baseline baseline_to_update(const std::string& path, const Baseline& expected) {
  auto file = std::make_shared<BaselineFile>();
  Baseline baseline;
  try {
    if (std::filesystem::is_regular_file(path)) {
      file->text = read_text_file(path);
      file->table = parse_toml(file->text, path);
    }
    if (file->table.empty()) {  // it has comments at most
      file->text += (file->text.empty() || file->text.ends_with('\n') ? "" : "\n") + std::string(new_file_text);
      file->table = toml::parse(file->text);
    }
    baseline = baseline_in(file->table, path);
  } catch (const UsageError& error) {
    throw UsageError(
        fmt::format("--write-baseline updates only a baseline, and leaves this file as it is: {}", error.what()));
  }
  baseline.file = file;
  for (size_t i = 0; i < baseline.faults.size(); ++i) {
    baseline.faults[i].origin = i;
    baseline.faults[i].excuses = false;
  }
  for (size_t i = 0; i < baseline.coverage.size(); ++i) {
    baseline.coverage[i].origin = i;
    baseline.coverage[i].is_checked = false;
  }
  // An expected entry takes the place of its twin in the file, where it has one.
  for (KnownFault fault : expected.faults) {
    const auto twin = std::ranges::find_if(baseline.faults, [&](const KnownFault& own) {
      return !own.excuses && own.scope == fault.scope && have_same_pattern(own, fault);
    });
    if (twin != baseline.faults.end()) {
      fault.origin = twin->origin;
      if (!twin->note.empty()) fault.note = twin->note;
      baseline.faults.erase(twin);
    }
    baseline.faults.push_back(std::move(fault));
  }
  for (const Coverage& coverage : expected.coverage) {
    const auto twin = std::ranges::find_if(baseline.coverage,
                                           [&](const Coverage& own) { return fields_of(own) == fields_of(coverage); });
    (twin != baseline.coverage.end() ? *twin : baseline.coverage.emplace_back(coverage)).is_checked = true;
  }
  return baseline;
}

std::string baseline_text(const Baseline& baseline) {
  const auto& [text, table] = *baseline.file;
  TomlEditor editor(text);
  if (table["format"].value<int>() != baseline_format) editor.set(table, "format", fmt::to_string(baseline_format));
  update_tables(editor, table, "coverage", read_coverage, baseline.coverage);
  update_tables(editor, table, "known", read_fault, join_entries(baseline.faults, baseline.kernel_sets));
  return editor.text();
}

}  // namespace ksweep
