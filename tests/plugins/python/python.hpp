#pragma once

#include <fmt/format.h>

#include "support/program.hpp"

namespace ksweep::test {

inline bool has_modules(const std::string& names) {
  return can_run(fmt::format("{} -c 'import {}'", TEST_PYTHON, names));
}

// "-b ...". The generic kernels of OpenBLAS are chosen, since others read past their operands.
inline std::string python_backend(const std::string& module, const std::string& settings = "") {
  return fmt::format(" -b python:module={},python={},env.OPENBLAS_NUM_THREADS=1,env.OPENBLAS_CORETYPE=Nehalem{} ",
                     module, TEST_PYTHON, settings);
}

inline std::string python_example(const std::string& name) { return source_path("examples/python/" + name); }
inline std::string python_sample(const std::string& name) { return source_path("tests/plugins/python/" + name); }

// Writes mine.py, with the usual imports on its first two lines, and returns "-b ..." for it.
inline std::string own_module(const Folder& folder, const std::string& text, const std::string& settings = "") {
  folder.write("mine.py", "import numpy as np\nimport ksweep\n" + text);
  return python_backend("mine.py", settings);
}

}  // namespace ksweep::test
