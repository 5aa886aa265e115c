#pragma once

#include <deque>
#include <optional>
#include <unordered_map>

#include "backend/backend_info.hpp"
#include "function/function.hpp"
#include "space/binding.hpp"

namespace ksweep {

// The catalogue as one backend changes it: narrowed and added options, and functions of its own.
class OfferedFunctions {
 public:
  struct Entry {
    const Function* function = nullptr;
    std::optional<size_t> place_in_plugin{};  // none if the backend lacks the function
    std::string note{};
    bool is_composed = false;
    std::string unusable{};  // why none of its cases can be run, if that is so

    bool is_swept_by_default() const { return place_in_plugin && !is_composed; }
  };

  // Throws UsageError if the backend describes an option wrongly.
  explicit OfferedFunctions(const std::vector<FunctionInfo>& advertised = {});
  OfferedFunctions(const OfferedFunctions&) = delete;
  OfferedFunctions& operator=(const OfferedFunctions&) = delete;

  // The same for the host and its workers.
  const std::vector<Entry>& entries() const { return entries_; }
  size_t index_of(const OptionSpace& space) const { return indices_.at(&space); }
  const Entry& entry_of(const OptionSpace& space) const { return entries_[index_of(space)]; }
  const FunctionNames& names() const { return names_; }

 private:
  std::deque<Function> changed_;
  std::vector<Entry> entries_;
  std::unordered_map<const OptionSpace*, size_t> indices_;
  FunctionNames names_;
};

}  // namespace ksweep
