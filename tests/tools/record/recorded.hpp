#pragma once

#include "support/builds.hpp"

namespace ksweep::test {

// Debian's own Python, which is the one that sees its NumPy.
inline constexpr const char* python = "/usr/bin/python3";

inline std::vector<std::string> recorded_lines(const Folder& folder) {
  auto lines = lines_of(read_file(folder / "calls.txt"));
  std::erase_if(lines, [](const std::string& line) { return line.find("--calls") == std::string::npos; });
  return lines;
}

// Runs Python with `blas` open, and `x` as an array of doubles.
inline Result record_script(const Folder& folder, const std::string& script) {
  folder.write("app.py", "from ctypes import *\nblas = CDLL('libblas.so.3')\nx = (c_double * 64)()\n" + script);
  return folder.ksweep(fmt::format("record --out calls.txt -- {} app.py", python));
}

}  // namespace ksweep::test
