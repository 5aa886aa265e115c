#include "tools/reproduce/capture.hpp"

#include <algorithm>

#include "function/unchecked_function.hpp"
#include "supervisor/worker.hpp"

namespace ksweep {
namespace {

std::vector<OperandSpec> specs_for(const Function& function, const Case& subject,
                                   std::vector<OperandOutline> outlines) {
  Problem problem;
  problem.resolve(function, subject);
  if (function.describe != nullptr) return problem.operands();
  std::vector<const ksweep_operand*> operands(outlines.size() + 1);
  for (size_t i = 0; i < outlines.size(); ++i) {
    outlines[i].operand.name = outlines[i].name.c_str();
    operands[i] = &outlines[i].operand;
  }
  describe_unchecked(problem, operands.data(), 0);
  return problem.operands();
}

bool is_within(const CaseValues& values, size_t operand, int64_t at) {
  return operand < values.specs.size() && at >= 0 && at < total_count(values.output(operand));
}

bool is_within(const CaseValues& values, const TracedFormula& formula) {
  const bool has_all = !formula.parts.empty() || std::ssize(formula.elements) == 2 * formula.rows * formula.columns;
  return has_all &&
         std::ranges::all_of(
             formula.elements,
             [&](const FactorPart& part) { return part.is_constant() || is_within(values, part.operand, part.at); }) &&
         std::ranges::all_of(formula.parts, [&](const TracedFormula& part) { return is_within(values, part); });
}

// The library has run in the worker, and may have damaged its memory.
void require_possible(const CaseValues& values, const BackendInfo& backend) {
  bool is_sound = values.inputs.size() == values.specs.size() && is_possible(values.outcome, backend) &&
                  (values.outputs.empty() || values.outputs.size() == values.specs.size());
  for (const auto& element : values.expected.elements)
    is_sound = is_sound && is_within(values, element.operand, element.at);
  for (const auto& residual : values.expected.residuals) {
    for (const auto& formula : residual.formulas) is_sound = is_sound && is_within(values, formula);
  }
  if (!is_sound) throw wire::Garbled();
}

}  // namespace

CaseValues capture(Backend& backend, Case subject, CaseSettings settings, Capture depth) {
  // Only the first call is wanted.
  if (const auto calling = subject.space->find("calling")) subject.set(*calling, {});
  settings.callers = 1;
  settings.time = settings.estimate = false;

  const auto process = backend.start_process();
  wire::Writer request;
  request(std::string(values_request), settings, depth);
  write_case(subject, nullptr, backend.offering(), request);
  process->send(request.bytes());
  const auto state = process->await();
  const std::string replies(process->replies());
  wire::Reader reader(replies);

  CaseValues values;
  if (state != Process::State::answered) values.outcome = process->end(state);
  std::vector<OperandOutline> outlines;
  const bool has_inputs = reader.remaining() > 0 && reader.next<uint8_t>() != 0;
  if (has_inputs) reader(outlines, values.inputs);
  if (reader.remaining() > 0) reader(values.outcome, values.outputs);
  while (reader.remaining() > 0) reader(values.expected);
  if (!has_inputs) {
    if (depth == Capture::inputs_unaided || !is_failure(values.outcome.status)) throw NoInputs(values.outcome.reason);
    // It went wrong before the inputs were made, as when the query for a workspace fails.
    CaseValues unaided = capture(backend, subject, settings, Capture::inputs_unaided);
    unaided.outcome = std::move(values.outcome);
    return unaided;
  }
  values.specs = specs_for(*backend.offering().entry_of(*subject.space).function, subject, std::move(outlines));
  require_possible(values, backend.info());
  return values;
}

}  // namespace ksweep
