#pragma once

#include <string>

namespace ksweep {

// A temporary folder in which a stand-alone program is built and run.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::string& path() const { return path_; }

  struct Ending {
    std::string how;  // "exit status 1", "SIGSEGV"
    std::string printed;

    bool is_success() const { return how == "exit status 0"; }
  };
  // Runs a line of the shell there, for at most ten minutes. Throws Interrupted.
  Ending run(const std::string& command) const;

 private:
  std::string path_;
};

}  // namespace ksweep
