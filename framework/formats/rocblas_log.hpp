// With ROCBLAS_LAYER=2, rocBLAS logs each call as the rocblas-bench command that repeats it.
#pragma once

#include <deque>
#include <map>
#include <unordered_map>

#include "space/suite.hpp"

namespace ksweep {

// Turns such lines into cases, each distinct one once, with its --calls.
class RocblasLog {
 public:
  // Returns false if the line is no rocblas-bench command. It may start with a count, as `uniq -c` puts it, and must
  // outlive this. Throws UsageError.
  bool take(std::string_view line, const std::vector<std::string>& words, const std::string& place);
  // The same, quickly, for a line that has been taken before. A log is mostly those.
  bool count_again(std::string_view line);

  void append_cases(Suite& suite) const;
  // A sentence for each kind of call that ksweep has no case for.
  std::vector<std::string> omissions() const;

 private:
  struct Call {
    std::vector<std::string> words;  // of the case; or none
    std::string obstacle;            // then, why not
    std::string place;
    uint64_t count = 0;
  };
  struct Seen {
    Call* call;
    uint64_t count;
  };

  std::deque<Call> calls_;
  std::map<std::pair<std::vector<std::string>, std::string>, Call*> distinct_;
  std::unordered_map<std::string_view, Seen> lines_;
};

}  // namespace ksweep
