// A library that overruns its own scratch memory damages the heap, and crashes later or never, by chance. So the first
// few blocks that it takes from malloc and its kin during a checked call come from here instead: full of NaN, and
// between canaries, which are known bytes that an overrun changes.
#include "checks/watched_heap.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "worker/executor.hpp"

namespace ksweep {
namespace {

constexpr size_t slot_count = 16;
constexpr size_t slot_bytes = size_t{64} << 20U;  // so that an overrun stays in its slot
constexpr size_t largest_block = size_t{8} << 20U;
[[maybe_unused]] constexpr size_t malloc_alignment = alignof(std::max_align_t);
constexpr size_t front_canary_bytes = 32;
constexpr size_t header_bytes = sizeof(size_t) + front_canary_bytes;
constexpr size_t canary_bytes = 4096;
[[maybe_unused]] constexpr int nan_byte = 0xFF;
constexpr std::array<unsigned char, canary_bytes> canary = [] {
  std::array<unsigned char, canary_bytes> bytes{};
  bytes.fill(0xFE);
  return bytes;
}();

// A block's place in its slot, after a header with its size and a short canary. Zero bytes mean that the slot is free.
struct alignas(uint64_t) Block {
  uint32_t offset;
  uint32_t bytes;
};

// Only the watching thread allocates, but any may free.
struct Heap {
  std::byte* base;
  std::array<std::atomic<Block>, slot_count> watched;
  std::array<size_t, slot_count> kept_bytes;  // at the start of each slot, in blocks that are no longer watched
  std::atomic<size_t> overrun_size;
  std::atomic<bool> is_underrun;

  std::byte* address_of(size_t slot, Block block) const { return base + slot * slot_bytes + block.offset; }
  bool holds(const void* address) const {
    return base != nullptr && address >= base && address < base + slot_count * slot_bytes;
  }

  static size_t size_of(const void* address) {
    size_t bytes = 0;
    std::memcpy(&bytes, static_cast<const std::byte*>(address) - header_bytes, sizeof bytes);
    return bytes;
  }

  void* allocate(size_t bytes, size_t alignment, int filling) {
    if (bytes == 0 || bytes > largest_block) return nullptr;
    for (size_t slot = 0; slot < slot_count; ++slot) {
      if (watched[slot].load().bytes != 0) continue;
      // No more aligned than was asked, so that code which assumes more will fail.
      const size_t offset = ((kept_bytes[slot] + header_bytes + alignment - 1) & ~(alignment - 1)) | alignment;
      const Block block{static_cast<uint32_t>(offset), static_cast<uint32_t>(bytes)};
      std::byte* address = address_of(slot, block);
      std::memcpy(address - header_bytes, &bytes, sizeof bytes);
      std::memcpy(address - front_canary_bytes, canary.data(), front_canary_bytes);
      std::memset(address, filling, bytes);
      std::memcpy(address + bytes, canary.data(), canary_bytes);
      watched[slot] = block;
      return address;
    }
    return nullptr;
  }

  void release(const void* address) {
    const size_t slot = (static_cast<const std::byte*>(address) - base) / slot_bytes;
    Block block = watched[slot];
    if (address != address_of(slot, block)) return;
    inspect(slot, block);
    watched[slot].compare_exchange_strong(block, {});
  }

  void inspect(size_t slot, Block block) {
    if (block.bytes == 0) return;
    const auto check = [&](std::byte* place, size_t bytes) {
      if (std::memcmp(place, canary.data(), bytes) == 0) return;
      overrun_size = block.bytes;
      is_underrun = place < address_of(slot, block);
      std::memcpy(place, canary.data(), bytes);
    };
    check(address_of(slot, block) - front_canary_bytes, front_canary_bytes);
    check(address_of(slot, block) + block.bytes, canary_bytes);
  }

  // Blocks that a library keeps between calls would fill every slot. They stay where they are, but are no longer
  // watched.
  void make_room() {
    const auto taken = std::ranges::count_if(watched, [](const auto& block) { return block.load().bytes != 0; });
    if (static_cast<size_t>(taken) <= slot_count / 2) return;
    for (size_t slot = 0; slot < slot_count; ++slot) {
      Block block = watched[slot];
      const size_t end = block.offset + block.bytes;
      if (block.bytes != 0 && end <= largest_block && watched[slot].compare_exchange_strong(block, {}))
        kept_bytes[slot] = end;
    }
  }
};

constinit Heap heap{};
constinit thread_local bool is_watching = false;
constinit std::atomic<bool> is_counting = false;
constinit std::atomic<int64_t> counted_bytes = 0;

class WatchedHeap : public ConductCheck {
 public:
  // A device's driver allocates far more than a library's scratch memory. A sanitizer sees more than canaries do, but
  // only in blocks from its own malloc.
  explicit WatchedHeap(const WorkerContext& worker)
      : applies_(!worker.executor.calls().backend().device_memory() && !has_sanitizer_heap()) {}

