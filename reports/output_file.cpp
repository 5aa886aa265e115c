#include "reports/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <iostream>
#include <limits>
#include <system_error>
#include <tuple>
#include <utility>

#include "base/usage_error.hpp"
#include "results/records.hpp"

namespace ksweep {
namespace {

namespace fs = std::filesystem;

// Whether it is /proc/self/fd/N, to which /dev/stdout leads.
// Opening such a name anew would lose the position that the shell gave it.
bool names_descriptor(const fs::path& path) {
  std::error_code absent;
  return equivalent(path.parent_path(), "/proc/self/fd", absent);
}

// Unlike `canonical`, it follows a link to a file that is not there yet.
fs::path end_of_links(fs::path path) {
  constexpr int most_links = 40;  // as in Linux
  std::error_code absent;
  for (int i = 0; i < most_links && is_symlink(path, absent) && !names_descriptor(path); ++i)
    path = path.parent_path() / read_symlink(path, absent);
  return path;
}

struct stat status_of_stream(std::FILE* file) {
  struct stat status {};
  fstat(fileno(file), &status);
  return status;
}

bool holds_a_line(const fs::path& path) {
  std::error_code absent;
  return is_regular_file(symlink_status(path, absent)) &&
         std::ifstream(path).ignore(std::numeric_limits<std::streamsize>::max(), '\n').good();
}

}  // namespace

Shortfall shortfall_of(const EndRecord& end) {
  if (end.is_cut_short) return Shortfall::cut_short;
  return end.totals.executed() == 0 ? Shortfall::nothing_executed : Shortfall::none;
}

fs::path OutputFile::draft_of(const fs::path& path) { return end_of_links(path) += ".unfinished"; }

void OutputFile::Close::operator()(std::FILE* file) const {
  if (!to_remove.empty()) unlink(to_remove.c_str());
  std::fclose(file);
}

OutputFile::OutputFile(fs::path path) : path_(std::move(path)), target_(end_of_links(path_)), draft_(draft_of(path_)) {
  std::error_code ignored;
  if (is_directory(path_, ignored)) throw UsageError(fmt::format("cannot write {}: it is a folder", path_.string()));
  if (names_descriptor(target_) && is_symlink(target_, ignored)) return;
  check(access(target_.c_str(), W_OK) == 0 ||
        (errno == ENOENT && access(absolute(target_).parent_path().c_str(), W_OK) == 0));
}

OutputFile::Stream OutputFile::stream_of(int descriptor) {
  check(descriptor >= 0);
  Stream stream(fdopen(descriptor, "w"), {});
  check(stream != nullptr);
  return stream;
}

OutputFile::Stream OutputFile::open_locked(const fs::path& path, int flags) {
  Stream stream = stream_of(open(path.c_str(), flags | O_CLOEXEC, DEFFILEMODE));
  // Some clusters' file systems have no locks, which is no reason to stop.
  const bool is_held = flock(fileno(stream.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  struct stat named {};
  const bool was_renamed = stat(path.c_str(), &named) != 0 || named.st_ino != status_of_stream(stream.get()).st_ino;
  if (is_held || was_renamed)
    throw UsageError(fmt::format("cannot write {}: another run is writing it", path_.string()));
  return stream;
}

void OutputFile::claim() {
  earlier_ = open_locked(target_, O_RDWR);
  if (holds_a_line(draft_)) path_ = draft_;
}

void OutputFile::keep(uint64_t bytes, bool is_finished) {
  kept_bytes_ = bytes;
  keeps_finished_ = is_finished;
}

void OutputFile::begin() {
  std::error_code absent;
  if (names_descriptor(target_)) {
    stream_ = stream_of(fcntl(std::stoi(target_.filename()), F_DUPFD_CLOEXEC, 0));
    return;
  }
  if (is_other(status(target_, absent))) {
    stream_ = stream_of(open(target_.c_str(), O_WRONLY | O_CLOEXEC));
    return;
  }
  if (!earlier_ && exists(target_, absent)) earlier_ = open_locked(target_, O_WRONLY);
  const bool goes_on_in_target = kept_bytes_ > 0 && !keeps_finished_ && path_ != draft_;
  if (earlier_ && (goes_on_in_target || status_of_stream(earlier_.get()).st_size == 0)) {
    stream_ = std::move(earlier_);
  } else {
    begin_draft();
  }
  const auto kept = static_cast<off_t>(kept_bytes_);
  check(ftruncate(fileno(stream_.get()), kept) == 0 && fseeko(stream_.get(), kept, SEEK_SET) == 0);
}

void OutputFile::begin_draft() {
  is_draft_ = true;
  const bool is_resumed = path_ == draft_;
  if (access(absolute(draft_).parent_path().c_str(), W_OK) == 0) {
    stream_ = open_locked(draft_, O_RDWR | O_CREAT | O_NOFOLLOW);
    if (!is_resumed) stream_.get_deleter().to_remove = draft_;
  } else {
    draft_.clear();
    stream_.reset(std::tmpfile());
    check(stream_ != nullptr && fcntl(fileno(stream_.get()), F_SETFD, FD_CLOEXEC) == 0);
  }
  if (!earlier_) return;
  // Some file systems have no owners or permissions.
  const auto earlier = status_of_stream(earlier_.get());
  std::ignore = fchown(fileno(stream_.get()), earlier.st_uid, earlier.st_gid);
  fchmod(fileno(stream_.get()), earlier.st_mode & ACCESSPERMS);
  if (!is_resumed) copy(earlier_.get(), stream_.get(), kept_bytes_);
}

void OutputFile::copy(std::FILE* from, std::FILE* to, uint64_t bytes) {
  for (off_t done = 0; std::cmp_less(done, bytes);) check(sendfile(fileno(to), fileno(from), &done, bytes - done) > 0);
}

void OutputFile::write(std::string_view text) {
  check(true);
  if (!stream_) begin();
  check(text.empty() || std::fwrite(text.data(), 1, text.size(), stream_.get()) == text.size());
}

void OutputFile::checkpoint() {
  if (!stream_) return;
  check(std::fflush(stream_.get()) == 0);
  if (is_draft_ && !earlier_) replace_target();
  stream_.get_deleter().to_remove.clear();
  is_resumable_ = !draft_.empty();
}

bool OutputFile::commit(Shortfall shortfall) {
  write("");
  check(std::fflush(stream_.get()) == 0);
  if (is_draft_ && (shortfall == Shortfall::none || !earlier_)) replace_target();
  if (!is_draft_) return true;

  constexpr std::array reasons{"", "the run did not finish", "no case was executed", "nothing could be compared"};
  const bool keeps_draft = is_resumable_ && shortfall == Shortfall::cut_short;
  stream_.get_deleter().to_remove = keeps_draft ? fs::path() : draft_;
  std::cerr << fmt::format("ksweep: {} is left as it was, since {}{}\n", target_.string(),
                           reasons.at(static_cast<size_t>(shortfall)),
                           keeps_draft ? "; --resume goes on from " + draft_.string() : "");
  return false;
}

void OutputFile::replace_target() {
  const auto draft = status_of_stream(stream_.get());
  const auto earlier = earlier_ ? status_of_stream(earlier_.get()) : draft;
  // Otherwise a power cut could leave the new name with no contents.
  if (earlier_) check(fsync(fileno(stream_.get())) == 0 || errno == EINVAL);
  // A file with another name or owner, or one that is mounted, must stay the same file.
  const bool may_rename = earlier.st_nlink <= 1 && earlier.st_uid == draft.st_uid && earlier.st_gid == draft.st_gid;
  const bool is_renamed = may_rename && std::rename(draft_.c_str(), target_.c_str()) == 0;
  if (!is_renamed) {
    check(earlier_ != nullptr);
    copy(stream_.get(), earlier_.get(), draft.st_size);
    check(ftruncate(fileno(earlier_.get()), draft.st_size) == 0);
    unlink(draft_.c_str());
  }
  stream_.get_deleter().to_remove.clear();
  if (!is_renamed) stream_ = std::move(earlier_);
  earlier_.reset();
  is_draft_ = false;
}

void OutputFile::check(bool has_worked) {
  if (!has_worked && error_ == 0) error_ = errno != 0 ? errno : EIO;
  // Starting a worker flushes every stream, and does not look at the result.
  if (error_ == 0 && stream_ && std::ferror(stream_.get()) != 0) error_ = ENOSPC;
  if (error_ != 0)
    throw UsageError(fmt::format("cannot write {}: {}", path_.string(), std::generic_category().message(error_)));
}

}  // namespace ksweep
