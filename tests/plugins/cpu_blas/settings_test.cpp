// The threads and kernels that a run claims are those that the library uses.
#include <array>

#include "plugins/cpu_blas/libraries.hpp"

namespace ksweep::test {
namespace {

Result run_ddot(const std::string& library, const std::string& settings) {
  return Folder().ksweep("run --function ddot --N 3" + cpu_blas_with(library, "," + settings));
}

}  // namespace

TEST_CASE("threads goes to the library's own call, and the header has what it reports") {
  const std::vector<std::array<const char*, 3>> builds{
      {"openblas-pthread/libopenblas.so.0", "threads=19", ", 19 threads]"},
      {"openblas-pthread/libopenblas.so.0", "threads=1", ", 1 thread]"},
      {"openblas-serial/libopenblas.so.0", "threads=8", ", 1 thread and not the 8 asked for]"},
      {"blis-openmp/libblis.so.4", "threads=3", ", 3 threads]"},
      {"blis-openmp/libblas.so.3", "threads=5,env.OMP_THREAD_LIMIT=2", ", 2 threads and not the 5 asked for]"},
      {"blas/libblas.so.3", "threads=4", ", threads not confirmed]"},
  };
  for (const auto& [file, settings, header] : builds) {
    const auto path = system_library(file);
    if (!path) continue;
    const auto run = run_ddot(*path, settings);
    CHECK(run.status == 0);
    CHECK_CONTAINS(run.out, header);
  }
}

TEST_CASE("a LAPACK of its own gets the threads too") {
  const auto openblas = system_library("openblas-pthread/libopenblas.so.0");
  if (openblas) CHECK_CONTAINS(run_ddot(test_library("planted"), "threads=3,lapack=" + *openblas).out, ", 3 threads]");
}

TEST_CASE("kernels that the library ignored, or that the CPU cannot run, are bad usage") {
  const auto openblas = system_library("openblas-pthread/libopenblas.so.0");
  const auto blis = system_library("blis-openmp/libblis.so.4");
  if (!openblas || !blis || !can_run("grep -q avx2 /proc/cpuinfo")) return;
  require_refused(run_ddot(*openblas, "env.OPENBLAS_CORETYPE=Haswel"),
                  "ignores OPENBLAS_CORETYPE=Haswel, and uses its");
  require_refused(run_ddot(test_library("planted"), "env.OPENBLAS_CORETYPE=Haswel,lapack=" + *openblas), "ignores");
  CHECK_CONTAINS(run_ddot(*openblas, "env.OPENBLAS_CORETYPE=nehalem").out, "(Nehalem kernels)");
  // No CPU has both AVX2 and 3DNow!.
  require_refused(run_ddot(*openblas, "env.OPENBLAS_CORETYPE=Opteron"), "cannot run the Opteron kernels");

  if (!has_version("cpu_blas:library=" + *blis, "BLIS 0.9.0")) return;
  require_refused(run_ddot(*blis, "env.BLIS_ARCH_TYPE=haswell"), "ignores BLIS_ARCH_TYPE=haswell, and uses its skx");
  CHECK_CONTAINS(run_ddot(*blis, "env.BLIS_ARCH_TYPE=3").out, "(haswell kernels)");
  CHECK(run_ddot(*blis, "env.OPENBLAS_CORETYPE=Haswel").status == 0);
}

}  // namespace ksweep::test
