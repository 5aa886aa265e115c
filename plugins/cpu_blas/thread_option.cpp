#include "cpu_blas/thread_option.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <mutex>

#include "common/call_text.hpp"

namespace ksweep::plugin {
namespace {

constexpr int most_threads = 9999;

std::shared_mutex& counts_mutex() {
  static std::shared_mutex mutex;
  return mutex;
}

int usable_cores() {
  cpu_set_t cores{};
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : CPU_SETSIZE;
}

// Sets the variables to `count`, or with none to what they were at first.
void change_thread_variables(std::optional<int> count) {
  static const auto first_values = [] {
    std::map<std::string, std::optional<std::string>> values;
    for (const char* name : thread_variables) {
      const char* value = std::getenv(name);
      values[name] = value != nullptr ? std::optional<std::string>(value) : std::nullopt;
    }
    return values;
  }();
  for (const auto& [name, first] : first_values) {
    const auto value = count ? std::to_string(*count) : first;
    value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
  }
}

// Odd counts divide the work unevenly, and the last is more than there are cores. A sweep gives few cases to the counts
// above the default, since its workers fill the cores already. Where threads spin it takes none of those: BLIS with 3
// threads on 2 busy cores needed 0.7 s for a small dgemm, which is near enough to the time limit to look like a hang.
Option thread_count_option(int usual, bool spins) {
  const int largest = spins ? usual : most_threads;
  std::vector<int> walk{usual};
  for (const int count : {1, 2, 3, 7, std::max({usable_cores(), usual, 5}) + 2}) {
    if (count <= largest && std::ranges::count(walk, count) == 0) walk.push_back(count);
  }
  return {.name = "threads",
          .kind = KSWEEP_OPTION_INTEGER,
          .accepts = fmt::format("1:{}", most_threads),
          .walk = fmt::format("{}", fmt::join(walk, ",")),
          .default_value = std::to_string(usual),
          .help = "how many threads the library is asked to use",
          .is_condition = true};
}

}  // namespace

ThreadOption::ThreadOption(const LibraryHelpers& library, const Settings& settings) {
  if (settings.get("threads") || is_built_without_threads(library)) return;
  control_ = find_thread_control(library);
  // A library may be opened again, for a further caller, after its count has been changed.
  static std::mutex opening;
  static std::map<int (*)(), Usual> usual_by_library;
  const std::scoped_lock lock(opening);
  const auto [known, is_new] = usual_by_library.try_emplace(control_ ? control_->get_count : nullptr);
  usual_ = &known->second;
  if (is_new) *usual_ = {current_count(), control_ && control_->get_dynamic != nullptr ? control_->get_dynamic() : 0};
  option_ = thread_count_option(default_count(), control_ && control_->spins);
}

void ThreadOption::add_to(std::vector<Option>& options) const {
  if (option_) options.push_back(*option_);
}

int ThreadOption::current_count() const {
  if (control_) return std::min(control_->get_count(), most_threads);
  const char* text = std::getenv("OMP_NUM_THREADS");
  const int64_t count = text != nullptr ? std::strtol(text, nullptr, 10) : 0;
  static const int cores = usable_cores();
  return count > 0 && count <= most_threads ? static_cast<int>(count) : cores;
}

int ThreadOption::count_for(const Call& call) const {
  const ksweep_argument* given = ksweep_find_argument(&call.abi(), "threads");
  return given == nullptr || given->integer == default_count() ? usual_->count : static_cast<int>(given->integer);
}

void ThreadOption::apply(const Call& call) const {
  if (!option_) return;
  const int count = count_for(call);
  const bool is_usual = count == usual_->count;
  const std::unique_lock lock(counts_mutex(), std::try_to_lock);
  if (!lock || (is_usual && !usual_->was_changed) || count == current_count()) return;
  usual_->was_changed = true;
  if (!control_) return change_thread_variables(is_usual ? std::nullopt : std::optional(count));
  if (control_->set_dynamic != nullptr) control_->set_dynamic(is_usual ? usual_->is_dynamic : 0);
  control_->set_count(count);
}

std::shared_lock<std::shared_mutex> ThreadOption::keep_counts() { return std::shared_lock(counts_mutex()); }

std::string ThreadOption::code_for(const Call& call, const std::string& path) const {
  if (!option_ || count_for(call) == usual_->count) return "";
  if (control_) {
    return fmt::format("  function(library_or({}), {})({}L);\n", string_literal(path),
                       string_literal(SharedLibrary::name_of(reinterpret_cast<const void*>(control_->set_count))),
                       count_for(call));
  }
  std::string code;
  for (const char* name : thread_variables)
    code += fmt::format("  setenv(\"{}\", \"{}\", 1);\n", name, count_for(call));
  return code;
}

}  // namespace ksweep::plugin
