#include "tools/reproduce/expectations.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <map>

#include "base/text.hpp"

namespace ksweep {
namespace {

using ElementsByPlace = std::map<std::pair<size_t, int64_t>, ExpectedElement>;

constexpr size_t most_expected_elements = 200'000;

// A check may try again with a wider bound, or with another value that a trait allows.
void note_expected(ElementsByPlace& found, const ExpectedElement& element) {
  const auto [known, is_new] = found.try_emplace({element.operand, element.at}, element);
  if (!is_new && known->second.value == element.value)
    known->second.bound = std::max(known->second.bound, element.bound);
}

class ListeningLog : public QuietLog {
 public:
  ListeningLog(const CaseValues& values, ElementsByPlace& found) : values_(&values), found_(&found) {}

  // `output` may be one member of a batch, or a part of a tensor.
  void element(const Elements& output, int64_t row, int64_t column, Scalar expected, double bound) override {
    const auto operand = values_->find(output.name);
    const auto place = compact_place(output.shape, row, column);
    if (!operand || !place || found_->size() >= most_expected_elements) return;
    const Elements whole = values_->output(*operand);
    if (output.data < whole.data || output.data >= whole.data + total_bytes(whole)) return;
    const auto first = static_cast<int64_t>((output.data - whole.data) / whole.type->bytes());
    note_expected(*found_, {*operand, first + *place, expected, bound});
  }

  // The members of a batch are checked in turn.
  void value(std::string_view name, int64_t at, Scalar got, Scalar expected, double bound) override {
    const auto operand = values_->find(name);
    if (!operand || !values_->has_output(*operand)) return;
    const Elements output = values_->output(*operand);
    for (; at < total_count(output) && output.count() > 0; at += output.count()) {
      if (output.get(at) == got &&
          near_values.try_emplace({*operand, at}, ExpectedElement{*operand, at, expected, bound}).second)
        return;
    }
  }

  void residual(std::string_view name, long double norm, long double limit,
                const std::function<std::vector<Formula>()>& /*formulas*/) override {
    residuals.push_back({std::string(name), norm, limit});
  }

  ElementsByPlace near_values;
  std::vector<ExpectedResidual> residuals;

 private:
  const CaseValues* values_;
  ElementsByPlace* found_;
};

// Takes the first value that a check expects of one output.
class FirstValueLog : public QuietLog {
 public:
  explicit FirstValueLog(std::string_view name) : name_(name) { goes_on = true; }

  void value(std::string_view name, int64_t /*at*/, Scalar /*got*/, Scalar expected, double /*bound*/) override {
    if (name != name_) return;
    first = expected;
    throw Enough();
  }

  std::optional<Scalar> first;

