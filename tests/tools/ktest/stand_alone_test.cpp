// The programs that make-ktest writes, built and run.
#include "plugins/kernels/kernels.hpp"

namespace ksweep::test {
namespace {

void build(const Folder& folder, const std::string& arguments, const std::string& libraries) {
  const auto result = folder.shell("ksweep make-ktest " + arguments + " && g++ -Wall -Werror ktest.cpp " + libraries);
  REQUIRE_MESSAGE(result.status == 0, result.err);
}

void check_passes(const Result& result) {
  CHECK_MESSAGE(result.status == 0, result.err);
  const auto lines = lines_of(result.out);
  REQUIRE(lines.size() == 2);
  CHECK((lines[0].starts_with("Kernel execution time: ") && lines[0].ends_with("seconds")));
  CHECK(lines[1] == "Correctness test passed");
}

void check_fails(const Result& result, const std::string& reason) {
  CHECK(result.status == 1);
  CHECK_CONTAINS(result.out, "Correctness test failed");
  CHECK_CONTAINS(result.err, reason);
}

TEST_CASE("a builtin kernel's program passes, and fails once the kernel is spoilt") {
  if (!has_backend(builtin)) return;
  const Folder folder;
  build(folder, "-f ctrsm --side right --transA c -M 9 -N 40 --alpha 2,-1 --offBX 3 --ldb 45", "-lOpenCL");
  check_passes(folder.shell("./a.out"));
  check_passes(folder.shell("cd / && \"$OLDPWD/a.out\""));
  const auto kernel = read_file(folder / "trsm.cl");
  folder.write("trsm.cl", with(kernel, "j < i; ++j", "j < i - 1; ++j"));
  check_fails(folder.shell("./a.out"), "B(");
  folder.write("trsm.cl", "nonsense");
  CHECK_CONTAINS(folder.shell("./a.out").err, "the kernel does not compile");
}

TEST_CASE("--verify builds and runs each case") {
  const Folder folder;
  folder.write("cases.txt", R"(
--function cgemv --transA c --M 9 --N 5 --incx -2 --incy 3 --alpha 1.1-i
--function zsyr2k --uplo lower --transA t --N 7 --K 4 --beta 0 --data real
--function dtrmm --side right --diag unit --M 5 --N 6 --data extreme-nonfinite
--function csyrk --transA c
)");
  const auto result = folder.ksweep("make-ktest -b cpu_blas:interface=fortran --verify cases.txt");
  CHECK_MESSAGE(result.status == 0, result.out);
  CHECK(lines_of(result.out).back() == "3 pass, 1 invalid, 0 repeated kernels");
  CHECK(read_file(folder / "ktest_report.dat") == "All tests passed\n");

  const auto unbuilt = folder.shell("CXX=false ksweep make-ktest -b cpu_blas --verify cases.txt");
  CHECK(unbuilt.status == 1);
  CHECK_CONTAINS(unbuilt.out, "[ERROR]: the program does not compile");
}

constexpr const char* faulty_library = R"(
#include <stdlib.h>
#include <string.h>
static int has(const char* fault) { return getenv("FAULT") && strcmp(getenv("FAULT"), fault) == 0; }
static float cut(float value) {
  union { float number; unsigned bits; } both = {value};
  if (has("precision")) both.bits &= ~0x1FFFu;
  return both.number;
}
void cblas_sgemm(int order, int ta, int tb, int m, int n, int k, float alpha, float* a, int lda, float* b, int ldb,
                 float beta, float* c, int ldc) {
  for (int i = 0; i < m; ++i) for (int j = 0; j < n; ++j) {
    float sum = 0;
    for (int l = 0; l < k; ++l) sum += cut(a[i * lda + l]) * cut(b[l * ldb + j]);
    c[i * ldc + j] = alpha * sum + (has("beta") ? beta * c[i * ldc + j] : 0);
  }
  if (has("padding")) c[n] = 0;
  if (has("input")) a[0] += 1;
  if (has("overread")) c[0] += *(volatile float*)&b[k * ldb] * 0;
}
)";

TEST_CASE("a library's program has the data and the guards of a run") {
  const Folder folder;
  folder.write("faulty.c", faulty_library);
  REQUIRE(folder.shell("cc -shared -fPIC faulty.c -o faulty.so").status == 0);
  const std::string subject = "-b cpu_blas:library=faulty.so --function sgemm --M 3 --N 4 --K 5 --beta 0 --ldc 6";
  build(folder, subject, "-ldl");
  check_passes(folder.shell("./a.out"));
  check_fails(folder.shell("FAULT=beta ./a.out"), "nan, expected");
  check_fails(folder.shell("FAULT=padding ./a.out"), "C: a stray write at byte 16");
  check_fails(folder.shell("FAULT=input ./a.out"), "A: a stray write");
  CHECK(folder.shell("FAULT=overread ./a.out; exit $?").status == 128 + 11);
  CHECK_CONTAINS(folder.shell("KTEST_LIBRARY=absent.so ./a.out").err, "absent.so");

  const auto alone = folder.shell("FAULT=precision ./a.out");
  check_fails(alone, "expected");
  const auto first_wrong = lines_of(alone.err).at(0);
  CHECK_CONTAINS(folder.shell("FAULT=precision ksweep run --no-shrink " + subject).out,
                 first_wrong.substr(first_wrong.find(": got")));

  build(folder, with(subject, ".so", ".so,env.FAULT=precision") + " --data real", "-ldl");
  check_fails(folder.shell("./a.out"), "expected");
}

}  // namespace
}  // namespace ksweep::test
