#pragma once

#include <vector>

#include "ksweep/plugin.hpp"
#include "signatures/signature.hpp"

namespace ksweep::plugin {

// The elements of each workspace of a call, and the value of each scratch size, by the place of the parameter.
class ScratchSizes {
 public:
  // `called` has the parameters as they are passed. Afterwards, those that a query must tell are -1.
  void read_documented(const Signature& called, const Call& call);
  bool needs_query() const { return needs_query_; }
  bool is_asked(size_t place) const { return is_asked_[place]; }
  // The place of a workspace's length, or its own if it has none.
  size_t length_of(size_t place) const { return lengths_[place]; }
  // Takes the answer for a workspace, and chooses its length by the option `workspace`.
  void take_answer(size_t place, int64_t elements, const Call& call);

  std::span<const int64_t> all() const { return sizes_; }
  int64_t& operator[](size_t place) { return sizes_[place]; }
  int64_t operator[](size_t place) const { return sizes_[place]; }

 private:
  std::vector<int64_t> sizes_;
  std::vector<int64_t> minima_;  // -1 if none is documented
  std::vector<size_t> lengths_;  // of a workspace: the place of the scratch size that the caller chooses, or its own
  std::vector<bool> is_asked_;
  bool needs_query_ = false;
};

}  // namespace ksweep::plugin