  void before_call() override {
    if (!applies_) return;
    static void* const region = mmap(nullptr, slot_count * slot_bytes, PROT_READ | PROT_WRITE,
                                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (region == MAP_FAILED) return;
    heap.base = static_cast<std::byte*>(region);
    heap.make_room();
    is_watching = true;
  }

  void after_call() override { is_watching = false; }

  std::optional<Outcome> find_damage() override {
    for (size_t slot = 0; slot < slot_count; ++slot) heap.inspect(slot, heap.watched[slot]);
    const size_t bytes = heap.overrun_size.exchange(0);
    if (bytes == 0) return std::nullopt;
    auto outcome = Outcome::failure(
        Symptom::stray_write,
        fmt::format("the library wrote {} of {} bytes that it took from malloc, which corrupts the heap",
                    heap.is_underrun ? "before the start" : "past the end", bytes));
    outcome.operand = heap_operand;
    return outcome;
  }

 private:
  bool applies_;
};

const Registered<MakeConductCheck> watched_heap_entry(0, make_check<WatchedHeap>);

}  // namespace

HeapCounter::HeapCounter() { is_counting = true; }
HeapCounter::~HeapCounter() { is_counting = false; }
int64_t HeapCounter::bytes() { return counted_bytes; }

bool has_sanitizer_heap() {
  static const bool has_one = dlsym(RTLD_DEFAULT, "__sanitizer_get_allocated_size") != nullptr;
  return has_one;
}

}  // namespace ksweep

// These sanitizers define malloc themselves. GCC and Clang have different ways to say that one is in use.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define KSWEEP_HAS_SANITIZER_MALLOC
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer) || __has_feature(memory_sanitizer)
#define KSWEEP_HAS_SANITIZER_MALLOC
#endif
#endif

#ifndef KSWEEP_HAS_SANITIZER_MALLOC
namespace {

constinit thread_local bool is_looking_up = false;

template <class Function>
Function* next_definition(const char* name) {
  is_looking_up = true;
  void* address = dlsym(RTLD_NEXT, name);
  is_looking_up = false;
  return reinterpret_cast<Function*>(address);
}

// All are looked up at the program's first allocation. A later lookup could come from inside dlerror, and would free
// the message that it is making.
const auto& usual_heap() {
  static const struct {
    void* (*allocate)(size_t) = next_definition<void*(size_t)>("malloc");
    void* (*allocate_zeros)(size_t, size_t) = next_definition<void*(size_t, size_t)>("calloc");
    void* (*aligned_alloc)(size_t, size_t) = next_definition<void*(size_t, size_t)>("aligned_alloc");
    void* (*memalign)(size_t, size_t) = next_definition<void*(size_t, size_t)>("memalign");
    int (*posix_memalign)(void**, size_t, size_t) = next_definition<int(void**, size_t, size_t)>("posix_memalign");
    void (*release)(void*) = next_definition<void(void*)>("free");
    size_t (*size_of)(void*) = next_definition<size_t(void*)>("malloc_usable_size");
    void* (*resize)(void*, size_t) = next_definition<void*(void*, size_t)>("realloc");
  } functions;
  return functions;
}

// For a block of the usual heap that was just taken, or with a sign of -1 is about to be given back.
void* count_block(void* block, int64_t sign = 1) {
  if (ksweep::is_counting.load(std::memory_order_relaxed) && block != nullptr)
    ksweep::counted_bytes += sign * static_cast<int64_t>(usual_heap().size_of(block));
  return block;
}

// Null if the block is for the usual heap to give, or to refuse.
void* watched_block(size_t bytes, size_t alignment = ksweep::malloc_alignment, int filling = ksweep::nan_byte) {
  constexpr size_t page_bytes = 4096;  // as far as the slots themselves are aligned
  if (!ksweep::is_watching || !std::has_single_bit(alignment) || alignment < sizeof(void*) || alignment > page_bytes)
    return nullptr;
  return ksweep::heap.allocate(bytes, std::max(alignment, ksweep::malloc_alignment), filling);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,cppcoreguidelines-no-malloc)
#pragma GCC visibility push(default)
extern "C" {

void* malloc(size_t bytes) noexcept {
  void* block = watched_block(bytes);
  return block != nullptr ? block : count_block(usual_heap().allocate(bytes));
}

void* calloc(size_t count, size_t size) noexcept {
  if (is_looking_up) return nullptr;  // before glibc 2.34, dlsym asks for memory, and does without
  size_t bytes = 0;
  void* block =
      __builtin_mul_overflow(count, size, &bytes) ? nullptr : watched_block(bytes, ksweep::malloc_alignment, 0);
  return block != nullptr ? block : count_block(usual_heap().allocate_zeros(count, size));
}

void* aligned_alloc(size_t alignment, size_t bytes) noexcept {
  void* block = watched_block(bytes, alignment);
  return block != nullptr ? block : count_block(usual_heap().aligned_alloc(alignment, bytes));
}

void* memalign(size_t alignment, size_t bytes) noexcept { return count_block(usual_heap().memalign(alignment, bytes)); }

int posix_memalign(void** result, size_t alignment, size_t bytes) noexcept {
  void* block = watched_block(bytes, alignment);
  const int error = block != nullptr ? 0 : usual_heap().posix_memalign(result, alignment, bytes);
  if (error == 0) *result = block != nullptr ? block : count_block(*result);
  return error;
}

void free(void* block) noexcept {
  ksweep::heap.holds(block) ? ksweep::heap.release(block) : usual_heap().release(count_block(block, -1));
}

size_t malloc_usable_size(void* block) noexcept {
  return ksweep::heap.holds(block) ? ksweep::Heap::size_of(block) : usual_heap().size_of(block);
}

void* realloc(void* block, size_t bytes) noexcept {
  if (block == nullptr) return malloc(bytes);
  if (!ksweep::heap.holds(block)) return count_block(usual_heap().resize(count_block(block, -1), bytes));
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
