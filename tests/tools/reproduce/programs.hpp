#pragma once

#include "support/builds.hpp"

namespace ksweep::test {

inline std::string with_fault(const std::string& fault) {
  return with_library(build_path("tests/planted.so"), ",env.PLANTED=" + fault);
}

inline std::string with_spoilt_lapack(const std::string& fault) {
  return fmt::format(" -b cpu_blas:threads=1,lapack={},env.PLANTED={}", build_path("tests/spoiling_lapack.so").string(),
                     fault);
}

// Builds a program by its own build line, as strict C99 with no warnings.
inline void build_program(const Folder& folder, const std::string& file) {
  const auto built = folder.shell(fmt::format(
      "eval \"$(sed -n 's|^// Build: *||p' {}) -std=c99 -Wall -Werror -Wno-unused-but-set-variable\"", file));
  REQUIRE_MESSAGE(built.status == 0, (built.err + read_file(folder / file)));
}

// Writes and builds the program of a failing case, and returns its text. It must fail, and pass once `cure` is set.
inline std::string check_reproduces(const Folder& folder, const std::string& arguments,
                                    const std::string& cure = "PLANTED=none") {
  INFO(arguments);
  const auto result = folder.ksweep("reproduce --out fault.c --function " + arguments);
  REQUIRE_MESSAGE(result.status == 0, (result.out + result.err));
  CHECK_CONTAINS(result.out, "it fails here, with");
  build_program(folder, "fault.c");
  CHECK(folder.shell("./a.out; exit $?").status != 0);
  const auto cured = folder.shell(cure + " ./a.out");
  CHECK_MESSAGE(cured.status == 0, cured.out);
  CHECK(cured.out == "passed\n");
  return read_file(folder / "fault.c");
}

inline bool has_text(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

}  // namespace ksweep::test
