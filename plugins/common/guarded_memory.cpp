#include "common/guarded_memory.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <list>
#include <optional>

namespace ksweep::plugin {
namespace {

// As far as a 32-bit index that has overflowed can reach, in the widest elements.
constexpr size_t far_guard_bytes = size_t{32} << 30U;
constexpr size_t largest_far_block = size_t{1} << 30U;
constexpr size_t largest_small_area = size_t{64} << 20U;
constexpr std::byte near_guard_filler{0xFF};  // a NaN in every type

}  // namespace

// Owns a range of a device's address space, or a mapping in one.
template <void (VirtualMemory::*give_back)(VirtualMemory::Address, size_t) noexcept>
class AddressRange {
 public:
  AddressRange(VirtualMemory& calls, VirtualMemory::Address start, size_t bytes)
      : calls_(&calls), start_(start), bytes_(bytes) {}
  AddressRange(const AddressRange&) = delete;
  AddressRange& operator=(const AddressRange&) = delete;
  ~AddressRange() { (calls_->*give_back)(start_, bytes_); }

  VirtualMemory::Address start() const { return start_; }
  VirtualMemory::Address end() const { return start_ + bytes_; }

 private:
  VirtualMemory* calls_;
  VirtualMemory::Address start_;
  size_t bytes_;
};
using Reservation = AddressRange<&VirtualMemory::unreserve>;
using Mappings = std::list<AddressRange<&VirtualMemory::unmap>>;

class GuardedMemory::Block {
 public:
  Block(VirtualMemory& calls, size_t bytes) : calls_(&calls), bytes_(bytes), handle_(calls.create(bytes)) {}
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  ~Block() { calls_->destroy(handle_); }

  size_t bytes() const { return bytes_; }
  void map(Address address, Mappings& owner) const {
    calls_->map(address, bytes_, handle_);
    owner.emplace_back(*calls_, address, bytes_);
  }

 private:
  VirtualMemory* calls_;
  size_t bytes_;
  VirtualMemory::Block handle_;
};

// Mapped memory with a guard on each side, which holds one buffer at a time.
struct GuardedMemory::Area {
  struct Guard {
    std::unique_ptr<Block> near_block;  // which holds only the filler while the guard is closed
    Mappings near_part;
    Mappings far_part;
  };

  Area(VirtualMemory& calls, size_t bytes, size_t guard_bytes)
      : block(calls, bytes),
        space(calls, calls.reserve(bytes + 2 * guard_bytes), bytes + 2 * guard_bytes),
        start(space.start() + guard_bytes) {
    block.map(start, mapping);
  }

