#pragma once

#include <algorithm>
#include <optional>
#include <shared_mutex>
#include <string>
#include <vector>

#include "cpu_blas/threads.hpp"

namespace ksweep::plugin {

// The option `threads`, which sets a library's thread count for one call. There is no such option if the setting
// `threads` has fixed the count, or if the library says that it was built without threads.
class ThreadOption {
 public:
  ThreadOption() = default;
  ThreadOption(const LibraryHelpers& library, const Settings& settings);

  void add_to(std::vector<Option>& options) const;
  // Gives the library the call's count, or its own if the call has none. The count is left as it is while another
  // thread of this process calls a library, since none allows a change then.
  void apply(const Call& call) const;
  // Hold this during each call of a library.
  static std::shared_lock<std::shared_mutex> keep_counts();
  // The call's count if that is not the library's own, and the library's functions for it, if it has any.
  std::optional<int> changed_count(const Call& call) const {
    return option_ && count_for(call) != usual_->count ? std::optional(count_for(call)) : std::nullopt;
  }
  const std::optional<ThreadControl>& control() const { return control_; }
  // Lines of a stand-alone program that do what `apply` does. `path` is the library's.
  std::string code_for(const Call& call, const std::string& path) const;

 private:
  // What a library had before any option changed it.
  struct Usual {
    int count = 0;  // as the library reports it: BLIS gives -1 for one thread
    int is_dynamic = 0;
    bool was_changed = false;
  };

  int current_count() const;
  int default_count() const { return std::max(usual_->count, 1); }
  int count_for(const Call& call) const;

  std::optional<ThreadControl> control_;  // without it, the count goes to the variables
  Usual* usual_ = nullptr;                // null if there is no option
  std::optional<Option> option_;
};

}  // namespace ksweep::plugin
