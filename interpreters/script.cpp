#include "interpreters/script.hpp"

#include <fmt/format.h>

#include "backend/abi_reading.hpp"
#include "backend/plugin_search.hpp"
#include "base/installation.hpp"
#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "forking/fork_server.hpp"
#include "ksweep/interpreter.h"
#include "supervisor/launch.hpp"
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
using Variables = decltype(BackendSpec::environment);
using BackendKey = std::tuple<std::string, decltype(BackendSpec::settings), Variables>;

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

// `entry` is a function of worker_library.cpp.
[[noreturn]] void become_interpreter(const Command& command, const char* entry) {
  auto words = shell_words(chosen_launch().launcher);
  words.insert(words.end(), command.begin(), command.end());
  words.insert(words.end(), {installation_root() / "lib/ksweep/internal/ksweep-worker.so", entry});
  become(std::move(words));
}

// An interpreter may take seconds to load its libraries, so it is a server where it can be.
void start_in_interpreter(const Command& command, const Variables& environment, const std::vector<int>& files,
                          std::optional<Child>& child) {
  if (chosen_launch().is_in_process)
    throw UsageError("--in-process cannot run a script, since its interpreter must be the process");
  // A launcher reports on the process that it started.
  if (!chosen_launch().launcher.empty() || !can_adopt_workers()) {
    child.emplace(files, environment, [&] { become_interpreter(command, "ksweep_serve"); });
    return;
  }
  static auto& servers = *new std::map<std::pair<Command, Variables>, ForkServer>;
  const auto body = [&] { become_interpreter(command, "ksweep_fork_workers"); };
  auto& server = servers.try_emplace({command, environment}, command.front(), environment, body).first->second;
  child.emplace(server.start_worker(files));
}

double start_if_interpreted(const BackendSpec& backend, const std::vector<int>& files, std::optional<Child>& child) {
  if (backend.name.empty()) return 0;
  static std::map<BackendKey, Command> known;
  if (!known.contains(key_for(backend))) {
    const auto script = script_of(backend);
    known[key_for(backend)] = script ? script->command : command_for_functions_of(backend);
  }
  const Command& command = known[key_for(backend)];
  if (command.empty()) return 0;
  start_in_interpreter(command, backend.environment, files, child);
  return compiling_seconds;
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