  Block block;
  Reservation space;
  Address start;
  Mappings mapping;
  std::array<Guard, 2> guards;         // by side
  std::optional<size_t> buffer_bytes;  // none while it is free
};

GuardedMemory::GuardedMemory(std::unique_ptr<VirtualMemory> calls)
    : calls_(std::move(calls)), unit_(std::max<size_t>(calls_->granularity(), KSWEEP_NEAR_GUARD_BYTES)) {
  const uint64_t sent = 0x0123456789ABCDEF;
  uint64_t received = 0;
  ksweep_buffer* buffer = allocate(sizeof sent, KSWEEP_SIDE_END);
  calls_->write(reinterpret_cast<Address>(buffer), &sent, sizeof sent);
  calls_->read(&received, reinterpret_cast<Address>(buffer), sizeof received);
  release(buffer);
  if (received != sent) throw Error(KSWEEP_FAILED, "mapped memory does not keep what is copied to it");
}

GuardedMemory::~GuardedMemory() = default;

ksweep_buffer* GuardedMemory::allocate(size_t bytes, ksweep_side side) {
  // The area's size follows from the buffer's alone, so that a stray access meets the same in every process.
  const size_t step = std::max(unit_, std::min(std::bit_ceil(bytes), largest_small_area));
  const size_t size = std::max(step, (bytes + step - 1) / step * step);
  auto found = std::ranges::find_if(
      areas_, [&](const auto& entry) { return !entry.second->buffer_bytes && entry.second->block.bytes() == size; });
  if (found == areas_.end()) {
    if (size > largest_small_area) drop_large_areas();
    auto added = std::make_unique<Area>(*calls_, size, unit_ + far_guard_bytes);
    const Address key = added->space.start();
    found = areas_.emplace(key, std::move(added)).first;
  }
  Area& area = *found->second;
  area.buffer_bytes = bytes;
  const Address address = side == KSWEEP_SIDE_END ? area.start + size - bytes : area.start;
  return reinterpret_cast<ksweep_buffer*>(address);  // NOLINT(performance-no-int-to-ptr): it is the device's
}

GuardedMemory::Area* GuardedMemory::area_of(ksweep_buffer* buffer) const {
  const auto address = reinterpret_cast<Address>(buffer);
  const auto next = areas_.upper_bound(address);
  Area* area = next == areas_.begin() ? nullptr : std::prev(next)->second.get();
  return area != nullptr && address < area->space.end() ? area : nullptr;
}

bool GuardedMemory::release(ksweep_buffer* buffer) noexcept {
  Area* area = area_of(buffer);
  if (area == nullptr) return false;
  area->buffer_bytes.reset();
  // A driver wipes the memory that it gets back, and the device is slow meanwhile. So a large area is kept for the next
  // far-apart case too, if that leaves the library and two more workers room for the same.
  const size_t bytes = area->block.bytes();
  if (bytes > largest_small_area && calls_->unused_bytes() < 3 * bytes) drop_large_areas();
  return true;
}

void GuardedMemory::drop_large_areas() noexcept {
  std::erase_if(areas_, [](const auto& entry) {
    return !entry.second->buffer_bytes && entry.second->block.bytes() > largest_small_area;
  });
}

const GuardedMemory::Block& GuardedMemory::far_block() {
  for (size_t bytes = largest_far_block; !far_block_; bytes /= 2) {
    try {
      far_block_ = std::make_unique<Block>(*calls_, bytes);
    } catch (const Error& error) {
      if (error.status() != KSWEEP_OUT_OF_MEMORY || bytes <= largest_small_area) throw;
    }
  }
  return *far_block_;
}

size_t GuardedMemory::open_guard(ksweep_buffer* buffer, ksweep_side side, ksweep_opening opening) {
  Area& area = *area_of(buffer);
  Area::Guard& guard = area.guards.at(side);
  const bool is_end = side == KSWEEP_SIDE_END;
  const Address near_start = is_end ? area.start + area.block.bytes() : area.start - unit_;
  if (opening != KSWEEP_OPEN_ALL) {
    guard.far_part.clear();
  } else if (guard.far_part.empty()) {
    const Address far_start = is_end ? near_start + unit_ : area.space.start();
    for (size_t done = 0; done < far_guard_bytes; done += far_block().bytes())
      far_block().map(far_start + done, guard.far_part);
  }
  if (guard.near_part.empty() == (opening == KSWEEP_OPEN_NONE)) return 0;

  filler_.resize(unit_, near_guard_filler);
  if (opening != KSWEEP_OPEN_NONE) {
    const bool is_new = !guard.near_block;
    if (is_new) guard.near_block = std::make_unique<Block>(*calls_, unit_);
    guard.near_block->map(near_start, guard.near_part);
    if (is_new) calls_->write(near_start, filler_.data(), unit_);
    return 0;
  }
  contents_.resize(unit_);
  calls_->read(contents_.data(), near_start, unit_);
  guard.near_part.clear();
  if (std::memcmp(contents_.data(), filler_.data(), unit_) == 0) return 0;
  guard.near_block.reset();
  if (!is_end) std::ranges::reverse(contents_);
  const auto start = reinterpret_cast<Address>(buffer);
  const size_t gap = is_end ? near_start - (start + area.buffer_bytes.value_or(0)) : start - area.start;
  return gap + 1 + (std::ranges::mismatch(contents_, filler_).in1 - contents_.begin());
}

}  // namespace ksweep::plugin
