#pragma once

#include "tools/geniepim/configuration.hpp"
#include "tools/geniepim/workload.hpp"

namespace ksweep::geniepim {

// A configuration and a workload as a walk: one row for each GEMV under each combination of the lists.
//
// Only the plugin knows which reals and host tables it takes. So that a bad one is refused before any row is written,
// the walk starts with trials: cases that each set one such value and nothing else.
class Study : public Walk {
 public:
  Study(const OptionSpace& space, std::vector<KeyList> lists, Workload workload);

  uint64_t size() const override { return trials_.size() + machines_->size() * workload_.size(); }
  void write_case(uint64_t index, Case& into) const override;

  bool is_trial(uint64_t index) const { return index < trials_.size(); }
  // Where the rows of this one's machine end. A trial has a machine to itself.
  uint64_t end_of_machine(uint64_t index) const {
    return is_trial(index) ? index + 1 : trials_.size() + (machine_of(index) + 1) * workload_.size();
  }
  // All but explain_trial take the index of a row, and not of a trial.
  uint64_t machine_of(uint64_t index) const { return (index - trials_.size()) / workload_.size(); }
  NamedGemv gemv_of(uint64_t index) const { return workload_.at((index - trials_.size()) % workload_.size()); }
  // The plugin's reason for refusing a row, in the files' terms: the GEMV, the rule, and the values that it concerns.
  std::string explain_row(uint64_t index, std::string_view reason) const;
  std::string explain_trial(uint64_t index, std::string_view reason) const;

 private:
  struct Trial {
    const KeyList* list;
    uint64_t row;
  };

  const OptionSpace* space_;
  std::vector<KeyList> lists_;
  Workload workload_;
  std::vector<Trial> trials_;
  std::unique_ptr<ProductWalk> machines_;  // each case starts with the settings that a GEMV overwrites
};

}  // namespace ksweep::geniepim
