#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace ksweep {

// Shows whether memory has changed, as fast as it can be read. It is a sum over the 8-byte words, each scrambled with
// its number, so a change within one word always shows, and the checksums of a buffer's pieces add up to the whole's.
uint64_t checksum_of(std::span<const std::byte> bytes, uint64_t first_word = 0);

}  // namespace ksweep
