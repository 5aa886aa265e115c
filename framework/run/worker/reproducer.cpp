#include "run/worker/reproducer.hpp"

#include <fmt/format.h>

#include "backend/call_builder.hpp"
#include "ksweep/reproducer.h"

namespace ksweep {

void members(auto& wire, BackendProgram& item) {
  wire(item.code, item.libraries, item.kernel, item.kernel_extension, item.run_time_flags);
}
void members(auto& wire, Reproduction& item) { wire(item.outcome, item.program); }

namespace {

BackendProgram copy_of(const ksweep_program& theirs) {
  ksweep_program sized{};
  std::memcpy(&sized, &theirs, std::min(theirs.struct_size, sizeof sized));
  const auto text = [](const char* from) { return std::string(from != nullptr ? from : ""); };
  BackendProgram ours{text(sized.code), text(sized.libraries), std::nullopt, text(sized.kernel_extension), {}};
  if (sized.kernel != nullptr) ours.kernel = sized.kernel;
  for (const auto* flag = sized.run_time_flags; flag != nullptr && *flag != nullptr; ++flag)
    ours.run_time_flags.emplace_back(*flag);
  return ours;
}

Reproduction reproduce(const ksweep_backend& backend, const Offering::Entry& entry, const Case& subject) {
  const auto decline = [](std::string reason) {
    return Reproduction{Outcome::of(Status::unsupported, std::move(reason))};
  };
  const auto* reproducer = static_cast<const ksweep_reproducer*>(
      backend.extension != nullptr ? backend.extension(backend.state, KSWEEP_REPRODUCER) : nullptr);
  if (reproducer == nullptr) return decline("the backend does not write stand-alone programs");
  if (!entry.place_in_plugin) return decline("the backend has no " + subject.space->function);
  Problem problem;
  problem.resolve(*entry.function, subject);
  for (size_t i = 0; i < subject.space->options.size(); ++i) {
    const Option& option = subject.space->options[i];
    if (!option.accepted.contains(problem.arguments()[i]))
      return decline(fmt::format("the backend takes only --{} {}", option.name, option.accepted.text()));
  }

  CallBuilder builder;
  builder.build(problem, *entry.place_in_plugin);
  ksweep_error error{};
  ksweep_status status = backend.supports != nullptr ? backend.supports(backend.state, &builder.call(), &error) : 0;
  const ksweep_program* program = nullptr;
  if (status == KSWEEP_OK) status = reproducer->write(backend.state, &builder.call(), &program, &error);
  if (status == KSWEEP_OK && program != nullptr) return {{}, copy_of(*program)};
  if (status == KSWEEP_UNSUPPORTED) return decline(message_of(error));
  return {status == KSWEEP_INVALID ? Outcome::of(Status::invalid, message_of(error))
                                   : Outcome::failure(Symptom::refusal, message_of(error))};
}

}  // namespace

Reproduction ask_for_program(Process& process, const Offering& offering, const Case& subject) {
  wire::Writer request;
  write_case(subject, nullptr, offering, request);
  std::string answer;
  if (send_message(process.socket(), "") && send_message(process.socket(), request.bytes()) &&
      receive_message(process.socket(), answer)) {
    return wire::Reader(answer).next<Reproduction>();
  }
  return {Outcome::failure(Symptom::crash, fmt::format("the worker ended with {}", process.reap()))};
}

void answer_with_program(const LoadedBackend& backend, const Offering& offering, int socket) {
  std::string request;
  if (!receive_message(socket, request)) return;
  wire::Reader reader(request);
  Case subject;
  read_case(reader, offering, subject);
  wire::Writer answer;
  answer(reproduce(backend.abi(), offering.entry_of(*subject.space), subject));
  send_message(socket, answer.bytes());
}

}  // namespace ksweep
