#pragma once

#include <deque>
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
  // A backend's own copy of a function.
  struct Copy {
    explicit Copy(Function original) : function(std::move(original)) {}

    Function function;
    std::once_flag completion;
  };

  // Points to a function, which it completes at the first use.
  class FunctionPointer {
   public:
    explicit FunctionPointer(const Function* function = nullptr) : function_(function) {}
    explicit FunctionPointer(Copy& copy) : function_(&copy.function), copy_(&copy) {}

    bool is_copy() const { return copy_ != nullptr; }
    const Function& outline() const { return *function_; }
    const Function& operator*() const {
      if (copy_ != nullptr) std::call_once(copy_->completion, complete, copy_->function);
      return *function_;
    }
    const Function* operator->() const { return &**this; }

   private:
    const Function* function_;
    Copy* copy_ = nullptr;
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
  const std::vector<Entry>& entries() const { return entries_; }
  size_t index_of(const OptionSpace& space) const { return indices_.at(&space); }
  const Entry& entry_of(const OptionSpace& space) const { return entries_[index_of(space)]; }
  const FunctionNames& names() const { return names_; }

 private:
  std::deque<Copy> copies_;
  std::deque<std::vector<OptionInfo>> option_lists_;  // which outlines still need
  std::vector<Entry> entries_;
  std::unordered_map<const OptionSpace*, size_t> indices_;
  FunctionNames names_{[this](const OptionSpace& space) { *entry_of(space).function; }};
};

}  // namespace ksweep
