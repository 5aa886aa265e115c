#include "families/lapack/described/preceding.hpp"

#include "families/lapack/described/inputs.hpp"
#include "function/backend_calls.hpp"

namespace ksweep::lapack {
namespace {

// Nothing if the option keeps its default.
Value value_to_pass(const Arguments& call, const PrecedingCall& preceding, const Signature& routine,
                    const Option& option) {
  for (const auto& [name, formula] : preceding.options) {
    if (name != option.name) continue;
    const int64_t number = call.formulas()(formula);
    if (option.kind == Kind::integer) return number;
    if (option.kind != Kind::choice) return Scalar(static_cast<double>(number));
    const auto word = routine.takes(name) ? routine.find(name)->word_of(static_cast<int>(number)) : std::nullopt;
    if (!word)
      throw std::logic_error(fmt::format("{}: {} has no such {}", call.description().place, routine.name, name));
    return Word(*word);
  }
  if (call.description().option(option.name) == nullptr && option.name != "matrix") return {};
  const Value& ours = call.problem().argument(option.name);
  return option.kind != Kind::choice || std::ranges::count(option.walk, ours) > 0 ? ours : Value{};
}

// Ours that stands for an operand of the other routine, or null.
const Elements* counterpart(const Elements& its, const PrecedingCall& preceding, OperandValues inputs) {
  std::string_view name = its.name;
  for (const auto& [its_name, our_name] : preceding.operands) {
    if (its_name == its.name) name = our_name;
  }
  const auto found = std::ranges::find(inputs, name, &Elements::name);
  return found != inputs.end() && found->data != nullptr && its.data != nullptr ? &*found : nullptr;
}

void transfer(const Elements& from, const Elements& to) {
  resized(Matrix::of(from), to.shape.rows, to.shape.columns).store(to);
}

}  // namespace

void call_preceding(const Arguments& call, const PrecedingCall& preceding, bool may_fail, OperandValues inputs) {
  const Signature& routine = *find_signature(preceding.routine, call.signature().type);
  BackendCalls* backend = call.problem().backend();
  const Function* function = backend != nullptr ? backend->offered(routine.name) : nullptr;
  if (function == nullptr)
    throw InputsUnavailable(fmt::format("its input comes from {}, which the backend lacks", routine.name));
  Case subject{&function->space};
  for (size_t i = 0; i < function->space.options.size(); ++i)
    subject.set(i, value_to_pass(call, preceding, routine, function->space.options[i]));

  std::vector<const std::byte*> its_inputs;
  double info = 0;
  const auto give = [&](OperandValues operands) {
    for (const Elements& its : operands) {
      its_inputs.push_back(its.data);
      if (const Elements* ours = counterpart(its, preceding, inputs)) transfer(*ours, its);
    }
  };
  const auto take = [&](OperandValues operands) {
    for (size_t i = 0; i < operands.size(); ++i) {
      const Elements* ours = counterpart(operands[i], preceding, inputs);
      const bool is_output = operands[i].data != its_inputs[i] && operands[i].count() > 0;
      if (ours != nullptr && is_output) transfer(operands[i], *ours);
      if (operands[i].name == std::string_view("info")) info = operands[i].get(0).real();
    }
  };
  backend->call_first(subject, give, take);
  if (info != 0 && !may_fail)
    throw InputsUnavailable(fmt::format("its input comes from {}, whose info is {}", routine.name, info));
}

}  // namespace ksweep::lapack
