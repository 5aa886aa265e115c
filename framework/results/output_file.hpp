#pragma once

#include <filesystem>
#include <fstream>
#include <string_view>

namespace ksweep {

// A file to be written. Every failure throws UsageError, naming the file and the cause.
class OutputFile {
 public:
  // Checks that the file could be written, without touching it.
  explicit OutputFile(std::filesystem::path path);

  // The first write replaces what the file held.
  void write(std::string_view text);
  void flush();
  const std::filesystem::path& path() const { return path_; }

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::ofstream stream_;
};

}  // namespace ksweep
