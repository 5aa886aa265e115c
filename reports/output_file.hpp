#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string_view>

namespace ksweep {

struct EndRecord;

// Why what was written is not fit to replace an earlier file.
enum class Shortfall : uint8_t { none, cut_short, nothing_executed, nothing_compared };
Shortfall shortfall_of(const EndRecord& end);

// A file to be written. The text goes to a draft beside it, FILE.unfinished, which takes the file's place on `commit`
// and is otherwise removed. Links and permissions are kept. A device, a pipe or an empty file is written directly.
//
// Every failure throws UsageError, naming the file and the cause. After one, nothing more is written.
class OutputFile {
 public:
  // Checks that the file could be written, without touching it.
  explicit OutputFile(std::filesystem::path path);

  void write(std::string_view text);
  // With a shortfall an earlier file stays, and standard error says so. Returns whether the text is in place.
  bool commit(Shortfall shortfall = Shortfall::none);

  // The rest is for a file that --resume can carry on.

  // What was written so far will outlive a kill: as the file if there was none, and otherwise as the draft.
  void checkpoint();
  // Refuses the file to other runs. If one of them left a draft, `path` is that from here on.
  void claim();
  // The first write goes after this much of `path`. A finished file is copied for that, and any other is cut.
  void keep(uint64_t bytes, bool is_finished = false);
  const std::filesystem::path& path() const { return path_; }

  static std::filesystem::path draft_of(const std::filesystem::path& path);

 private:
  struct Close {
    std::filesystem::path to_remove;
    void operator()(std::FILE* file) const;
  };
  using Stream = std::unique_ptr<std::FILE, Close>;

  Stream stream_of(int descriptor);
  Stream open_locked(const std::filesystem::path& path, int flags);
  void begin();
  void begin_draft();
  void copy(std::FILE* from, std::FILE* to, uint64_t bytes);
  void replace_target();
  void check(bool has_worked);

  std::filesystem::path path_;
  std::filesystem::path target_;  // where the links lead
  std::filesystem::path draft_;   // empty if it has no name, because the folder cannot be written
  Stream earlier_;                // the target, if it holds something to keep until `commit`
  Stream stream_;
  uint64_t kept_bytes_ = 0;
  bool keeps_finished_ = false;
  bool is_draft_ = false;
  bool is_resumable_ = false;
  int error_ = 0;
};

}  // namespace ksweep
