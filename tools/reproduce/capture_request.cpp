// In a worker: runs one case, and replies with its values as it goes. The worker is not used again.
#include "tools/reproduce/capture.hpp"
#include "tools/reproduce/expectations.hpp"
#include "tools/reproduce/tracing.hpp"
#include "worker/job.hpp"

namespace ksweep {
namespace {

// Takes what fits in `room`.
std::string bytes_of(const Elements& operand, size_t& room) {
  if (operand.data == nullptr || total_bytes(operand) > room) return "";
  room -= total_bytes(operand);
  return {reinterpret_cast<const char*>(operand.data), total_bytes(operand)};
}

void reply_with_inputs(const Problem& problem, OperandValues inputs, CaseValues& values, HostLink& host) {
  values.specs = problem.operands();
  std::vector<OperandOutline> outlines;
  size_t room = CaseValues::most_bytes;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const OperandSpec& spec = values.specs[i];
    values.inputs.push_back(bytes_of(inputs[i], room));
    outlines.push_back({spec.name,
                        {.type = spec.type->abi,
                         .access = static_cast<ksweep_access>(spec.access),
                         .buffer_elements = spec.buffer_elements()}});
  }
  host.reply(uint8_t{1}, outlines, values.inputs);
}

void fill_unaided(const Function& function, const Case& subject, uint64_t seed, HostLink& host) {
  Problem problem;
  problem.resolve(function, subject);
  std::vector<Operand> operands(problem.operands().size());
  std::vector<Elements> inputs;
  for (size_t i = 0; i < operands.size(); ++i) {
    operands[i].assign(problem.operands()[i], i, Guard::none, 0);
    inputs.push_back(operands[i].input());
  }
  DataSource source(RandomStream{seed, problem.key()}.next(), problem.data_kind());
  if (problem.meaning() != nullptr) problem.meaning()->fill(inputs, source);
  CaseValues values;
  reply_with_inputs(problem, inputs, values, host);
}

class InputWatch : public ConductCheck {
 public:
  struct Done {};

  explicit InputWatch(std::function<void(OperandValues)> take) : take_(std::move(take)) {}
  void after_fill(OperandValues inputs) override { take_(inputs); }

 private:
  std::function<void(OperandValues)> take_;
};

void answer_with_values(wire::Reader& reader, const OfferedFunctions& offering, Executor& executor, HostLink& host) {
  const auto settings = reader.next<CaseSettings>();
  const auto depth = reader.next<Capture>();
  Case subject;
  read_case(reader, offering, subject);
  if (depth == Capture::inputs_unaided)
    return fill_unaided(*offering.entry_of(*subject.space).function, subject, settings.seed, host);

  CaseValues values;
  bool has_inputs = false;
  executor.add_check(std::make_unique<InputWatch>([&](OperandValues inputs) {
    if (!std::exchange(has_inputs, true)) reply_with_inputs(executor.problem(), inputs, values, host);
    if (depth == Capture::inputs) throw InputWatch::Done();
  }));
  try {
    executor.run(subject, settings, values.outcome);
  } catch (const InputWatch::Done&) {
    return;
  }
  if (!has_inputs) return host.reply(uint8_t{0}, values.outcome, values.outputs);

  const Outcome& outcome = values.outcome;
  if (is_executed(outcome.status) && (!is_failure(outcome.status) || outcome.symptom == Symptom::wrong_value)) {
    const auto written = executor.written_outputs();
    auto next = written.begin();
    size_t room = CaseValues::most_bytes;
    for (const OperandSpec& spec : values.specs)
      values.outputs.push_back(spec.access == Access::read ? "" : bytes_of(*next++, room));
  }
  host.reply(outcome, values.outputs);
  for (size_t i = 0; i < values.specs.size(); ++i) {
    const Access access = values.specs[i].access;
    if ((access != Access::write && !values.has_input(i)) || (access != Access::read && !values.has_output(i))) return;
  }
  if (depth == Capture::outputs) return;

  const Allowances declared = Allowances::of(executor.calls().backend().info());
  const Judging judging{executor.problem().meaning(),
                        values.specs.empty() ? declared : declared.for_inputs_of(*values.specs[0].type)};
  executor.calls().allow_between_calls(opening_seconds);
  values.expected = expectations_of(judging, values);
  host.reply(values.expected);
  if (depth == Capture::formulas && trace_residuals(judging, values)) host.reply(values.expected);
}

const Registered<WorkerRequest> values_entry(20, {values_request, answer_with_values});

}  // namespace
}  // namespace ksweep
