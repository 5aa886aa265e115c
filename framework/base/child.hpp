#pragma once

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace ksweep {

// A child process, which ends with all that it has started when this object does, and by itself if the host dies.
class Child {
 public:
  // Runs `body` in a copy of this process that has these further variables, and only `files`, as 0, 1, 2 and so on.
  Child(const std::vector<int>& files, const std::map<std::string, std::string>& environment,
        const std::function<void()>& body);
  // For a child that was started otherwise, and has called leave_host.
  explicit Child(pid_t pid) : pid_(pid) {}
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() { reap(); }

  bool has_ended() const;
  // Returns whether it ended within that time.
  bool await_end(double seconds) const;
  // Makes one that hangs list its frames and end, if it still takes signals.
  void abort() const;
  // How long, in all, its main thread has been ready to run but waiting for a core.
  int64_t starved_nanoseconds() const;
  // Kills it if need be, and says how it ended: "SIGSEGV", "exit status 255". It may be asked again.
  const std::string& reap();

 private:
  pid_t pid_;
  std::string ending_;  // once it is set, `pid_` may be another process's
};

// What makes a process a Child of `host`: it keeps only these files, as 0, 1, 2 and so on, and ends if the host does.
void leave_host(pid_t host, std::vector<int> files);
// For a Child's body: replaces the process by this program, or prints why not and exits.
[[noreturn]] void become(std::vector<std::string> command);

}  // namespace ksweep
