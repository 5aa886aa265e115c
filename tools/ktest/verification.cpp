#include "tools/ktest/verification.hpp"

#include <fmt/format.h>

#include <ostream>

#include "base/interruption.hpp"
#include "base/text.hpp"
#include "tools/ktest/same_kernel.hpp"
#include "tools/reproduce/scratch_folder.hpp"

namespace ksweep {
namespace {

Outcome build_and_run(const ScratchFolder& folder, const BackendProgram& program, std::ostream& out) {
  auto ending = folder.run("${CXX:-g++} ktest.cpp -o test " + program.libraries);
  const bool builds = ending.is_success();
  if (builds) ending = folder.run("./test");
  const std::string& printed = ending.printed;
  out << printed;
  if (ending.is_success() && printed.find("Correctness test passed") != std::string::npos) return {};
  if (!builds) return Outcome::failure(Symptom::refusal, "the program does not compile");
  return printed.find("Correctness test failed") != std::string::npos
             ? Outcome::failure(Symptom::wrong_value, "the result is wrong")
             : Outcome::failure(Symptom::crash, "the program ended without a verdict");
}

}  // namespace

ExitStatus verify_programs(KtestGenerator& generator, const Walk& walk, const KtestSettings& settings, bool builds,
                           Sink& report, std::ostream& out) {
  catch_interruptions();
  const ScratchFolder folder;
  SameKernelCheck kernels;
  EndRecord end;
  uint64_t repeats = 0;
  report.begin({});
  Case subject;
  for (uint64_t index = 0; index < walk.size(); ++index) {
    throw_if_interrupted();
    walk.write_case(index, subject);
    out << to_text(subject) << std::endl;
    Reproduction written = generator.reproduce(subject);
    Outcome& outcome = written.outcome;
    if (outcome.status == Status::pass) {
      const auto repeat = kernels.next(generator.function_of(subject), subject, written.program);
      repeats += repeat ? 1 : 0;
      if (repeat) out << "The kernel is the same as the previous one\n";
      if (repeat && !repeat->must_differ_in.empty()) {
        outcome = Outcome::failure(Symptom::refusal, "the kernel must change with " + repeat->must_differ_in);
      } else if (builds) {
        KtestSettings own = settings;
        if (to_text(subject).find(" --data ") != std::string::npos) own.pattern.clear();
        generator.write(subject, written.program, own, folder.path());
        outcome = build_and_run(folder, written.program, out);
      } else {
        outcome.status = Status::unchecked;
      }
    }
    if (!outcome.reason.empty())
      out << fmt::format("[{}]: {}\n", is_failure(outcome.status) ? "ERROR" : name_of(outcome.status), outcome.reason);
    end.totals.add(outcome.status);
    report.add_case({0, index, subject.space->function, outcome, &subject});
  }
  report.end(end);
  for (size_t i = 0; i < status_names.size(); ++i) {
    if (const auto count = end.totals[static_cast<Status>(i)]; count > 0)
      out << fmt::format("{} {}, ", with_commas(count), status_names.at(i));
  }
  out << counted(repeats, "repeated kernel") << '\n';
  return end.exit_status();
}

}  // namespace ksweep
