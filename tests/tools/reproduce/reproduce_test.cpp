#include <array>

#include "tools/reproduce/programs.hpp"

namespace ksweep::test {
namespace {

struct ShownFault {
  std::string name;
  std::string subject;
  std::string code;  // a part of the program
};

TEST_CASE("a wrong value of BLAS gives a short program with the expected values, and nothing that it does not need") {
  const Folder folder;
  for (const auto& [name, subject, code] :
       std::vector<ShownFault>{{"k-tail", "dgemm --transA t --M 2 --N 2 --K 1", "C_expected[]"},
                               {"k-tail", "dgemm --transA t --M 2 --N 1 --K 1 --batch 3 --data real", "member < 3"},
                               {"beta-0-reads-y", "sgemv --M 1 --N 1 --beta 0", "y[] = {NAN}"},
                               {"uses-imaginary-diagonal", "chemv --N 1", "cblas_chemv("},
                               {"misses-last", "isamax --N 3 --draw 1:9", "result[0] = cblas_isamax("},
                               {"same-inputs", "ddot --N 2 --sameInputs true", "(N, x, incx, x, incy)"},
                               {"squares-overflow", "drotg --data extreme-huge", "c[0] * a0 + sine * b0 - r"}}) {
    const auto text = check_reproduces(folder, subject + with_fault(name));
    CHECK_CONTAINS(text, code);
    CHECK(lines_of(text).size() <= 45);
    for (const char* needless : {"mmap", "pthread", "NUM_THREADS", "xerbla"}) CHECK_FALSE(has_text(text, needless));
  }
}

TEST_CASE("a program has a guard page, marks or an alarm if its fault needs that") {
  const Folder folder;
  for (const auto& [name, subject, code] : std::vector<ShownFault>{
           {"reads-past-c", "sgemm --M 2 --N 1 --K 1", "ends at an inaccessible page"},
           {"reads-before-x", "saxpby --N 500 --guard start", "x[i] = cos("},
           {"adds-zero-to-gaps", "sgemv --M 2 --N 2 --incy 2", "__builtin_nans"},
           {"scales-other-triangle", "sgemmt --N 3 --K 1 --beta 2", "is no element of C"},
           {"changes-a", "sgemm --transA t --M 1 --N 1 --K 1", "the input A was changed"},
           {"hangs", "saxpby --N 9 --timeout 0.3", "alarm(1)"},
           {"stale-after-larger", "sgemm --M 1 --N 1 --K 1 --after '--function sgemm --M 33 --N 33 --K 33'", "M = 33"}})
    CHECK_CONTAINS(check_reproduces(folder, subject + with_fault(name)), code);
}

TEST_CASE("a solver's program holds the check that failed") {
  if (!system_library("lapack/liblapack.so.3")) return;
  const Folder folder;
  for (const auto& [name, subject, code] :
       std::vector<ShownFault>{{"factor", "dgesv --N 4 --lda 5", "interchanges(4, 4, ipiv)"},
                               {"solution", "dgesv --N 3 --nrhs 1", "B - A X"},
                               {"infinite", "dgesv --N 2", "isfinite(B[0])"},
                               {"pivot", "dgesv --N 3", "ipiv[0]"},
                               {"refuses", "dgesv --N 2", "void xerbla_("},
                               {"refuses-and-strays", "dgesv --N 2 --matrix nan", "is no element of ipiv"},
                               {"tau", "dgeqrf --M 5 --N 3", "reflectors("},
                               {"tau", "dgeqrf --M 2 --N 1", "work = calloc(1, "},
                               {"workspace", "dgeqrf --M 5 --N 3", "lwork = work_size[0]"},
                               {"diagonal", "dsytrf --N 7 --matrix indefinite", "turned over"},
                               {"diagonal", "dsytrf --N 7 --uplo lower --matrix indefinite", "rest[7][7]"},
                               {"value", "dsyev --N 3", "D_expected"},
                               {"vector", "dsyev --N 3 --evect vectors", "identity(3)"},
                               {"order", "dsyev --N 3", "knows only this wrong one"}})
    CHECK_CONTAINS(check_reproduces(folder, subject + with_spoilt_lapack(name)), code);
}

TEST_CASE("each fault of conduct has a program") {
  const Folder folder;
  for (const auto& [conduct, calling] :
       std::vector<std::pair<std::string, std::string>>{{"forgets-second-call", "twice"},
                                                        {"leaks-mappings", "repeatedly"},
                                                        {"leaks-descriptors", "repeatedly"},
                                                        {"leaks-memory", "repeatedly"},
                                                        {"resets-rounding", "watching-modes"},
                                                        {"rounds-on-loading", "after-loading"},
                                                        {"restores-input", "read-only"},
                                                        {"wrong-after-fork", "after-fork"},
                                                        {"needs-large-stack", "on-small-stack"},
                                                        {"crashes-at-exit", "then-exit"},
                                                        {"shares-scratch", "concurrently"}}) {
    check_reproduces(folder,
                     "daxpy --N 50 --calling " + calling +
                         with_library(build_path("tests/inconsiderate.so"), ",env.CONDUCT=" + conduct),
                     "CONDUCT=none");
  }
}

TEST_CASE("the program of a case that passes passes, and has a condition only if the case has it") {
  if (!has_backend("cpu_blas")) return;
  const Folder folder;
  for (const auto& [subject, code] : std::vector<std::pair<std::string, std::string>>{
           {"zgemv --M 3 --N 2 --transA c --interface fortran-lowercase", "zgemv_(\"n\""},
           {"cdotu --N 3 --incx -2 --offBX 1 --interface fortran", "cdotu_("},
           {"dtpsv --N 3 --uplo lower --data real", "x_expected"},
           {"dgemm --M 2 --N 2 --K 2 --illegal lda", "told"},
           {"dgeqrf --M 3 --N 2 --illegal lda", "-info != 4"},
           {"cgesvd --M 4 --N 3 --left_svect all --right_svect some", "A - U S V^H"},
           {"zgesv --N 3 --lda 4 --interface lapacke-row", "LAPACKE_zgesv("},
           {"dsyevd --N 3 --evect vectors --interface lapacke-column", "1e18"},
           {"dgeqrf --M 5 --N 3 --workspace minimum", "lwork = 3"},
           {"dgetri_npvt_outofplace --N 3", "dgetri_("}}) {
    const auto result = folder.ksweep("reproduce --out case.c --guard none --function " + subject);
    if (has_text(result.err, "unsupported") || has_text(result.err, "--illegal")) continue;  // the library lacks it
    CHECK_CONTAINS(result.out + result.err, "it passes here, as the case does");
    const auto text = read_file(folder / "case.c");
    CHECK_CONTAINS(text, code);
    CHECK_FALSE(has_text(text, "num_threads"));
  }
}

TEST_CASE("a program goes on after xerbla, or has NaN around all its operands, if its fault needs that") {
  const auto netlib = system_library("lapack/liblapack.so.3");
  const auto backend = "cpu_blas:lapack=" + netlib.value_or("");
  if (!netlib || !has_version(backend, "LAPACK 3.11")) return;
  for (const char* subject : {"dgesvdq --joba high --jobr transposed --jobu all --jobv all --M 2 --N 2 --matrix zero",
                              "ssbgvx --N 1 --KA 3 --KB 3 --guard start"}) {
    const auto result = Folder().ksweep(fmt::format("reproduce --out case.c -b {} --function {}", backend, subject));
    CHECK_CONTAINS(result.out, "it fails here, with");
  }
}

TEST_CASE("a program with several calls that have illegal arguments builds") {
  const auto result = Folder().ksweep(
      "reproduce --out case.c --after '--function dgemv --M 2 --N 2 --illegal lda --threads 1' "
      "--function dgemm --M 2 --N 2 --K 2 --illegal lda");
  CHECK_CONTAINS(result.out + result.err, "it passes here, as the case does");
}

TEST_CASE("a device's program is C for a library, and C++ with the kernel in it for a kernel") {
  const Folder folder;
  for (const auto& [backend, subject, code] : std::vector<std::array<std::string, 3>>{
           {"opencl_blas:provider=clblast", "sgemv --M 1 --N 1 --beta 0", "CLBlastSgemv("},
           {"opencl_blas:provider=builtin", "sgemv --M 3 --N 2", "kernel_source()"}}) {
    if (!has_backend(backend)) continue;
    const auto result = folder.ksweep(fmt::format("reproduce --out case.c -b {} --function {}", backend, subject));
    CHECK_MESSAGE(result.status == 0, result.err);
    CHECK_MESSAGE((has_text(result.out, "it fails here, with") || has_text(result.out, "as the case does")),
                  result.out);
    CHECK_CONTAINS(read_file(folder / "case.c"), code);
  }
}

TEST_CASE("a program that repeats its call takes no further memory") {
  const Folder folder;
  const auto text =
      check_reproduces(folder, "sgemm --M 2 --N 1 --K 1 --calling repeatedly" + with_fault("reads-past-c"));
  CHECK_CONTAINS(text, "blocks[taken++] = start");
}

TEST_CASE("reproduce says what it cannot do, and leaves the file alone") {
  const Folder folder;
  folder.write("old.c", "mine");
  const std::string backend = with_fault("none");
  for (const auto& [arguments, message] : std::vector<std::pair<std::string, std::string>>{
           {"--out old.c --function sgemm --M 4 --lda 1", "the case is invalid"},
           {"--out old.c --function sgemm --M 2 --N 2 --K 2 --separateD true", "no call of the library"},
           {"--out old.c --function ddot --N 2000000", "too many to list"},
           {"--out old.txt --function ddot --N 2", "must end in .c"}}) {
    const auto result = folder.ksweep("reproduce " + arguments + backend);
    CHECK(result.status == 2);
    CHECK_CONTAINS(result.err, message);
  }
  CHECK(read_file(folder / "old.c") == "mine");

  const auto untried =
      folder.shell("PATH=$(dirname $(command -v ksweep)) ksweep reproduce --function ddot --N 2" + backend);
  CHECK_CONTAINS(untried.err, "could not be built");
  CHECK_CONTAINS(untried.out, "cblas_ddot(");
}

TEST_CASE("--reproducers leaves out the faults that a baseline expects") {
  const Folder folder;
  const auto sweep = "sweep --function dgemm --max-size 5 --jobs 1 --calling once" + with_fault("k-tail");
  folder.ksweep(sweep + " --write-baseline known.toml");
  CHECK(folder.ksweep(sweep + " --baseline known.toml --reproducers out").status == 0);
  CHECK(std::filesystem::is_empty(folder / "out"));
}

TEST_CASE("the program for a fault that does not repeat at will tries other numbers on the stack") {
  const Folder folder;
  const auto backend = fmt::format("cpu_blas:library={},env.FAULT=:stale:,env.MARK={}",
                                   build_path("tests/worsening.so").string(), (folder / "mark").string());
  const auto result =
      folder.ksweep("sweep --function ddot --N 7 --data exact --jobs 1 --calling once --reproducers out -b " + backend);
  CHECK_CONTAINS(result.out, "it fails here, though the case passed");
  CHECK_CONTAINS(read_file(folder / "out/01-ddot.c"), "fill_stack(");
}

TEST_CASE("--reproducers writes a program and a report for each entry, and replaces only its own files") {
  const Folder folder;
  const auto sweep = "sweep --function dgemm,sscal --max-size 9 --jobs 1 --calling once --reproducers out" +
                     with_fault("k-tail+writes-past-end");
  const auto result = folder.ksweep(sweep);
  CHECK(result.status == 1);
  CHECK(lines_of(result.out).back().starts_with("FAILED"));
  CHECK(std::distance(std::filesystem::directory_iterator(folder / "out"), {}) == 4);
  for (const std::string stem : {"out/01-dgemm", "out/02-sscal"}) {
    REQUIRE(folder.shell("cp " + stem + ".c .").status == 0);
    build_program(folder, stem.substr(4) + ".c");
    CHECK(folder.shell("./a.out; exit $?").status != 0);
    CHECK(folder.shell("PLANTED=none ./a.out").status == 0);
    for (const char* part : {"Expected:", "int main(", "ksweep run -b"})
      CHECK_CONTAINS(read_file(folder / (stem + ".md")), part);
  }
  folder.write("out/01-dgemm.c", "edited");
  CHECK_CONTAINS(folder.ksweep(sweep).out, "01-dgemm.c has been edited");
  CHECK(read_file(folder / "out/01-dgemm.c") == "edited");
}

}  // namespace
}  // namespace ksweep::test
