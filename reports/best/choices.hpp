#pragma once

#include <map>
#include <string>
#include <vector>

#include "backend/offered_functions.hpp"

namespace ksweep {

// Tells the options that --best may choose from those that pose the problem.
class Choices {
 public:
  // `named` limits the choice to these options. Throws UsageError if no backend has one of them as its own.
  Choices(const std::vector<const OfferedFunctions*>& all_offered, const std::vector<std::string>& named);

  // Whether the option says how the backend works, rather than what it works on.
  bool is_backends(const OptionSpace& space, size_t option) const { return uses_.at(&space)[option] != Use::problem; }
  bool is_chosen(const OptionSpace& space, size_t option) const { return uses_.at(&space)[option] == Use::chosen; }
  // Equal for cases that compete with each other.
  std::string contest_of(const Case& subject) const;

 private:
  enum class Use { problem, fixed, chosen };

  std::map<const OptionSpace*, std::vector<Use>> uses_;
};

}  // namespace ksweep
