#pragma once

#include <map>
#include <vector>

#include "common/virtual_memory.hpp"

namespace ksweep::plugin {

// The buffers of KSWEEP_GUARDING_MAPPED, for a device on which a ksweep_buffer* is an address. The calls mean what
// those of ksweep_device_guards do, and throw Error.
class GuardedMemory {
 public:
  // Maps a first buffer, and so throws if the device cannot.
  explicit GuardedMemory(std::unique_ptr<VirtualMemory> calls);
  GuardedMemory(const GuardedMemory&) = delete;
  GuardedMemory& operator=(const GuardedMemory&) = delete;
  ~GuardedMemory();

  ksweep_buffer* allocate(size_t bytes, ksweep_side side);
  // Returns false if the buffer is not one of these.
  bool release(ksweep_buffer* buffer) noexcept;
  size_t open_guard(ksweep_buffer* buffer, ksweep_side side, ksweep_opening opening);

 private:
  using Address = VirtualMemory::Address;
  class Block;
  struct Area;

  Area* area_of(ksweep_buffer* buffer) const;
  const Block& far_block();
  void drop_large_areas() noexcept;

  std::unique_ptr<VirtualMemory> calls_;
  size_t unit_;                                     // the least that is mapped, and the size of a guard's near part
  std::unique_ptr<Block> far_block_;                // mapped again and again, to fill the rest of an open guard
  std::vector<std::byte> filler_;                   // what the near part of an open guard holds, until it is written
  std::vector<std::byte> contents_;                 // what it held when it was closed
  std::map<Address, std::unique_ptr<Area>> areas_;  // by the start of their address space
};

}  // namespace ksweep::plugin
