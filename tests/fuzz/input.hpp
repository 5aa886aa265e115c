// A parser may refuse its input with UsageError. Any other exception, and any broken `require`, is a finding.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <stdexcept>
#include <string>

#include "base/usage_error.hpp"

namespace ksweep::fuzz {

inline std::string_view text_of(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

inline void require(bool holds, const std::string& what) {
  if (!holds) throw std::logic_error(what);
}

// Returns whether the input was taken.
template <class Parse>
bool takes(Parse parse) {
  try {
    parse();
    return true;
  } catch (const UsageError&) {
    return false;
  }
}

class MemoryFile {
 public:
  explicit MemoryFile(std::string_view text) : file_(memfd_create("input", 0)) {
    require(write(file_, text.data(), text.size()) == static_cast<ssize_t>(text.size()), "cannot write the input");
  }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { close(file_); }

  std::string path() const { return "/proc/self/fd/" + std::to_string(file_); }

 private:
  int file_;
};

}  // namespace ksweep::fuzz
