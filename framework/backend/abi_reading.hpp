// Reading what a plugin or a family exports. Only a worker may do that.
#pragma once

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <string>
#include <vector>

#include "backend/backend_info.hpp"

namespace ksweep {

// This host's version of their struct, with zero in the members that theirs lacks.
template <class Struct>
Struct read_sized(const Struct* theirs) {
  Struct ours{};
  std::memcpy(&ours, theirs, std::min(theirs->struct_size, sizeof ours));
  return ours;
}

template <class Struct>
std::vector<Struct> read_array(const Struct* const* theirs) {
  std::vector<Struct> ours;
  for (; theirs != nullptr && *theirs != nullptr; ++theirs) ours.push_back(read_sized(*theirs));
  return ours;
}

inline std::string text_of(const char* text) { return text != nullptr ? text : ""; }

std::vector<OptionInfo> read_options(const ksweep_option* const* theirs);

// The message of an error, with the library's own code if it gave one.
std::string message_of(const ksweep_error& error);

// Loads the library for good, and returns what its ksweep_KIND_entry does: a struct that starts with the ABI's version.
// Throws std::runtime_error.
const void* call_entry_point(const std::filesystem::path& path, std::string_view kind);

}  // namespace ksweep
