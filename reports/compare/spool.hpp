#pragma once

#include <cstdint>
#include <cstdio>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ksweep {

// Sorts more items than fit in memory. They are dealt into buckets, which overflow into a nameless temporary file and
// are sorted one at a time. Throws UsageError if that file cannot be written.
class Spool {
 public:
  struct Item {
    uint64_t key;
    std::string_view bytes;
  };
  using Bucket = std::pair<size_t, uint64_t>;

  void add(Bucket bucket, uint64_t key, std::string_view bytes);
  // Gives each bucket in order, its items by key and then as they were added. It leaves the spool empty.
  void drain(const std::function<void(std::span<const Item>)>& take);

 private:
  struct Extent {
    uint64_t offset;
    size_t size;
  };
  struct Contents {
    std::vector<Extent> stored;
    std::string pending;
  };
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  void store_pending();

  std::map<Bucket, Contents> buckets_;
  size_t pending_bytes_ = 0;
  uint64_t stored_bytes_ = 0;
  std::unique_ptr<std::FILE, Close> file_;
};

}  // namespace ksweep
