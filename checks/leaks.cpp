// --calling repeatedly: memory, threads and file descriptors must not grow with every call. A pool or a cache stops
// growing, so the call is repeated in rounds of doubling length, and only what grows in every round is a leak.
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <thread>

#include "base/file_descriptor.hpp"
#include "base/text.hpp"
#include "checks/calling.hpp"
#include "checks/watched_heap.hpp"

namespace ksweep {
namespace {

int64_t thread_count() {
  struct stat folder {};
  return stat("/proc/self/task", &folder) == 0 ? static_cast<int64_t>(folder.st_nlink) : 0;
}

// Descriptors are given out from the lowest, so this rises with each that is left open.
int64_t first_free_descriptor() { return FileDescriptor(open("/", O_PATH | O_CLOEXEC)).get(); }

int64_t mapped_bytes() {
  if (has_sanitizer_heap()) return 0;  // which holds on to freed blocks
  const FileDescriptor file(open("/proc/self/statm", O_RDONLY | O_CLOEXEC));
  std::array<char, 32> text{};
  int64_t pages = 0;
  if (read(file.get(), text.data(), text.size()) > 0) std::from_chars(text.data(), text.data() + text.size(), pages);
  return pages * sysconf(_SC_PAGESIZE);
}

struct Resource {
  int64_t (*amount)();
  const char* unit;
  const char* fate;
};

// A thread or an open file holds memory too, so those come first.
constexpr std::array<Resource, 4> resources{{{thread_count, "thread", "running"},
                                             {first_free_descriptor, "file descriptor", "open"},
                                             {HeapCounter::bytes, "byte", "allocated"},
                                             {mapped_bytes, "byte", "mapped"}}};

class Leaks : public CallingCheck {
 public:
  explicit Leaks(const WorkerContext& worker) : CallingCheck(worker, calling::repeatedly) {}

 private:
  void check(const CaseSettings& settings, Outcome& outcome) override {
    std::string leak;
    if (passes_again(settings, "when the call was repeated", outcome, [&] { leak = find_leak(); }) && !leak.empty())
      outcome = Outcome::failure(Symptom::leak, std::move(leak));
  }

  std::string find_leak() const {
    // The last round starts after 255 calls, which fill a pool that has a place for each core of a large machine.
    constexpr int64_t longest_round = 256;
    // A large leak or a slow call ends the search sooner.
    constexpr int64_t shortest_last_round = 16;
    constexpr int64_t most_leaked_bytes = int64_t{128} << 20U;
    constexpr double most_operations = 1e9;

    const HeapCounter counter;
    std::array<std::optional<int64_t>, resources.size()> amounts;  // of those that have grown in every round
    for (size_t i = 0; i < resources.size(); ++i) amounts[i] = resources[i].amount();
    int64_t most_growth = 0;
    for (int64_t calls = 1, total = 1;; calls *= 2, total += calls) {
      const bool is_costly = most_growth > most_leaked_bytes ||
                             static_cast<double>(calls) * executor().problem().operations() > most_operations;
      const bool is_last = calls == longest_round || (calls >= shortest_last_round && is_costly);
      for (int64_t i = 0; i < calls; ++i) {
        if (total > 1) executor().place();
        executor().call();
      }
      // Threads that are ending, or that free memory in the background, get time to finish.
      if (is_last) std::this_thread::sleep_for(std::chrono::milliseconds(amounts[0] ? 20 : 2));
      for (size_t i = 0; i < resources.size(); ++i) {
        if (!amounts[i]) continue;
        const int64_t growth = resources[i].amount() - *amounts[i];
        amounts[i] = 2 * growth >= calls ? std::optional(*amounts[i] + growth) : std::nullopt;
        most_growth = std::max(most_growth, growth);
        if (!is_last || !amounts[i]) continue;
        return fmt::format("each call leaves {} {}, still after {} calls",
                           counted((growth + calls / 2) / calls, resources[i].unit), resources[i].fate, total);
      }
      if (std::ranges::none_of(amounts, [](const auto& amount) { return amount.has_value(); })) return "";
    }
  }
};

const Registered<MakeConductCheck> leaks_entry(21, make_check<Leaks>);

}  // namespace
}  // namespace ksweep
