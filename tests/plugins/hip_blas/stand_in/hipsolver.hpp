#pragma once

#include <string_view>

#include "call.hpp"

namespace stand_in {

// How a routine counts its workspace. ROCm 7 changed some from bytes to elements.
enum class Counts { bytes, elements_since_7 };

// A routine's bufferSize, which asks for 64 (n + 1) bytes. A letter for each argument: an enum's kind, an (i)nt,
// a (w)ide integer, the order as an int (n) or wide (N), a (D)evice's or (h)ost's pointer, a (R)eal, a data (T)ype, and
// the results: an int (L), and a size_t for the device (B) or the host (H).
void query(Call& call, std::string_view signature, Counts counts = Counts::bytes);

// The routines that only recent releases have.
void larft(Call& call);
void trtri(Call& call);
void geev(Call& call);

}  // namespace stand_in
