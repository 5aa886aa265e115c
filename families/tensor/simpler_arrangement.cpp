#include <algorithm>
#include <set>

#include "families/tensor/arrangement.hpp"

namespace ksweep::tensor {
namespace {

// In rising order. Taking away powers of two keeps the remainders that select a kernel's edge code.
std::set<int64_t> smaller_extents(int64_t extent) {
  std::set<int64_t> extents{1, 2, 3, 4, 5, extent / 2};
  for (int64_t power = 1; power < extent; power *= 2) extents.insert({extent - power, power, power + 1});
  std::erase_if(extents, [&](int64_t other) { return other < 1 || other >= extent; });
  return extents;
}

class Steps {
 public:
  explicit Steps(const Arrangement& from) : from_(&from) {
    for (const auto& entry : geometry().extents) next().drop_mode(entry.first);
    for (size_t tensor = 0; tensor < from.spacings.size(); ++tensor) {
      if (!from.spacings[tensor].empty()) next().spacings[tensor].clear();
    }
    shrink_extents();
    for (size_t tensor = 0; tensor < from.spacings.size(); ++tensor) {
      tighten(tensor);
      if (from.is_written(tensor)) sort_modes(tensor);
    }
    close_up_labels();
  }

  std::vector<Arrangement> take() { return std::move(steps_); }

 private:
  const Geometry& geometry() const { return from_->geometry; }
  Arrangement& next() { return steps_.emplace_back(*from_); }

  // Equal extents go together first, since some faults need them equal.
  void shrink_extents() {
    std::map<int64_t, std::string> labels_with;
    for (const auto& [label, extent] : geometry().extents) labels_with[extent] += label;
    for (const auto& [extent, labels] : labels_with) {
      for (const int64_t smaller : smaller_extents(extent)) {
        if (labels.size() > 1) {
          auto& together = next().geometry.extents;
          for (const char label : labels) together[label] = smaller;
        }
        for (const char label : labels) next().geometry.extents[label] = smaller;
      }
    }
  }

  void tighten(size_t tensor) {
    for (size_t place = 0; place < from_->spacings[tensor].size(); ++place) {
      const Spacing& mode = from_->spacings[tensor][place];
      if (mode.sign != 1) next().spacings[tensor][place].sign = 1;
      if (mode.gap > 0) next().spacings[tensor][place].gap = 0;
      for (const int64_t gap : smaller_extents(mode.gap)) next().spacings[tensor][place].gap = gap;
    }
  }

  void sort_modes(size_t tensor) {
    const std::string& labels = geometry().labels[tensor];
    for (size_t second = 1; second < labels.size(); ++second) {
      for (size_t first = 0; first < second; ++first) {
        if (labels[first] > labels[second]) next().swap_modes(tensor, first, second);
      }
    }
  }

  // Gives them the first letters, in the order that they have.
  void close_up_labels() {
    std::map<char, char> renamed;
    for (const auto& entry : geometry().extents) renamed.emplace(entry.first, all_labels[renamed.size()]);
    if (std::ranges::all_of(renamed, [](const auto& names) { return names.first == names.second; })) return;
    Arrangement& step = next();
    step.geometry.extents.clear();
    for (const auto& [label, extent] : geometry().extents) step.geometry.extents[renamed[label]] = extent;
    for (size_t tensor = 0; tensor < step.spacings.size(); ++tensor) {
      for (char& label : step.geometry.labels[tensor]) label = renamed[label];
      for (auto& mode : step.spacings[tensor]) mode.label = renamed[mode.label];
    }
  }

  const Arrangement* from_;
  std::vector<Arrangement> steps_;
};

}  // namespace

std::vector<Arrangement> simpler_than(const Arrangement& arrangement) { return Steps(arrangement).take(); }

}  // namespace ksweep::tensor
