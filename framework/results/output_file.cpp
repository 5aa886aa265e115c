#include "results/output_file.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <system_error>

#include "space/usage_error.hpp"

namespace ksweep {

OutputFile::OutputFile(std::filesystem::path path) : path_(std::move(path)) {
  std::error_code ignored;
  if (is_directory(path_, ignored)) throw UsageError(fmt::format("cannot write {}: it is a folder", path_.string()));
  const auto existing = exists(path_, ignored) ? path_ : absolute(path_).parent_path();
  if (access(existing.c_str(), W_OK) != 0) fail();
}

void OutputFile::write(std::string_view text) {
  if (!stream_.is_open()) stream_.open(path_, std::ios::binary);
  if (!stream_.write(text.data(), static_cast<std::streamsize>(text.size()))) fail();
}

void OutputFile::flush() {
  if (!stream_.flush()) fail();
}

void OutputFile::fail() const {
  throw UsageError(fmt::format("cannot write {}: {}", path_.string(), std::generic_category().message(errno)));
}

}  // namespace ksweep
