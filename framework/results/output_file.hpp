#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string_view>

namespace ksweep {

// A file to be written. Every failure throws UsageError, naming the file and the cause. After one, nothing more is
// written, so that the file has no hole.
class OutputFile {
 public:
  // Checks that the file could be written, without touching it.
  explicit OutputFile(std::filesystem::path path);

  // Opens the file as it is, and refuses it to other runs.
  void claim();
  // The first write keeps this much of what the file held, and replaces the rest. The default is 0.
  void keep(uint64_t bytes) { kept_bytes_ = bytes; }
  void write(std::string_view text);
  void flush();
  const std::filesystem::path& path() const { return path_; }

 private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  void check(bool has_worked);

  std::filesystem::path path_;
  std::unique_ptr<std::FILE, Close> stream_;
  uint64_t kept_bytes_ = 0;
  bool has_begun_ = false;
  int error_ = 0;
};

}  // namespace ksweep
