#pragma once

#include <map>
#include <set>

#include "results/records.hpp"

namespace ksweep {

// The shards of one backend's run that some files hold, and what only all of them together can tell.
class ShardSet {
 public:
  explicit ShardSet(uint64_t count) : count_(count) {}

  uint64_t count() const { return count_; }
  bool has(uint64_t number) const { return files_.contains(number); }
  void add(uint64_t number, const std::string& file) { files_.emplace(number, file); }
  void note_case(const CaseRecord& record);
  void note_idle(const std::string& function) { idle_.insert(function); }
  void note_not_run(const std::string& function) { ++not_run_[function]; }

  // Adds shards that are missing or repeated as errors, and functions that no shard ran as lost coverage.
  void conclude(const std::string& label, EndRecord& end) const;

 private:
  std::string missing_text() const;

  uint64_t count_;
  std::multimap<uint64_t, std::string> files_;
  std::set<std::string, std::less<>> executed_;
  std::set<std::string> idle_;
  std::map<std::string, uint64_t> not_run_;  // by how many shards
  LibraryKeys loaded_;
  std::set<std::string> changed_libraries_;
};

}  // namespace ksweep
