#pragma once

#include <fmt/format.h>

#include "support/program.hpp"

namespace ksweep::test {

// For -b.
inline std::string tampered_backend() {
  return build_path("tests/tampering.so").string() + ":inner=" + build_path("lib/ksweep/cpu_blas.so").string();
}

struct Tampered {
  const char* subject = "";
  const char* steps = "";
  const char* reason = "";  // a part of it
};

// The records come back in the order of the rows.
inline std::vector<Record> run_tampered(const std::vector<Tampered>& rows, bool tampers) {
  std::string lines;
  for (const auto& row : rows)
    lines += fmt::format("--function {} --guard none --tamper {}\n", row.subject, tampers ? row.steps : "nothing");
  const Folder folder;
  folder.write("cases.txt", lines);
  const auto result = folder.results("run cases.txt --no-shrink --jobs 1 -b " + tampered_backend());
  INFO(result.out, result.err);
  REQUIRE(result.of_type("case").size() == rows.size());
  std::vector<Record> records(rows.size());
  for (const auto& record : result.of_type("case")) records[std::stoul(record["index"])] = record;
  return records;
}

// Each case must pass as it is, and fail for its reason once it is tampered with.
inline void check_planted_faults(const std::vector<Tampered>& rows) {
  const auto honest = run_tampered(rows, false);
  const auto tampered = run_tampered(rows, true);
  for (size_t i = 0; i < rows.size(); ++i) {
    INFO(tampered[i]["case"]);
    CHECK(honest[i]["status"] == "pass");
    CHECK(tampered[i]["status"] == "fail");
    CHECK_CONTAINS(tampered[i]["reason"], rows[i].reason);
  }
}

}  // namespace ksweep::test
