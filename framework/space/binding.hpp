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

  // `family` is the name without its precision, and `group` may be empty. All three must outlive this.
  void add(const OptionSpace& space, std::string_view family, std::string_view group) {
    members_.push_back({&space, family, group});
  }
  // One function, which may be named by its symbol, or every precision of a family; nothing for an unknown name.
  std::vector<const OptionSpace*> find(const std::string& name) const;
  std::vector<std::string> all_names() const;

 private:
  struct Member {
    const OptionSpace* space;
    std::string_view family;
    std::string_view group;
  };

  std::vector<const OptionSpace*> search(std::string_view name) const;

  std::vector<Member> members_;
  // An index of all names would slow every start, and a long suite asks for a few again and again.
  mutable std::unordered_map<std::string, std::vector<const OptionSpace*>> found_;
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
