#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "backend/plugin_search.hpp"
#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "cli/command.hpp"
#include "cli/family_loading.hpp"
#include "cli/operand_list.hpp"
#include "cli/selection.hpp"
#include "family/added_families.hpp"
#include "reports/console.hpp"
#include "reports/terminal.hpp"
#include "sweep/random_values.hpp"

namespace ksweep {
namespace {

using Json = nlohmann::ordered_json;
using Entries = std::vector<const OfferedFunctions::Entry*>;
using Table = std::vector<std::vector<Terminal::Cell>>;

std::vector<std::string> texts_of(const std::vector<Value>& values) {
  std::vector<std::string> texts;
  for (const auto& value : values) texts.push_back(to_text(value));
  return texts;
}

// With runs of consecutive integers as ranges.
std::string compact_list(const std::vector<Value>& values) {
  std::vector<std::string> items;
  for (size_t first = 0, end = 1; first < values.size(); first = end++) {
    const auto* start = std::get_if<int64_t>(&values[first]);
    while (start != nullptr && end < values.size() && values[end] == Value(*start + static_cast<int64_t>(end - first)))
      ++end;
    if (end - first == 2) --end;
    items.push_back(to_text(values[first]) + (end - first > 1 ? ":" + to_text(values[end - 1]) : ""));
  }
  return fmt::format("{}", fmt::join(items, ","));
}

Entries offered_by(const Backend& backend) {
  Entries entries;
  for (const auto& entry : backend.offering().entries()) {
    if (entry.place_in_plugin) entries.push_back(&entry);
  }
  return entries;
}

Entries entries_named(const Backend& backend, const std::string& name) {
  const OfferedFunctions& offering = backend.offering();
  const auto spaces = offering.names().find(name);
  if (spaces.empty()) throw UsageError(unknown_name("function", name, offering.names().all_names()));
  Entries entries;
  for (const auto* space : spaces) {
    if (offering.entry_of(*space).place_in_plugin) entries.push_back(&offering.entry_of(*space));
  }
  if (entries.empty()) throw UsageError(fmt::format("{} does not offer {}", backend.spec().label, name));
  return entries;
}

// `contract`: nothing judges its values, so its cases are `unchecked` at best.
const char* tier_of(const Function& function) {
  return function.has_only_contract || (function.describe == nullptr && !function.complete) ? "contract" : "checked";
}

Json to_json(const OfferedFunctions::Entry& entry) {
  const Function& function = *entry.function;
  Json options = Json::array();
  for (size_t i = 0; i < function.space.options.size(); ++i) {
    const Option& option = function.space.options[i];
    if (option.is_derived()) continue;
    options.push_back(
        {{"name", option.name},
         {"kind", name_of(option.kind)},
         {"default", has_value(option.default_value) ? Json(to_text(option.default_value)) : Json()},
         {"choices", texts_of(option.choices)},
         {"accepts", option.is_opt_in ? to_text(option.default_value) : option.accepted.text()},
         {option.role == Role::leading_dimension ? "paddings" : "walk", texts_of(legal_walk(function, i))},
         {"unit", option.unit},
         {"help", option.help}});
  }
  Json operands = Json::array();
  for (const auto& [name, type, access, shape] : listed_operands(function))
    operands.push_back({{"name", name}, {"type", type}, {"access", access}, {"shape", shape}});
  return {{"name", function.space.function},
          {"family", function.family},
          {"summary", function.summary},
          {"tier", tier_of(function)},
          {"note", entry.note},
          {"composed", entry.is_composed},
          {"options", options},
          {"operands", operands}};
}

Json to_json(const Backend& backend) {
  const BackendInfo& info = backend.info();
  Json json{{"name", backend.spec().label}, {"description", info.description}, {"available", backend.is_available()}};
  if (!backend.is_available()) json["reason"] = info.unavailable;
  json.update({{"device", info.device}, {"library", info.library}, {"kernels", info.kernels}, {"traits", info.traits}});
  json["settings"] = Json::array();
  for (const auto& setting : info.settings) json["settings"].push_back({{"key", setting.key}, {"help", setting.help}});
  return json;
}

void print(const Json& json) { std::cout << json.dump(2, ' ', false, Json::error_handler_t::replace) << '\n'; }

void list_backends(bool as_json) {
  Json all = Json::array();
  Table table;
  for (const auto& [name, builds] : installed_plugins()) {
    const Backend backend({name, name, name});
    all.push_back(to_json(backend));
    if (backend.is_available()) {
      table.push_back(
          {{name, Tone::strong},
           {fmt::format("{}; {}", describe(backend.record()), counted(offered_by(backend).size(), "function"))}});
    } else {
      table.push_back({{name, Tone::strong}, {"unavailable: " + backend.info().unavailable, Tone::caution}});
    }
  }
  for (const auto& family : added_families()) {
    std::vector<std::string> names;
    for (const auto& function : family.functions) names.push_back(function.name);
    table.push_back({{family.name, Tone::strong},
                     {fmt::format("a family that defines {}; {}", prose_list(names, "and"), family.path)}});
  }
  as_json ? print(all) : Terminal().print_table(table, 2);
}

void print_functions(const Backend& backend, Terminal& terminal) {
  terminal.print_line(
      terminal.paint(Tone::plain, fmt::format("{}: {}", backend.spec().label, backend.info().description)));
  terminal.print_line(terminal.paint(Tone::plain, describe(backend.record())));
  Table settings;
  for (const auto& setting : backend.info().settings) settings.push_back({{setting.key + "="}, {setting.help}});
  if (!settings.empty()) terminal.print_line("\nSettings");
  terminal.print_table(settings, 2);

  Table functions;
  std::string latest;
  for (const auto* entry : offered_by(backend)) {
    const Function& function = entry->function.outline();
    const auto summary =
        function.summary + (entry->note.empty() || function.summary.empty() ? entry->note : " (" + entry->note + ")");
    if (std::exchange(latest, function.family + summary) != function.family + summary)
      functions.push_back({{""}, {tier_of(function)}, {summary}});
    auto& names = functions.back()[0].text;
    names += (names.empty() ? "" : " ") + function.space.function;
  }
  terminal.print_line("\nFunctions (checked: the values are judged; contract: only how the call behaves)");
  terminal.print_table(functions, 3);
}

std::string accepted_text(const std::string& accepted) {
  const auto ends = split(accepted, ':');
  if (ends.size() != 2 || accepted.find(',') != std::string::npos) return "; only " + accepted;
  if (ends[0].empty()) return fmt::format("; at most {}", ends[1]);
  return ends[1].empty() ? fmt::format("; at least {}", ends[0]) : fmt::format("; from {} to {}", ends[0], ends[1]);
}

void print_options(const OfferedFunctions::Entry& entry, Terminal& terminal) {
  const Function& function = *entry.function;
  terminal.print_line(terminal.paint(
      Tone::strong, trim(fmt::format("{}: {} {}", function.space.function, function.summary, entry.note))));
  terminal.print_line(fmt::format("tier: {}", tier_of(function)));
  Table table{{{"option", Tone::strong}, {"default", Tone::strong}, {"meaning; [what a sweep walks]", Tone::strong}}};
  for (size_t i = 0; i < function.space.options.size(); ++i) {
    const Option& option = function.space.options[i];
    if (option.is_opt_in || option.is_derived()) continue;
    const bool is_leading = option.role == Role::leading_dimension;
    auto help = option.help + (option.unit.empty() ? "" : ", in " + option.unit);
    if (const size_t end = help.find("] "); help.starts_with('[') && end != std::string::npos) {
      table.emplace_back();
      table.push_back({{help.substr(1, end - 1), Tone::strong}});
      help.erase(0, end + 2);
    }
    if (!option.accepted.text().empty()) help += accepted_text(option.accepted.text());
    const auto walk =
        option.kind == Kind::choice && option.role == Role::backend ? option.choices : legal_walk(function, i);
    if (walk.size() > 1) help += fmt::format(" [{}{}]", is_leading ? "least + " : "", compact_list(walk));
    table.push_back({{"--" + option.name}, {is_leading ? "least" : to_text(option.default_value)}, {help}});
  }
  terminal.print_table(table, 3);
}

void print_operands(const Function& function, Terminal& terminal) {
  Table table{{{"operand", Tone::strong}, {"type", Tone::strong}, {"access", Tone::strong}, {"shape", Tone::strong}}};
  for (const auto& [name, type, access, shape] : listed_operands(function)) {
    const auto accesses = split(access, ';');
    const auto shapes = split(shape, ';');
    const auto line = [](const auto& lines, size_t i) { return std::string(i < lines.size() ? lines[i] : ""); };
    for (size_t i = 0; i < std::max(accesses.size(), shapes.size()); ++i)
      table.push_back({{i == 0 ? name : ""}, {i == 0 ? type : ""}, {line(accesses, i)}, {line(shapes, i)}});
  }
  if (table.size() == 1) return;
  terminal.print_line("");
  terminal.print_table(table, 4);
}

ExitStatus list_command(const Invocation& invocation) {
  std::string backend_text;
  std::string function;
  std::string flagged_backend;
  std::vector<std::string> families;
  bool as_json = false;
  invocation.parse(
      "Shows the backends, one backend's functions, or one function's options and operands.",
      {{"backend", "NAME[:KEY=VALUE,...]", "a backend", &backend_text},
       {"function", "NAME", "a function, with or without its precision", &function},
       {"-b,--backend", "NAME[:KEY=VALUE,...]", "the backend, as other commands take it", &flagged_backend},
       family_flag(families),
       {"--json", "", "print JSON", &as_json}});
  if (!flagged_backend.empty()) {
    if (!function.empty()) throw UsageError("list takes one backend and one function");
    function = std::exchange(backend_text, flagged_backend);
  }
  if (backend_text.empty()) {
    load_families(families, {});
    list_backends(as_json);
    return ExitStatus::ok;
  }
  const auto opened = open_backends({backend_text}, families);
  const Backend& backend = *opened[0].backend;
  const auto entries = function.empty() ? offered_by(backend) : entries_named(backend, function);
  Terminal terminal;
  if (as_json) {
    Json json = to_json(backend);
    json["functions"] = Json::array();
    for (const auto* entry : entries) json["functions"].push_back(to_json(*entry));
    print(json);
  } else if (function.empty()) {
    print_functions(backend, terminal);
  } else {
    for (const auto* entry : entries) {
      if (entry != entries.front()) terminal.print_line("");
      print_options(*entry, terminal);
      print_operands(*entry->function, terminal);
    }
  }
  return ExitStatus::ok;
}

const Command list_entry(10, "list", "show the backends, their functions and their options", list_command,
                         "ksweep list\nksweep list cpu_blas\nksweep list cpu_blas sgemm");

}  // namespace
}  // namespace ksweep
