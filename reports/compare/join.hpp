#pragma once

#include <functional>
#include <unordered_map>

#include "reports/compare/joined_problem.hpp"
#include "reports/compare/spool.hpp"

namespace ksweep {

// Gathers case records by their problem, in little memory.
class Join {
 public:
  void add(const CaseRecord& record);
  // Gives the problems in an order that looks random.
  void drain(const std::function<void(JoinedProblem&)>& take);

 private:
  void file(uint64_t problem, std::string_view bytes);

  Spool spool_;
  std::string packed_;
  // Only a plugin knows the defaults of its own functions. So a record of one that does not give its problem waits, and
  // then joins a record that was spelt alike.
  Spool waiting_;
  std::unordered_map<uint64_t, uint64_t> problem_by_spelling_;
};

}  // namespace ksweep
