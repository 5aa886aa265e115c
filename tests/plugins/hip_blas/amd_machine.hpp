#pragma once

#include <fmt/format.h>

#include "support/program.hpp"

namespace ksweep::test {

namespace fs = std::filesystem;

inline fs::path stand_in(const std::string& relative) { return build_path("tests/hip") / relative; }

// A machine whose loader finds the stand-in runtime, and netlib's libraries for it to compute with.
class AmdMachine {
 public:
  AmdMachine() {
    for (const char* name : {"blas/libblas.so.3", "lapack/liblapack.so.3"}) {
      const auto library = system_library(name);
      is_ready &= library.has_value();
      if (library) usual_folders_ += ":" + fs::path(*library).parent_path().string();
    }
  }

  // `libraries` are further folders for the loader, and `settings` follow the backend's name.
  Result run(const std::string& libraries, const std::string& arguments, const std::string& settings = "") const {
    fs::remove(folder / "results.jsonl");
    const bool has_results = arguments.starts_with("run");  // reading a sweep's would take longer than the sweep
    Result result = folder.shell(fmt::format("LD_LIBRARY_PATH='{}:{}' KSWEEP_BACKEND='{}{}' ksweep {}{}", libraries,
                                             usual_folders_, build_path("lib/ksweep/hip_blas.amd.so").string(),
                                             settings, arguments, has_results ? " --out results.jsonl" : ""));
    if (exists(folder / "results.jsonl")) result.records = read_records(folder / "results.jsonl");
    return result;
  }

  Result on_rocm(int release, const std::string& arguments, const std::string& settings = "") const {
    return run(stand_in(fmt::format("rocm{}", release)), arguments, settings);
  }

  Folder folder;
  bool is_ready = true;

 private:
  std::string usual_folders_ = stand_in("runtime");
};

}  // namespace ksweep::test
