// In a worker: has the backend write a legal case as a program.
#include <fmt/format.h>

#include "backend/call_builder.hpp"
#include "ksweep/reproducer.h"
#include "tools/reproduce/backend_program.hpp"
#include "worker/job.hpp"

namespace ksweep {
namespace {

BackendProgram copy_of(const ksweep_program& theirs) {
  const ksweep_program sized = read_sized(&theirs);
  const auto text = [](const char* from) { return std::string(from != nullptr ? from : ""); };
  BackendProgram ours{text(sized.code),
                      text(sized.libraries),
                      std::nullopt,
                      text(sized.kernel_extension),
                      {},
                      text(sized.c_statements),
                      text(sized.c_declarations),
                      text(sized.c_on_refusal),
                      text(sized.c_libraries),
                      text(sized.c_environment),
                      text(sized.c_integer)};
  if (sized.kernel != nullptr) ours.kernel = sized.kernel;
  for (const auto* flag = sized.run_time_flags; flag != nullptr && *flag != nullptr; ++flag)
    ours.run_time_flags.emplace_back(*flag);
  return ours;
}

Reproduction write_program(LibraryCalls& calls, const OfferedFunctions::Entry& entry, const Case& subject) {
  const auto decline = [](std::string reason) {
    return Reproduction{Outcome::of(Status::unsupported, std::move(reason))};
  };
  const ksweep_backend& backend = calls.backend().abi();
  std::optional<ksweep_reproducer> reproducer;
  calls.during([&] { reproducer = calls.backend().extension<ksweep_reproducer>(KSWEEP_REPRODUCER); });
  if (!reproducer) return decline("the backend does not write stand-alone programs");
  if (!entry.place_in_plugin) return decline("the backend has no " + subject.space->function);
  if (!entry.unusable.empty()) return decline(entry.unusable);
  Problem problem;
  problem.resolve(*entry.function, subject);
  for (size_t i = 0; i < subject.space->options.size(); ++i) {
    const Option& option = subject.space->options[i];
    if (!option.accepted.contains(problem.arguments()[i]))
      return decline(fmt::format("the backend takes only --{} {}", option.name, option.accepted.text()));
  }

  CallBuilder builder;
  builder.build(problem, *entry.place_in_plugin);
  // A plugin may prepare the call in order to write it. The memory is only reserved, and so costs nothing.
  std::vector<Operand> operands(problem.operands().size());
  for (size_t i = 0; i < operands.size(); ++i) {
    operands[i].assign(problem.operands()[i], i, Guard::none, 0);
    builder.put_on_host(i, operands[i].buffer().data());
    builder.list_members(i, problem.operands()[i].batch);
  }
  const ksweep_program* program = nullptr;
  try {
    calls.call(backend.supports, &builder.call());
    calls.call(reproducer->write, &builder.call(), &program);
  } catch (const PluginError& error) {
    if (error.status == KSWEEP_UNSUPPORTED) return decline(error.what());
    return {error.status == KSWEEP_INVALID ? Outcome::of(Status::invalid, error.what())
                                           : Outcome::failure(Symptom::refusal, error.what())};
  }
  if (program == nullptr) return {Outcome::failure(Symptom::refusal, "the backend gave no program")};
  return {{}, copy_of(*program)};
}

void answer_with_program(wire::Reader& reader, const OfferedFunctions& offering, Executor& executor, HostLink& host) {
  LibraryCalls& calls = executor.calls();
  const bool may_compile = calls.backend().info().has_trait(KSWEEP_TRAIT_COMPILES_ON_FIRST_USE);
  calls.allow(reader.next<double>() + (may_compile ? compiling_seconds : 0));
  calls.allow_between_calls(opening_seconds);
  Case subject;
  read_case(reader, offering, subject);
  host.reply(write_program(calls, offering.entry_of(*subject.space), subject));
}

const Registered<WorkerRequest> program_entry(10, {program_request, answer_with_program});

}  // namespace
}  // namespace ksweep
