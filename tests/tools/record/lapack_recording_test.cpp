#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "reports/results_text.hpp"
#include "signatures/signature.hpp"
#include "tools/record/recorded.hpp"

namespace ksweep::test {
namespace {

bool has_python() { return can_run(std::string(python) + " -c ''"); }

// Replays the recording twice on the system's library.
Result replay(const Folder& folder) {
  return folder.ksweep(
      "run calls.txt --time --time-limit 0.001 -b cpu_blas:threads=1,label=a -b cpu_blas:threads=1,label=b");
}

}  // namespace

TEST_CASE("a NumPy program is recorded as its calls of LAPACK, without their internals or queries") {
  const auto netlib = system_library("lapack/liblapack.so.3");
  if (!netlib || !can_run(std::string(python) + " -c 'import numpy'")) return;
  const Folder folder;
  folder.write("app.py", R"(import numpy as np
a = np.sin(np.arange(40.0 * 40) ** 2).reshape(40, 40)
print([np.linalg.solve(a, a[0]).sum() for _ in range(3)], np.linalg.eigh(a)[0][0], np.linalg.svd(a[:30])[1][0])
)");
  const auto with_netlib = fmt::format("env LD_LIBRARY_PATH=$(dirname {}) {} app.py", *netlib, python);
  const auto recorded = folder.ksweep("record --out calls.txt -- " + with_netlib);
  CHECK(recorded.status == 0);
  CHECK(recorded.out == folder.shell(with_netlib).out);
  CHECK_LACKS(recorded.err, "cannot be replayed");
  auto lines = recorded_lines(folder);
  // NumPy's own: it tests a dot product as it starts, and copies its matrices.
  std::erase_if(lines, [](const auto& line) {
    return line.starts_with("--function dcopy") || line.starts_with("--function sdot");
  });
  CHECK(lines ==
        std::vector<std::string>{"--function dgesv --N 40 --nrhs 1 --lda 40 --ldb 40 --calls 3",
                                 "--function dsyevd --evect vectors --uplo lower --N 40 --lda 40 --calls 1",
                                 "--function dgesdd --svect all --M 30 --N 40 --lda 30 --ldu 30 --ldv 40 --calls 1"});
  CHECK_CONTAINS(replay(folder).out, "Fastest for this application: ");
}

TEST_CASE("recording ksweep gives back the problems of every solver, through Fortran and LAPACKE") {
  const Folder folder;
  const auto problems = [&](const std::string& arguments) {
    std::set<std::string> keys;
    std::filesystem::remove(folder / "out.jsonl");
    folder.ksweep(arguments + " --guard none --no-shrink -j 1 -b cpu_blas:threads=1 --out out.jsonl");
    for (const auto& record : read_records(folder / "out.jsonl")) {
      const bool is_executed = record["status"] == "pass" || record["status"] == "unchecked";
      if (is_executed && record["composed"].empty()) keys.insert(record["function"] + " " + record["problem"]);
    }
    return keys;
  };
  std::vector<std::string> of_lapacke;
  for (const Signature& routine : lapack_outlines()) {
    if (routine.facts.is_in_lapacke && routine.facts.made_of == nullptr) of_lapacke.push_back(routine.name);
  }
  for (const std::string interface : {"fortran", "lapacke-column", "lapacke-work-column"}) {
    if (interface != "fortran" && !system_library("liblapacke.so.3")) continue;
    INFO(interface);
    auto lost = problems(
        fmt::format("record --out calls.txt -- ksweep run --function {} --M 5 --N 4 --nrhs 2 --uplo lower --lda 9 "
                    "--ldb 10 --interface {}",
                    interface == "fortran" ? "solvers" : fmt::format("{}", fmt::join(of_lapacke, ",")), interface));
    CHECK(lost.size() > 90);
    for (const auto& key : problems("run calls.txt")) lost.erase(key);
    CHECK_MESSAGE(lost.empty(), fmt::format("{}", fmt::join(lost, ", ")));
  }
}

TEST_CASE("a call of LAPACKE is one call, in either layout, and the bounds of another range are left out") {
  if (!has_python() || !system_library("liblapacke.so.3")) return;
  const Folder folder;
  const auto recorded = record_script(folder, R"(lapacke = CDLL('liblapacke.so.3')
def room(): return (c_double * 999)()
def letters(text): return [c_char(letter) for letter in text.encode()]
print(lapacke.LAPACKE_dstebz(*letters('ve'), 4, c_double(-1.5), c_double(2), -7, 0, c_double(0.25), x, x,
                             *[room() for _ in range(5)]))
for layout in 101, 102:
    lapacke.LAPACKE_dpotrf(layout, *letters('L'), 4, x, 5)
for size in -1, 99:
    lapacke.LAPACKE_dgeqrf_work(102, 3, 2, x, 3, room(), room(), size)
)");
  CHECK(recorded.out == "0\n");
  CHECK(recorded_lines(folder) ==
        std::vector<std::string>{
            "--function dstebz --erange values --eorder entire --N 4 --vl -1.5 --vu 2 --abstol 0.25 --calls 1",
            "--function dpotrf --uplo lower --N 4 --calls 1", "--function dpotrf --uplo lower --N 4 --lda 5 --calls 1",
            "--function dgeqrf --M 3 --N 2 --lda 3 --calls 1"});
}

TEST_CASE("a routine that ksweep lacks is passed on whole, and named") {
  if (!has_python()) return;
  const Folder folder;
  const auto recorded = record_script(folder, R"(lapack = CDLL('liblapack.so.3')
n, tiny = byref(c_int(3)), byref(c_double(1e-300))
print([lapack.dlaneg_(n, (c_double * 3)(1, 2, 3), x, byref(c_double(shift)), tiny, n) for shift in (1.5, 2.5)])
blas.cblas_dasum(4, x, 1)
)");
  CHECK(recorded.status == 0);
  CHECK(recorded.out == "[1, 2]\n");
  CHECK_CONTAINS(recorded.err, "2 calls cannot be replayed");
  CHECK_CONTAINS(read_file(folder / "calls.txt"), "\n# not replayed: dlaneg_, 2 calls, ");
  CHECK_CONTAINS(replay(folder).out, "dlaneg_ (2)");
}

TEST_CASE("calls on a GPU are named and counted, and leave no verdict on speed") {
  if (!has_python()) return;
  const Folder folder;
  const auto recorded = record_script(folder, fmt::format(R"(gpu = CDLL('{}')
gpu.hipblasDdot.restype = c_double
print(gpu.cublasCreate_v2(), gpu.hipblasSetStream(), gpu.cublasDgetrfBatched(), gpu.cublasDgetrfBatched(),
      gpu.cublasGemmStridedBatchedEx(*map(c_long, range(30))), gpu.hipblasDdot(c_double(1.5), 4, c_float(0.25)))
blas.cblas_dasum(4, x, 1)
)",
                                                          build_path("tests/device_library.so").string()));
  CHECK(recorded.out == "7 9 8 8 1070 6.25\n");
  const std::string named =
      "4 calls cannot be replayed: cublasDgetrfBatched (2), cublasGemmStridedBatchedEx (1) and hipblasDdot (1)";
  CHECK_CONTAINS(recorded.err, named);
  for (const char* label : {"a", "b"})
    folder.ksweep(fmt::format("run calls.txt --time --time-limit 0.001 -b cpu_blas:label={0} --out {0}.jsonl", label));
  for (const auto& out : {replay(folder).out, folder.ksweep("compare a.jsonl b.jsonl").out}) {
    CHECK_CONTAINS(out, named);
    CHECK_CONTAINS(out, "may matter, so no backend is named the fastest");
    CHECK_LACKS(out, "Fastest");
  }
}

TEST_CASE("calls that were not replayed withhold the verdict unless they took little time") {
  const Folder folder;
  const auto verdict = [&](const std::string& lines) {
    folder.write("calls.txt", lines + "\n--function sdot --N 9 --calls 5\n");
    return replay(folder);
  };
  const std::string note = "# not replayed: dlaed4_, 3 calls, 0.6% of the time\r\n";
  CHECK_CONTAINS(verdict(note).out, "3 calls cannot be replayed, and took 0.6% of the recorded time: dlaed4_ (3).");
  CHECK_CONTAINS(verdict(note).out, "Fastest for this application");
  CHECK_CONTAINS(verdict(note + "#\u00A0" + note.substr(2)).out, "may matter");
  CHECK_CONTAINS(verdict("rocblas-bench -f geam -r f32_r -m 4 -n 4").out, "may matter");
  CHECK_CONTAINS(verdict("# not replayed: dlaed4_, many").err, "calls.txt:1: expected a note like");
}

}  // namespace ksweep::test
