// The stages of check-plugin that each take a worker of their own, since the plugin may not survive them.
#include "tools/check_plugin/conformance.hpp"
#include "tools/check_plugin/messages.hpp"

namespace ksweep {
namespace {

std::string manner_of_death(Process& process, Process::State state) {
  if (state == Process::State::overdue) return "did not return";
  constexpr std::string_view exit = "exit ";
  const auto ending = process.reap();
  return ending.starts_with(exit) ? "ended the process with " + ending.substr(exit.size()) : "crashed (" + ending + ")";
}

Inspection in_isolation(const BackendSpec& spec, const wire::Writer& request) {
  Process process(spec.environment);
  process.send(request.bytes());
  const auto state = process.await();

  Inspection inspection;
  Complaint stage{"starting its worker", "check the backend's env.* settings"};
  for (wire::Reader reader(process.replies()); reader.remaining() > 0;) {
    switch (reader.next<MessageKind>()) {
      case MessageKind::stage: reader(stage.what, stage.fix); break;
      case MessageKind::complaint: {
        Complaint& complaint = inspection.complaints.emplace_back();
        reader(complaint.what, complaint.fix);
        break;
      }
      case MessageKind::version: reader(inspection.version); break;
      case MessageKind::info: reader(inspection.info); break;
    }
  }
  if (state != Process::State::answered)
    inspection.complaints.push_back({stage.what + " " + manner_of_death(process, state), stage.fix});
  const auto printed = after_printing(process.printed());
  if (!inspection.complaints.empty()) inspection.complaints.back().what += printed;
  if (!inspection.info.unavailable.empty()) inspection.info.unavailable += printed;
  return inspection;
}

}  // namespace

Inspection inspect_structs(const std::string& plugin_path, const BackendSpec& spec) {
  auto request = first_request(structs_job);
  request(Greeting{plugin_path, spec.settings});
  return in_isolation(spec, request);
}

Complaints check_bad_settings(const Backend& backend) {
  Complaints complaints;
  for (const auto& setting : backend.info().settings) {
    Greeting greeting{backend.plugin_path(), backend.spec().settings};
    greeting.settings[setting.key] = "/dev/null/nonsense";  // no number, no name, and no path that could be made
    auto request = first_request(bad_setting_job);
    request(greeting, setting.key);
    std::ranges::move(in_isolation(backend.spec(), request).complaints, std::back_inserter(complaints));
  }
  return complaints;
}

Complaints check_reopening(const Backend& backend, const std::optional<Case>& working) {
  auto request = first_request(reopening_job);
  request(Greeting{backend.plugin_path(), backend.spec().settings}, backend.info().functions);
  if (working) write_case(*working, nullptr, backend.offering(), request);
  return in_isolation(backend.spec(), request).complaints;
}

}  // namespace ksweep
