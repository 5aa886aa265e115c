#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "backend/backend_info.hpp"
#include "function/function.hpp"
#include "space/binding.hpp"

namespace ksweep {

// The catalogue as one backend changes it: narrowed and added options, and functions of its own.
class OfferedFunctions {
 public:
  // Points to a function as the backend has it. A standard one is copied and changed only at its first use.
  class FunctionPointer {
   public:
    // Its name, family, summary, group and tier, but perhaps not its options.
    const Function& outline() const { return *outline_; }
    const Function& operator*() const;
    const Function* operator->() const { return &**this; }

   private:
    friend OfferedFunctions;
    const Function* outline_ = nullptr;
    const std::vector<OptionInfo>* options_ = nullptr;  // null if the outline is all of it
    mutable std::once_flag copying_;
    mutable std::unique_ptr<Function> copy_;
  };

  struct Entry {
    FunctionPointer function{};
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
  const std::deque<Entry>& entries() const { return entries_; }
  size_t index_of(const OptionSpace& space) const { return indices_.at(space.function); }
  const Entry& entry_of(const OptionSpace& space) const { return entries_[index_of(space)]; }
  const FunctionNames& names() const;

 private:
  Entry& entry_for(const Function& outline);

  std::deque<Function> own_functions_;
  std::deque<std::vector<OptionInfo>> option_lists_;
  std::deque<Entry> entries_;
  std::unordered_map<std::string_view, size_t> indices_;
  mutable std::once_flag naming_;  // a worker seldom needs the names
  mutable FunctionNames names_{[this](const OptionSpace& outline) { return &entry_of(outline).function->space; }};
};

}  // namespace ksweep
