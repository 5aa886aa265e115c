#include "interpreters/script.hpp"

#include <fmt/format.h>

#include "backend/abi_reading.hpp"
#include "backend/plugin_search.hpp"
#include "base/usage_error.hpp"
#include "interpreters/fork_server.hpp"
#include "ksweep/interpreter.h"
#include "supervisor/process.hpp"
#include "worker/job.hpp"

namespace ksweep {
namespace {

constexpr std::string_view interpreter_job = "describe an interpreter";  // then a Greeting
constexpr std::string_view interpreter_entry = "ksweep_interpreter_entry";

struct InterpreterInfo {
  std::string script_setting;
  std::string script_ending;
  std::vector<std::string> command;  // empty if no script is set
  std::string error;
};

void members(auto& wire, InterpreterInfo& item) {
  wire(item.script_setting, item.script_ending, item.command, item.error);
}

InterpreterInfo describe_interpreter(const Greeting& greeting) try {
  const auto& path = greeting.plugin_path;
  const auto interpreter = read_sized(static_cast<const ksweep_interpreter*>(call_entry_point(path, "interpreter")));
  InterpreterInfo info{text_of(interpreter.script_setting), text_of(interpreter.script_ending)};
  if (!greeting.settings.contains(info.script_setting) || interpreter.command == nullptr) return info;
  const auto plugin = read_sized(static_cast<const ksweep_plugin*>(call_entry_point(path, "plugin")));
  std::vector<const char*> values;
  for (const auto& setting : read_array(plugin.settings)) {
    const auto given = greeting.settings.find(text_of(setting.key));
    values.push_back(given != greeting.settings.end() ? given->second.c_str() : nullptr);
  }
  const char* const* words = nullptr;
  ksweep_error error{};
  if (interpreter.command(values.data(), &words, &error) != KSWEEP_OK) throw UsageError(message_of(error));
  for (; words != nullptr && *words != nullptr; ++words) info.command.emplace_back(*words);
  return info;
} catch (const std::runtime_error& error) {
  return {.error = error.what()};
}

void reply_with_interpreter(wire::Reader& request, HostLink& host) {
  host.reply(describe_interpreter(request.next<Greeting>()));
}

// Asks an ordinary worker. That also has the backend's variables, since PATH may be among them.
InterpreterInfo ask_plugin(const std::string& plugin, const BackendSpec& backend) {
  Process process({.environment = backend.environment});
  auto request = first_request(interpreter_job);
  request(Greeting{plugin, backend.settings});
  process.open(request.bytes());
  if (process.await() != Process::State::answered)
    throw UsageError(plugin, fmt::format("it did not load ({}){}", process.reap(), after_printing(process.printed())));
  auto info = wire::Reader(process.replies()).next<InterpreterInfo>();
  if (!info.error.empty()) throw UsageError(info.error);
  return info;
}

using Command = std::vector<std::string>;
using BackendKey = std::tuple<std::string, decltype(BackendSpec::settings), decltype(BackendSpec::environment)>;

BackendKey key_for(const BackendSpec& backend) { return {backend.name, backend.settings, backend.environment}; }

// By the name of each function that a script defines.
std::map<std::string, Command>& family_commands() {
  static std::map<std::string, Command> commands;
  return commands;
}

// Empty unless the backend offers a function that a script defines. Others are tested better in an ordinary worker.
Command command_for_functions_of(const BackendSpec& backend) {
  for (const auto& build : family_commands().empty() ? PluginBuilds{} : find_plugin(backend.name)) {
    Process process({.environment = backend.environment});
    auto request = first_request(serving_job);
    request(Greeting{build, backend.settings});
    process.open(request.bytes());
    if (process.await() != Process::State::answered) continue;
    for (const auto& function : wire::Reader(process.replies()).next<BackendInfo>().functions) {
      if (family_commands().contains(function.name)) return family_commands().at(function.name);
    }
  }
  return {};
}

void start_if_interpreted(const BackendSpec& backend, const std::vector<int>& files, std::optional<Child>& child) {
  if (backend.name.empty()) return;
  static std::map<BackendKey, Command> known;
  if (!known.contains(key_for(backend))) {
    const auto script = script_of(backend);
    known[key_for(backend)] = script ? script->command : command_for_functions_of(backend);
  }
  const Command& command = known[key_for(backend)];
  if (!command.empty()) start_in_interpreter(command, backend.environment, files, child);
}

const Registered<WorkerJob> interpreter_job_entry(0, {interpreter_job, reply_with_interpreter});
const Registered<StartWorker> start_entry(0, start_if_interpreted);

}  // namespace

std::optional<Script> script_of(const BackendSpec& backend) {
  const std::string plugin = find_plugin(backend.name).front();
  auto info = exports(plugin, interpreter_entry) ? ask_plugin(plugin, backend) : InterpreterInfo{};
  if (info.command.empty()) return std::nullopt;
  return Script{plugin, backend.settings.at(info.script_setting), std::move(info.command)};
}

std::optional<BackendSpec> backend_for_family(const std::string& name, const std::vector<BackendSpec>& backends) {
  if (name.ends_with(".so") || exports(name, "ksweep_family_entry")) return std::nullopt;
  for (const auto& [plugin_name, builds] : installed_plugins()) {
    if (!exports(builds.front(), interpreter_entry)) continue;
    if (name.starts_with(plugin_name + ":")) return parse_backend_spec(name);
    const auto info = ask_plugin(builds.front(), {});
    if (info.script_ending.empty() || !name.ends_with(info.script_ending)) continue;
    const auto same = std::ranges::find(backends, plugin_name, &BackendSpec::name);
    BackendSpec spec = same != backends.end() ? *same : BackendSpec{.name = plugin_name};
    spec.settings[info.script_setting] = name;
    return spec;
  }
  return std::nullopt;
}

void use_interpreter_of(const Script& script, const FamilyInfo& family) {
  for (const auto& function : family.functions) family_commands()[function.name] = script.command;
}

}  // namespace ksweep
