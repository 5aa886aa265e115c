// Turns the text of a suite into walks over the option spaces of real functions.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "space/suite.hpp"
#include "space/walk.hpp"

namespace ksweep {

// The functions that a suite may name on one backend.
class FunctionNames {
 public:
  FunctionNames() = default;
  // Gives the space that `find` returns for one that was added, which may then be only an outline.
  using Completion = std::function<const OptionSpace*(const OptionSpace&)>;
  explicit FunctionNames(Completion completion) : completion_(std::move(completion)) {}

  // `family` is the name without its precision. The space must outlive this.
  void add(const OptionSpace& space, const std::string& family);
  void add_to_group(const OptionSpace& space, const std::string& group) { spaces_[group].push_back(&space); }
  // One function, which may be named by its symbol, or every precision of a family; nothing for an unknown name.
  std::vector<const OptionSpace*> find(const std::string& name) const;
  std::vector<std::string> all_names() const;

 private:
  std::unordered_map<std::string, std::vector<const OptionSpace*>> spaces_;
  Completion completion_;
};

// A function and the axes that were named for it.
struct BoundWalk {
  const OptionSpace* space;
  std::vector<Axis> axes;
};

// Binds a suite for each backend. An option is left out for a function that lacks it, but some function of its walk
// must have it on some backend.
//
// `command_line` adds to the suite: its functions select among the suite's, and its options replace or follow those of
// each walk. Throws UsageError, naming the place.
std::vector<std::vector<BoundWalk>> bind_suite(const Suite& suite, const WalkText& command_line,
                                               const std::vector<const FunctionNames*>& backends,
                                               const std::vector<std::string>& other_flags = {});

std::unique_ptr<Sequence> product_of_each(std::vector<BoundWalk> walks);

}  // namespace ksweep
