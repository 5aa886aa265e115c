#include "tools/geniepim/study.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <utility>

#include "base/usage_error.hpp"
#include "tools/geniepim/model_job.hpp"

namespace ksweep::geniepim {
namespace {

// Leaves out what equals the default in every row, since each setting of a case costs time.
void add_axis(const OptionSpace& space, const Axis& axis, std::vector<Axis>& axes) {
  if (axis.size() > 1) return axes.push_back(axis);
  for (size_t i = 0; i < axis.options.size(); ++i) {
    const Value& value = (*axis.values)[i];
    if (value != space.options[axis.options[i]].default_value) axes.emplace_back(axis.options[i], std::vector{value});
  }
}

}  // namespace

Study::Study(const OptionSpace& space, std::vector<KeyList> lists, Workload workload)
    : space_(&space), lists_(std::move(lists)), workload_(std::move(workload)) {
  std::vector<Axis> axes;
  for (const auto* size : size_options) axes.emplace_back(option_named(space, size), std::vector{Value()});
  for (const auto* correction : {"correct_split_k", "spread_matrices"})
    axes.emplace_back(option_named(space, correction), std::vector<Value>{Word("false")});
  for (const auto& list : lists_) {
    add_axis(space, list.axis, axes);
    const Kind kind = space.options[list.axis.options[0]].kind;
    if (kind != Kind::real && kind != Kind::text) continue;
    for (uint64_t row = 0; row < list.axis.size(); ++row) trials_.push_back({&list, row});
  }
  machines_ = std::make_unique<ProductWalk>(space, std::move(axes));
  if (workload_.size() > max_cases / machines_->size())
    throw UsageError(fmt::format("that is more than {:.1e} rows, the limit; list fewer values", double{max_cases}));
}

void Study::write_case(uint64_t index, Case& into) const {
  if (is_trial(index)) {
    into = {space_};
    return trials_[index].list->axis.append_row(trials_[index].row, into);
  }
  machines_->write_case(machine_of(index), into);
  const NamedGemv gemv = gemv_of(index);
  into.settings[0].value = gemv.rows;
  into.settings[1].value = gemv.columns;
  into.settings[2].value = gemv.vectors;
  into.settings[3].value = gemv.matrices;
}

std::string Study::explain_row(uint64_t index, std::string_view reason) const {
  std::string rule(reason);
  std::string values;
  uint64_t machines_per_value = machines_->size();
  for (const KeyList& list : lists_) {
    const std::string before = rule;
    for (const size_t option : list.axis.options)
      boost::replace_all(rule, "--" + space_->options[option].name, list.key->name);
    machines_per_value /= list.texts.size();
    const auto& text = list.texts[machine_of(index) / machines_per_value % list.texts.size()];
    if (rule != before || list.texts.size() > 1)
      values += fmt::format("\n  {}: {}={}", list.place, list.key->name, text);
  }
  const NamedGemv gemv = gemv_of(index);
  return fmt::format("{}:{}: {} {} (M = {}, K = {}, N = {}): {}{}", workload_.path(), gemv.line, gemv.model,
                     gemv.source, gemv.rows, gemv.columns, gemv.vectors, rule, values);
}

std::string Study::explain_trial(uint64_t index, std::string_view reason) const {
  const KeyList& list = *trials_[index].list;
  if (reason.starts_with("--")) reason.remove_prefix(2);
  return fmt::format("{}: {}: {} (in '{}')", list.place, list.key->name, reason, list.texts[trials_[index].row]);
}

}  // namespace ksweep::geniepim
