#pragma once

#include <filesystem>

namespace ksweep {

inline std::filesystem::path program_path() { return std::filesystem::read_symlink("/proc/self/exe"); }
// The folder above the program's.
inline std::filesystem::path installation_root() { return program_path().parent_path().parent_path(); }

}  // namespace ksweep
