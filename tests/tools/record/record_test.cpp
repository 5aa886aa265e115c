#include <algorithm>

#include "tools/record/recorded.hpp"

namespace ksweep::test {

TEST_CASE("recording ksweep gives back the problems that it ran, for every routine through both interfaces") {
  const auto path = system_library("openblas-pthread/libopenblas.so.0");
  if (!path) return;
  const Folder folder;
  const auto problems = [&](const std::string& file) {
    std::vector<std::string> keys;
    for (const auto& record : read_records(folder / file)) {
      if (record["status"] == "pass") keys.push_back(record["function"] + " " + record["problem"]);
    }
    return keys;
  };
  std::string functions;
  for (const auto& record :
       folder.results("run --function blas --M 1 --N 1 --K 1 --guard none" + with_library(*path)).of_type("case")) {
    const bool is_composed = record["function"] == "hgemm" || record["function"].starts_with("gemm_");
    if (record["status"] == "pass" && !is_composed) functions += (functions.empty() ? "" : ",") + record["function"];
  }
  for (const char* interface : {"fortran", "cblas"}) {
    const auto common = " --guard none --no-shrink -j 1" + with_library(*path, fmt::format(",interface={}", interface));
    const auto first = folder.ksweep(fmt::format(
        "record --out calls.txt -- ksweep run --function {} --order column --transB t --side right --uplo lower --diag "
        "unit --M 5 --N 4 --K 3 --KL 2 --KU 1 --alpha 0.5 --beta -2 --lda 9 --ldb 10 --ldc 11 --incx 2 --incy -3 --c 2 "
        "--s -1 --h21 2 --h12 -1 --flag 0 --out first.jsonl{}",
        functions, common));
    CHECK_MESSAGE(first.status == 0, first.out, first.err);
    // Without the calls by which cpu_blas learns how a Fortran function returns its value.
    CHECK(folder.shell("grep -v -e '--N 1 ' -e '--N -1 ' calls.txt >cases.txt").status == 0);
    CHECK(folder.ksweep("run cases.txt --out second.jsonl" + common).status == 0);
    CHECK(problems("first.jsonl").size() > 140);
    CHECK(problems("first.jsonl") == problems("second.jsonl"));
  }
}

TEST_CASE("a complex result that is passed as a first argument is not taken for N") {
  const Folder folder;
  const std::string options = "--N 5 --incx 2 --incy -3";
  const auto run = folder.ksweep("record --out calls.txt -- ksweep run --function zdotc -j 1 " + options +
                                 with_library(build_path("tests/f2c_style.so")));
  CHECK(run.status == 0);
  CHECK(std::ranges::count(recorded_lines(folder), "--function zdotc " + options + " --calls 1") == 1);
}

TEST_CASE("a NumPy program is recorded unchanged, replayed and compared") {
  const auto slow = system_library("blas/libblas.so.3");
  const auto fast = system_library("openblas-pthread/libopenblas.so.0");
  if (!slow || !fast || !can_run(std::string(python) + " -c 'import numpy'")) return;
  const Folder folder;
  folder.write("app.py", R"(import numpy as np
a = np.sin(np.arange(96.0 * 96)).reshape(96, 96)
z = (a[0] + 1j * a[1]).astype(np.complex64)
print([(a @ a).sum() for _ in range(7)], (a[:5] @ a).sum(), a[0] @ a[1], np.vdot(z, z))
)");
  const auto recorded = folder.ksweep(fmt::format("record --out calls.txt -- {} app.py", python));
  CHECK(recorded.status == 0);
  CHECK(recorded.out == folder.shell(std::string(python) + " app.py").out);
  const auto calls = read_file(folder / "calls.txt");
  CHECK_CONTAINS(calls,
                 "--M 96 --N 96 --K 96 --alpha 1 --lda 96 --ldb 96 --beta 0 --ldc 96 --sameInputs true --calls 7\n");
  CHECK_CONTAINS(calls, "--M 5 --N 96 --K 96 --alpha 1 --lda 96 --ldb 96 --beta 0 --ldc 96 --calls 1\n");
  CHECK_CONTAINS(calls, "--function cdotc --N 96 --incx 1 --incy 1 --sameInputs true --calls 1\n");
  const auto run =
      folder.ksweep("run calls.txt --time --time-limit 0.01 --guard none" + with_library(*slow) + with_library(*fast));
  CHECK(run.status == 0);
  CHECK_CONTAINS(run.out, "Fastest for this application: ");
}

TEST_CASE("illegal calls are recorded as they were made") {
  if (!can_run(std::string(python) + " -c ''")) return;
  const Folder folder;
  record_script(folder, R"(one, nan = c_double(1), c_double(float('nan'))
blas.cblas_dscal(4, nan, x, 1)
blas.cblas_zaxpy(1, (c_double * 2)(0.1, -2), x, 1, x, 1)
n, lda = byref(c_int(4)), byref(c_int(3))
blas.dgemm_(b'n', b'T', n, n, n, byref(one), x, lda, x, n, byref(one), x, n)
)");
  const auto lines = recorded_lines(folder);
  REQUIRE(lines.size() == 3);
  CHECK(lines[0] == "# --function dscal --N 4 --alpha nan --incx 1 --calls 1");
  CHECK(lines[1] == "--function zaxpy --N 1 --alpha 0.1-2i --incx 1 --incy 1 --calls 1");
  const auto run = folder.results("run calls.txt");
  CHECK(run.totals() == StatusCounts{{"invalid", 1}, {"pass", 1}});
  CHECK_CONTAINS(run.out, "lda must be at least 4");
}

TEST_CASE("counts are exact across threads, forks and a program that is killed") {
  if (!can_run(std::string(python) + " -c ''")) return;
  const Folder folder;
  const auto recorded = record_script(folder, R"(import os, threading
def work():
    for i in range(2000):
        blas.cblas_dasum(1 + i % 2, x, 1)
child = os.fork()
threads = [threading.Thread(target=work) for _ in range(3)]
[thread.start() for thread in threads]
[thread.join() for thread in threads]
if child == 0:
    os._exit(0)
os.wait()
for i in range(100):
    blas.cblas_dscal(4, c_double(2 + i), x, 1)
blas.cblas_dscal(4, c_double(0), x, 1)
os.kill(os.getpid(), 9)
)");
  CHECK(recorded.status == 137);
  const auto lines = recorded_lines(folder);
  REQUIRE(lines.size() == 19);
  CHECK(lines[0] == "--function dasum --N 1 --incx 1 --calls 6000");
  CHECK(lines[1] == "--function dasum --N 2 --incx 1 --calls 6000");
  CHECK(lines[17] == "--function dscal --N 4 --alpha 17 --incx 1 --calls 85");
  CHECK(lines[18] == "--function dscal --N 4 --alpha 0 --incx 1 --calls 1");
}

TEST_CASE("record refuses what it cannot do, and loses no file") {
  const Folder folder;
  folder.write("calls.txt", "kept");
  CHECK_CONTAINS(folder.ksweep("record --out calls.txt -- ./absent").err, "cannot start ./absent");
  CHECK_CONTAINS(folder.ksweep("record --out calls.txt true").err, "record --out FILE -- COMMAND");
  CHECK_CONTAINS(folder.ksweep("record --out calls.txt -- cat calls.txt").err, "would be overwritten");
  CHECK(read_file(folder / "calls.txt") == "kept");
  const auto idle = folder.ksweep("record --out calls.txt -- true");
  CHECK(idle.status == 2);
  CHECK_CONTAINS(idle.err, "made no call");
  folder.write("later.txt", "# ksweep calls, format 2\n--function sdot\n");
  CHECK_CONTAINS(folder.ksweep("run later.txt").err, "later.txt:1: the file has format 2");
}

}  // namespace ksweep::test
