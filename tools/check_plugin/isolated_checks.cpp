// The stages of check-plugin that each take a worker of their own, since the plugin may not survive them.
#include "tools/check_plugin/checks.hpp"
#include "tools/check_plugin/messages.hpp"

namespace ksweep {
namespace {

std::string how_it_ended(Process& process, Process::State state) {
  if (state == Process::State::overdue) return "did not return";
  constexpr std::string_view exit = "exit ";
  const auto ending = process.reap();
  return ending.starts_with(exit) ? "ended the process with " + ending.substr(exit.size()) : "crashed (" + ending + ")";
}

CheckedPlugin run_in_own_worker(const BackendSpec& spec, const wire::Writer& request) {
  Process process(spec);
  process.send(request.bytes());
  const auto state = process.await();

  CheckedPlugin checked_plugin;
  Complaint stage{"starting its worker", "check the backend's env.* settings"};
  for (wire::Reader reader(process.replies()); reader.remaining() > 0;) {
    switch (reader.next<MessageKind>()) {
      case MessageKind::stage: reader(stage.what, stage.fix); break;
      case MessageKind::complaint: {
        Complaint& complaint = checked_plugin.complaints.emplace_back();
        reader(complaint.what, complaint.fix);
        break;
      }
      case MessageKind::version: reader(checked_plugin.version); break;
      case MessageKind::info: reader(checked_plugin.info); break;
    }
  }
  if (state != Process::State::answered)
    checked_plugin.complaints.push_back({stage.what + " " + how_it_ended(process, state), stage.fix});
  const auto printed = after_printing(process.printed());
  if (!checked_plugin.complaints.empty()) checked_plugin.complaints.back().what += printed;
  if (!checked_plugin.info.unavailable.empty()) checked_plugin.info.unavailable += printed;
  return checked_plugin;
}

}  // namespace

CheckedPlugin check_structs(const std::string& plugin_path, const BackendSpec& spec) {
  auto request = first_request(structs_job);
  request(Greeting{plugin_path, spec.settings});
  return run_in_own_worker(spec, request);
}

Complaints check_bad_settings(const Backend& backend) {
  Complaints complaints;
  for (const auto& setting : backend.info().settings) {
    Greeting greeting{backend.plugin_path(), backend.spec().settings};
    greeting.settings[setting.key] = "/dev/null/nonsense";  // no number, no name, and no path that could be made
    auto request = first_request(bad_setting_job);
    request(greeting, setting.key);
    std::ranges::move(run_in_own_worker(backend.spec(), request).complaints, std::back_inserter(complaints));
  }
  return complaints;
}

Complaints check_reopening(const Backend& backend, const std::optional<Case>& working) {
  auto request = first_request(reopening_job);
  request(Greeting{backend.plugin_path(), backend.spec().settings}, backend.info().functions);
  if (working) write_case(*working, nullptr, backend.offering(), request);
  return run_in_own_worker(backend.spec(), request).complaints;
}

}  // namespace ksweep