 private:
  std::string_view name_;
};

// The eigenvalues of a general matrix may come in any order, so another library need not have one in the same place.
// Then what is expected follows the output when that is rotated.
bool has_fixed_order(const Judging& judging, const CaseValues& values, const ElementsByPlace& near, size_t operand) {
  const auto first = near.lower_bound({operand, 0})->second;
  const Elements output = values.output(operand);
  for (int64_t other = 0; other < std::min<int64_t>(output.count(), 8); ++other) {
    CaseValues changed = values;  // NOLINT(performance-unnecessary-copy-initialization): changed through a view
    changed.output(operand).set(first.at, output.get(output.count() - 1 - other));
    FirstValueLog log(output.name);
    judging.run(changed, log);
    if (log.first && *log.first != first.value) return false;
  }
  return true;
}

// From a sentence such as "in member 2 of the batch, A(1,0): got Inf, expected a finite value". Many checks say only
// this of what they expect.
std::optional<ExpectedElement> element_named_in(const std::string& sentence, const CaseValues& values) {
  long member = 0;
  int start = 0;
  std::sscanf(sentence.c_str(), "in member %ld of the batch, %n", &member, &start);
  constexpr std::string_view input_lead = "the input ";
  const bool is_of_input = std::string_view(sentence).substr(start).starts_with(input_lead);
  start += is_of_input ? static_cast<int>(input_lead.size()) : 0;
  const size_t name_end = std::min(sentence.find_first_of("(: ", start), sentence.size());
  const auto operand = values.find(std::string_view(sentence).substr(start, name_end - start));
  if (!operand || !values.has_output(*operand) || values.specs[*operand].tensor) return std::nullopt;
  const Elements output = values.output(*operand);
  long row = 0;
  long column = 0;
  std::sscanf(sentence.c_str() + name_end, "(%ld,%ld", &row, &column);
  const auto place = compact_place(output.shape, row, column);
  if (!place || member >= output.members) return std::nullopt;

  ExpectedElement element{*operand, member * output.count() + *place, 0, std::numeric_limits<double>::infinity()};
  if (is_of_input && values.has_input(*operand))
    return ExpectedElement{*operand, element.at, values.input(*operand).get(element.at), 0};
  const auto has = [&](std::string_view words) { return sentence.find(words, name_end) != std::string::npos; };
  if (has("expected a finite") || has(" was not written")) return element;
  constexpr std::string_view lead = " expected ";
  if (!has(": got ") || !has(lead)) return std::nullopt;
  const char* text = sentence.c_str() + sentence.find(lead, name_end) + lead.size();
  char* end = nullptr;
  const double real = std::strtod(text, &end);
  if (end == text) return std::nullopt;
  const double imaginary = *end == '+' || *end == '-' ? std::strtod(end, &end) : 0;
  element.value = {real, imaginary};
  element.bound = 0;
  if (double second = 0; std::sscanf(end, " to %lf", &second) == 1) {
    element.value = (real + second) / 2;
    element.bound = (second - real) / 2;
  } else if (!output.type->is_integer || std::string_view(end).starts_with(" or ")) {
    if (*end != '\0') return std::nullopt;
    element.value = {output.type->round(real), output.type->round(imaginary)};
  }
  return element;
}

// A check reports only the elements that are wrong, so it is given outputs in which all of one member are.
void probe_numbers(const Judging& judging, const CaseValues& values, ElementsByPlace& found) {
  constexpr int64_t most_members = 64;
  int64_t members = 0;
  size_t count = 0;
  for (size_t i = 0; i < values.specs.size(); ++i) {
    if (values.has_output(i)) members = std::max(members, values.output(i).members);
    if (values.has_output(i)) count += total_count(values.output(i));
  }
  for (int64_t member = 0; member < std::min(members, most_members) && count <= most_expected_elements / 2; ++member) {
    CaseValues probe = values;
    for (size_t i = 0; i < probe.specs.size(); ++i) {
      if (!probe.has_output(i) || member >= probe.output(i).members) continue;
      const Elements output = probe.output(i).member(member);
      const bool is_integer = output.type->is_integer;
      output.transform([&](int64_t, int64_t, Scalar old) {
        return !is_integer ? Scalar(std::numeric_limits<double>::quiet_NaN()) : old == -1.0 ? -2 : -1;
      });
    }
    ListeningLog log(probe, found);
    judging.run(probe, log);
  }
}

// For single integers, such as info, a rank or an index.
void probe_integers(const Judging& judging, const CaseValues& values, ElementsByPlace& found) {
  for (size_t i = 0; i < values.specs.size(); ++i) {
    if (!values.has_output(i) || !values.specs[i].type->is_integer || total_count(values.output(i)) != 1) continue;
    CaseValues probe = values;
    probe.output(i).set(0, -1);
    QuietLog log;
    const auto element = element_named_in(judging.run(probe, log), values);
    if (element && element->operand == i) note_expected(found, *element);
  }
}

}  // namespace

std::string Judging::run(const CaseValues& values, CheckLog& log) const {
  std::vector<Elements> inputs;
  std::vector<Elements> outputs;
  for (size_t i = 0; i < values.specs.size(); ++i) {
    inputs.push_back(values.input(i));
    outputs.push_back(values.output(i));
  }
  const auto stop_listening = [](CheckLog* /*log*/) { CheckLog::current = nullptr; };
  const std::unique_ptr<CheckLog, decltype(stop_listening)> listening(CheckLog::current = &log, stop_listening);
  try {
    return meaning->check(inputs, outputs, allowances).wrong;
  } catch (const QuietLog::Enough&) {
    return "";
  }
}

Expectations expectations_of(const Judging& judging, const CaseValues& values) {
  ElementsByPlace found;
  probe_numbers(judging, values, found);
  ListeningLog log(values, found);
  judging.run(values, log);
  std::map<size_t, bool> is_ordered;
  for (const auto& [place, element] : log.near_values) {
    const auto [known, is_new] = is_ordered.try_emplace(element.operand);
    if (is_new) known->second = has_fixed_order(judging, values, log.near_values, element.operand);
    if (known->second) note_expected(found, element);
  }

  const bool has_failed = is_failure(values.outcome.status);
  if (!has_failed) probe_integers(judging, values, found);
  if (const auto named = element_named_in(values.outcome.reason, values)) note_expected(found, *named);
  Expectations expected{.residuals = std::move(log.residuals)};
  for (const auto& [place, element] : found) {
    // A trait, or a second right answer, may have let the case pass.
    if (has_failed || !values.is_wrong(element)) expected.elements.push_back(element);
  }
  return expected;
}

}  // namespace ksweep
