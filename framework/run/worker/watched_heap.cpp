#include "run/worker/watched_heap.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>

namespace ksweep {
namespace {

constexpr size_t slot_count = 16;
constexpr size_t slot_bytes = size_t{64} << 20U;  // so that an overrun stays in its slot
constexpr size_t largest_block = size_t{8} << 20U;
constexpr size_t canary_bytes = 4096;
constexpr size_t block_offset = 16;  // aligned as malloc's blocks are, and no better
constexpr int nan_byte = 0xFF;
constexpr std::array<unsigned char, canary_bytes> canary = [] {
  std::array<unsigned char, canary_bytes> bytes{};
  bytes.fill(0xFE);
  return bytes;
}();

struct Heap {
  std::byte* base;
  std::array<std::atomic<size_t>, slot_count> sizes;  // 0 for a free slot
  std::atomic<size_t> overrun_size;

  std::byte* block(size_t slot) const { return base + slot * slot_bytes + block_offset; }
  bool holds(const void* address) const {
    return base != nullptr && address >= base && address < base + slot_count * slot_bytes;
  }
  size_t slot_of(const void* address) const { return (static_cast<const std::byte*>(address) - base) / slot_bytes; }

  void* allocate(size_t bytes) {
    for (size_t slot = 0; slot < slot_count && bytes > 0 && bytes <= largest_block; ++slot) {
      if (size_t unused = 0; !sizes[slot].compare_exchange_strong(unused, bytes)) continue;
      std::memset(block(slot), nan_byte, bytes);
      std::memcpy(block(slot) + bytes, canary.data(), canary_bytes);
      return block(slot);
    }
    return nullptr;
  }

  void inspect(size_t slot) {
    const size_t bytes = sizes[slot];
    if (bytes == 0 || std::memcmp(block(slot) + bytes, canary.data(), canary_bytes) == 0) return;
    overrun_size = bytes;
    std::memcpy(block(slot) + bytes, canary.data(), canary_bytes);
  }
};

constinit Heap heap{};
constinit thread_local bool is_watching = false;

}  // namespace

WatchedHeap::WatchedHeap() {
  static void* const region = mmap(nullptr, slot_count * slot_bytes, PROT_READ | PROT_WRITE,
                                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (region == MAP_FAILED) return;
  heap.base = static_cast<std::byte*>(region);
  is_watching = true;
}

WatchedHeap::~WatchedHeap() { is_watching = false; }

std::optional<std::string> WatchedHeap::take_overrun() {
  for (size_t slot = 0; slot < slot_count; ++slot) heap.inspect(slot);
  const size_t bytes = heap.overrun_size.exchange(0);
  if (bytes == 0) return std::nullopt;
  return fmt::format("the library wrote past the end of {} bytes that it took from malloc, which corrupts the heap",
                     bytes);
}

}  // namespace ksweep

// AddressSanitizer brings its own.
#if !defined(__SANITIZE_ADDRESS__)
namespace {

template <class Function>
Function* next_definition(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

// All are looked up at the program's first allocation. A later lookup could come from inside dlerror, and would free
// the message that it is making.
const auto& usual_heap() {
  static const struct {
    void* (*allocate)(size_t) = next_definition<void*(size_t)>("malloc");
    void (*release)(void*) = next_definition<void(void*)>("free");
    size_t (*size_of)(void*) = next_definition<size_t(void*)>("malloc_usable_size");
    void* (*resize)(void*, size_t) = next_definition<void*(void*, size_t)>("realloc");
  } functions;
  return functions;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,cppcoreguidelines-no-malloc)
#pragma GCC visibility push(default)
extern "C" {

void* malloc(size_t bytes) noexcept {
  void* block = ksweep::is_watching ? ksweep::heap.allocate(bytes) : nullptr;
  return block != nullptr ? block : usual_heap().allocate(bytes);
}

void free(void* block) noexcept {
  if (!ksweep::heap.holds(block)) return usual_heap().release(block);
  ksweep::heap.inspect(ksweep::heap.slot_of(block));
  ksweep::heap.sizes[ksweep::heap.slot_of(block)] = 0;
}

size_t malloc_usable_size(void* block) noexcept {
  return ksweep::heap.holds(block) ? ksweep::heap.sizes[ksweep::heap.slot_of(block)].load()
                                   : usual_heap().size_of(block);
}

void* realloc(void* block, size_t bytes) noexcept {
  if (!ksweep::heap.holds(block)) return usual_heap().resize(block, bytes);
  void* moved = malloc(bytes);
  if (moved == nullptr) return nullptr;
  std::memcpy(moved, block, std::min(bytes, malloc_usable_size(block)));
  free(block);
  return moved;
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name,cppcoreguidelines-no-malloc)
#endif
