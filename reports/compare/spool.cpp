#include "reports/compare/spool.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <system_error>

#include "base/usage_error.hpp"

namespace ksweep {
namespace {

constexpr size_t most_pending_bytes = size_t{8} << 20U;

struct Header {
  uint64_t key;
  uint64_t size;
};

std::string temporary_folder() {
  const char* chosen = std::getenv("TMPDIR");
  return chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
}

[[noreturn]] void fail() {
  throw UsageError(fmt::format("cannot keep a temporary file in {}: {}; set TMPDIR to another folder",
                               temporary_folder(), std::generic_category().message(errno)));
}

}  // namespace

void Spool::add(Bucket bucket, uint64_t key, std::string_view bytes) {
  const Header header{key, bytes.size()};
  buckets_[bucket].pending.append(reinterpret_cast<const char*>(&header), sizeof header).append(bytes);
  pending_bytes_ += sizeof header + bytes.size();
  if (pending_bytes_ > most_pending_bytes) store_pending();
}

void Spool::store_pending() {
  if (!file_) {
    auto name = temporary_folder() + "/ksweep-XXXXXX";
    const int descriptor = mkostemp(name.data(), O_CLOEXEC);
    if (descriptor < 0 || unlink(name.c_str()) != 0) fail();
    file_.reset(fdopen(descriptor, "w+"));
    if (!file_) fail();
  }
  for (auto& [bucket, contents] : buckets_) {
    const size_t size = contents.pending.size();
    if (size == 0) continue;
    if (std::fwrite(contents.pending.data(), 1, size, file_.get()) != size) fail();
    contents.stored.push_back({stored_bytes_, size});
    stored_bytes_ += size;
    std::string().swap(contents.pending);
  }
  if (std::fflush(file_.get()) != 0) fail();
  pending_bytes_ = 0;
}

void Spool::drain(const std::function<void(std::span<const Item>)>& take) {
  std::string bytes;
  std::vector<Item> items;
  for (const auto& [bucket, contents] : buckets_) {
    bytes.clear();
    for (const auto& [offset, size] : contents.stored) {
      bytes.resize(bytes.size() + size);
      const auto count = pread(fileno(file_.get()), &bytes[bytes.size() - size], size, static_cast<off_t>(offset));
      if (count != static_cast<ssize_t>(size)) fail();
    }
    bytes += contents.pending;
    items.clear();
    for (std::string_view rest = bytes; !rest.empty();) {
      Header header{};
      std::memcpy(&header, rest.data(), sizeof header);
      items.push_back({header.key, rest.substr(sizeof header, header.size)});
      rest.remove_prefix(sizeof header + header.size);
    }
    std::ranges::stable_sort(items, {}, &Item::key);
    take(items);
  }
  *this = Spool();
}

}  // namespace ksweep
