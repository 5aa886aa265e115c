#include "tools/reproduce/scratch_folder.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <system_error>

#include "base/child.hpp"
#include "base/interruption.hpp"
#include "base/text.hpp"

namespace ksweep {

ScratchFolder::ScratchFolder() : path_(std::filesystem::temp_directory_path() / "ksweep-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) throw std::system_error(errno, std::generic_category(), path_);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

ScratchFolder::Ending ScratchFolder::run(const std::string& command) const {
  constexpr int most_seconds = 600;
  constexpr int looks_per_second = 10;
  Child shell({STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}, {}, [&] {
    become({"/bin/sh", "-c", fmt::format("cd {} && exec </dev/null >log 2>&1 && {}", shell_quote(path_), command)});
  });
  bool has_ended = false;
  for (int looks = 0; looks < most_seconds * looks_per_second && !has_ended; ++looks) {
    has_ended = shell.await_end(1.0 / looks_per_second);
    throw_if_interrupted();
  }
  std::ostringstream log;
  log << std::ifstream(path_ + "/log").rdbuf();
  return {shell.reap(), log.str() + (has_ended ? "" : fmt::format("It did not end within {} s\n", most_seconds))};
}

}  // namespace ksweep
