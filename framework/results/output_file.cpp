#include "results/output_file.hpp"

#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <system_error>
#include <utility>

#include "space/usage_error.hpp"

namespace ksweep {

OutputFile::OutputFile(std::filesystem::path path) : path_(std::move(path)) {
  std::error_code ignored;
  if (is_directory(path_, ignored)) throw UsageError(fmt::format("cannot write {}: it is a folder", path_.string()));
  const auto existing = exists(path_, ignored) ? path_ : absolute(path_).parent_path();
  check(access(existing.c_str(), W_OK) == 0);
}

void OutputFile::claim() {
  if (stream_) return;
  stream_.reset(std::fopen(path_.c_str(), "abe"));
  check(stream_ != nullptr);
  // Some clusters' file systems have no locks, which is no reason to stop.
  if (is_regular_file(path_) && flock(fileno(stream_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    stream_.reset();
    throw UsageError(fmt::format("cannot write {}: another run is writing it", path_.string()));
  }
}

void OutputFile::write(std::string_view text) {
  check(true);
  if (!has_begun_) {
    claim();
    check(!is_regular_file(path_) || ftruncate(fileno(stream_.get()), static_cast<off_t>(kept_bytes_)) == 0);
    has_begun_ = true;
  }
  check(text.empty() || std::fwrite(text.data(), 1, text.size(), stream_.get()) == text.size());
}

void OutputFile::flush() { check(!stream_ || std::fflush(stream_.get()) == 0); }

void OutputFile::check(bool has_worked) {
  if (!has_worked && error_ == 0) error_ = errno;
  // Starting a worker flushes every stream, and does not look at the result.
  if (error_ == 0 && stream_ && std::ferror(stream_.get()) != 0) error_ = ENOSPC;
  if (error_ != 0)
    throw UsageError(fmt::format("cannot write {}: {}", path_.string(), std::generic_category().message(error_)));
}

}  // namespace ksweep
