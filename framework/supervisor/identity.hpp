// Keys that tell whether two results files are parts of one run.
#pragma once

#include "space/binding.hpp"
#include "supervisor/backend.hpp"

namespace ksweep {

// Of every value that the walks name.
uint64_t key_of(const std::vector<BoundWalk>& walks);
// Of the walk's size and a sample of its cases, on top of `named`.
uint64_t key_of(const Walk& walk, uint64_t named);

// The plugin, the files that its settings name, and every library that was loaded to open it.
std::vector<std::string> files_of(const Backend& backend);
// Of their contents, since a library that was rebuilt keeps its path and version. Their paths do not count.
uint64_t key_of_files(const Backend& backend);
// Of each file's contents when this run first read it. A file that cannot be read is left out.
LibraryKeys keys_of(const std::vector<std::string>& paths);

}  // namespace ksweep
