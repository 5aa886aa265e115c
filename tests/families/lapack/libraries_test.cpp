#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "signatures/lapack_table.hpp"
#include "support/program.hpp"

namespace ksweep::test {
namespace {

// The described routines have tests of their own.
std::string table_functions() {
  std::vector<std::string> names;
  for (const Signature& routine : lapack_table()) names.push_back(routine.name);
  return fmt::to_string(fmt::join(names, ","));
}

std::optional<std::string> netlib_backend() {
  const auto blas = system_library("blas/libblas.so.3");
  const auto lapack = system_library("lapack/liblapack.so.3");
  if (!blas || !lapack) return std::nullopt;
  return fmt::format("cpu_blas:library={},lapack={}", *blas, *lapack);
}

}  // namespace

TEST_CASE("a workspace whose query gives 0 has one element, in which LAPACK may store its best length") {
  const auto run = Folder().results("run --function dgeqrfp,dsysv_aa --N 0");
  CHECK(run.of_type("case").size() == 2);
  CHECK_MESSAGE(run.out.find("wrote past") == std::string::npos, run.out);
}

TEST_CASE("every solver of the table passes on the kinds of matrix that netlib gets right") {
  const auto backend = netlib_backend();
  if (!backend) return;
  const auto run = Folder().results(fmt::format(
      "run -b {} --function {} --N 1,2,3,11 --batch 2 --batching pointers --matrix well-conditioned,diagonal,"
      "identity,zero,block-diagonal,ill-conditioned,graded,singular,indefinite,clustered,repeated,real,"
      "imaginary,huge,tiny,subnormal --evect none,vectors --right_evect vectors --svect some --left_svect some",
      *backend, table_functions()));
  CHECK_MESSAGE(run.status == 0, run.out);
  std::set<std::string> passed;
  for (const auto& record : run.of_type("case")) {
    if (record["status"] == "pass") passed.insert(record["function"]);
    if (record["status"] == "invalid") CHECK_CONTAINS(record["reason"], "takes no");
  }
  CHECK(passed.size() == lapack_table().size());
}

TEST_CASE("a largest column whose elements cancel still sets the scale of a residual") {
  const auto backend = netlib_backend();
  if (!backend) return;
  const auto run = Folder().ksweep(
      "run --seed 3 --function zbdsqr --uplo lower --N 6 --nv 2 --nu 2 --nc 1 --ldv 7 --ldu 4 --ldc 9 "
      "--matrix ill-conditioned --batch 5 --batching pointers --draw 533 -b " +
      *backend);
  CHECK_MESSAGE(run.status == 0, run.out);
}

TEST_CASE("what LAPACK's methods do by design is no fault") {
  const auto backend = netlib_backend();
  if (!backend || !has_version(*backend, "LAPACK 3.11.0")) return;
  for (const auto& [subject, status] : std::vector<std::pair<std::string, std::string>>{
           {"dstemr --evect vectors --N 10 --matrix clustered --draw 106", "pass"},
           {"dsyevr --evect vectors --N 7 --matrix graded --draw 138", "pass"},
           {"dspevx --evect vectors --uplo lower --N 4 --abstol 1e-30 --matrix widely-graded", "unchecked"},
           {"stgsen --ijob 4 --N 3 --matrix ill-conditioned --draw 18", "pass"},
           {"sgesvdq --joba medium --N 2 --matrix subnormal", "unchecked"},
           {"sgesvdq --joba high --N 2 --matrix subnormal", "pass"}}) {
    const auto run = Folder().results(fmt::format("run --no-shrink -b {} --function {}", *backend, subject));
    CHECK_MESSAGE(run.of_type("case").at(0)["status"] == status, run.out);
  }
}

TEST_CASE("a program shows a write to an empty workspace, and a residual beside integers that were not written") {
  const auto backend = netlib_backend();
  if (!backend || !has_version(*backend, "LAPACK 3.11.0")) return;
  for (const char* subject :
       {"dsgesv --N 1 --nrhs 0", "ssyevx --evect vectors --erange values --N 5 --matrix tiny --draw 621"}) {
    const auto run = Folder().ksweep(fmt::format("reproduce -b {} --function {} --out case.c", *backend, subject));
    CHECK_CONTAINS(run.out, "it fails here");
  }
}

TEST_CASE("a sample of a less used routine has the same empty problems with every seed") {
  const auto cases_with = [](int seed, bool are_empty) {
    const auto sweep = Folder().results(fmt::format(
        "sweep -j 1 --function dggglm --max-size 9 --calling once --no-shrink -b cpu_blas:threads=1 --seed {}", seed));
    std::set<std::string> cases;
    for (const auto& record : sweep.of_type("case")) {
      const std::string text = record["case"] + " ";
      const auto is_zero = [&](const char* size) { return text.find(fmt::format("--{} 0 ", size)) != text.npos; };
      if ((is_zero("M") || is_zero("N") || is_zero("P")) == are_empty) cases.insert(text);
    }
    return cases;
  };
  const auto empty = cases_with(1, true);
  CHECK(empty.size() > 30);
  CHECK(empty == cases_with(2, true));
  CHECK(cases_with(1, false) != cases_with(2, false));
}

TEST_CASE("a sweep of sizes that bound each other is legal") {
  const auto sweep =
      Folder().results("sweep --function sorgqr,slarft,sstebz,slaswp --max-size 9 -b cpu_blas:threads=1");
  CHECK(sweep.status == 0);
  CHECK(sweep.totals().count("invalid") == 0);
  CHECK(sweep.totals()["pass"] > 2000);
}

TEST_CASE("the kinds of matrix that hide a fault do not crowd its finding") {
  const auto path = system_library("openblas-pthread/libopenblas.so.0");
  if (!path || !has_version("cpu_blas:library=" + *path, "OpenBLAS 0.3.21") || !can_run("grep -q avx2 /proc/cpuinfo"))
    return;
  const auto findings = [&](const std::string& options) {
    return Folder()
        .results(fmt::format("sweep --jobs 1 -b cpu_blas:threads=1,library={},env.OPENBLAS_CORETYPE=Haswell {}", *path,
                             options))
        .of_type("finding");
  };
  const std::string cause = findings("--function cgelq2 --max-size 9").at(0)["cause"];
  CHECK_CONTAINS(cause, "read past the end of A");
  for (const char* list : {"well-conditioned", "matrix is not"})
    CHECK_MESSAGE(cause.find(list) == std::string::npos, cause);
  // With Inf it hangs, which is another fault.
  const std::string finite =
      "well-conditioned,diagonal,identity,zero,block-diagonal,ill-conditioned,singular,low-rank,clustered,repeated,"
      "huge,tiny,subnormal";
  CHECK(findings("--function gelsd --nrhs 0,1 --max-size 5 --guard none --matrix " + finite).size() == 4);
}

TEST_CASE("a wrong value that needs a special matrix is not hidden in the finding of a crash") {
  const auto backend = netlib_backend();
  if (!backend) return;
  std::set<std::string> statuses;
  for (const auto& finding :
       Folder().results("sweep -j 1 --function slasyf --max-size 9 -b " + *backend).of_type("finding"))
    statuses.insert(finding["status"]);
  CHECK(statuses == std::set<std::string>{"crash", "fail"});
}

TEST_CASE("a workspace query that writes to a matrix does not pass") {
  const auto run = Folder().results("run --function sgels --M 1 --N 0 --nrhs 0,1 -j 1 --no-shrink -b cpu_blas:lapack=" +
                                    build_path("tests/eager_query.so").string());
  const auto cases = run.of_type("case");
  CHECK(cases.at(0)["status"] == "pass");
  CHECK(cases.at(1)["status"] == "crash");
  CHECK_CONTAINS(cases.at(1)["reason"], "during the workspace query");
}

TEST_CASE("a library with 64-bit integers is recognised, alone or beside another BLAS") {
  const auto path = system_library("openblas64-pthread/libopenblas64.so.0");
  if (!path) return;
  for (const char* key : {"library", "lapack"}) {
    const auto run =
        Folder().ksweep(fmt::format("run -b cpu_blas:threads=1,{}={} --function {} --N 7,30 --batch 2 --guard none",
                                    key, *path, table_functions()));
    CHECK_CONTAINS(run.out, "64-bit integers");
    CHECK_CONTAINS(run.out, "OK: 396 pass");
  }
}

TEST_CASE("neither a 64-bit integer of which only half was written, nor a changed size, passes") {
  const auto blas = system_library("openblas64-pthread/libopenblas64.so.0");
  if (!blas) return;
  const auto run =
      Folder().results("run --function dgetrf --M 1 --N 1 --lda 1:3 -j 1 --no-shrink -b cpu_blas:integers=64,lapack=" +
                       build_path("tests/careless_lapack.so").string() + ",library=" + *blas);
  const auto cases = run.of_type("case");
  CHECK(cases.at(0)["status"] == "pass");
  CHECK(cases.at(1)["status"] == "fail");
  CHECK_CONTAINS(run.out, "ipiv(0) is 0x7e7e7e7e00000001: only 32 of its 64 bits were written");
  CHECK(cases.at(2)["reason"] == "the argument N was changed");
}

TEST_CASE("a BLAS and a LAPACK are not taken for each other") {
  const Folder folder;
  const auto blas = system_library("blas/libblas.so.3");
  if (!blas) return;
  const auto none = folder.ksweep("run --function dgetrf -b cpu_blas:lapack=" + *blas);
  CHECK(none.status == 2);
  CHECK_CONTAINS(none.err, "defines no LAPACK routine");
  if (const auto lapack = system_library("lapack/liblapack.so.3"))
    CHECK_CONTAINS(folder.ksweep("run --function dgetrf -b cpu_blas:library=" + *lapack).err, "name it with lapack=");
  CHECK_CONTAINS(folder.ksweep("list cpu_blas dgetrf_npvt").out, "composed of dtrsm and dgemm");
}

TEST_CASE("an illegal case names its rule") {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"dgetrf --M 5 --lda 4", "lda must be at least 5"},
      {"dgetrf --M 5 --batch 2 --strideP 4", "strideP must keep the members of ipiv from overlapping"},
      {"dgetrf --batch 0", "batch must be at least 1"},
      {"dgetrs --matrix singular", "dgetrs takes no singular matrix"},
      {"dorgqr --M 3 --N 4", "K <= N <= M"},
      {"zgels --trans t", "trans must be"},
      {"dstebz --erange values --vl 2", "vl must be below vu"},
  };
  const Folder folder;
  for (const auto& [subject, rule] : cases) {
    const auto reason = folder.results(std::string("run --function ") + subject).of_type("case").at(0)["reason"];
    CHECK_CONTAINS(reason, rule);
  }
  CHECK(folder.results("run --function dsyev --N 2000000000").of_type("case").at(0)["status"] == "skipped");
}

TEST_CASE("solvers are timed and compared like any other function") {
  const auto backend = netlib_backend();
  if (!backend) return;
  const Folder folder;
  const auto run =
      folder.ksweep("run --function dgetrf,dsyevd,dlaswp --N 20 --time --out r.jsonl -b cpu_blas:threads=1 -b " +
                    *backend + ",label=netlib");
  CHECK_MESSAGE(run.status == 0, run.out);
  for (const auto& record : read_records(folder / "r.jsonl")) {
    if (record["type"] == "case") CHECK(std::stod(record["seconds"]) > 0);
  }
  CHECK(folder.ksweep("compare r.jsonl").status == 0);
}

TEST_CASE("a sweep in host memory gives a solver long batches only at small sizes") {
  const auto sweep = Folder().results("sweep --function dpotf2 --no-shrink -b cpu_blas:threads=1");
  const auto count = [&](std::string_view size, std::string_view batch) {
    return std::ranges::count_if(sweep.of_type("case"), [&](const Record& record) {
      const std::string text = record["case"];
      return text.find(size) != std::string::npos && text.find(batch) != std::string::npos;
    });
  };
  CHECK(count("--N 17 ", "--batch 9") > 0);
  CHECK(count("--N 131 ", "--batch 2") > 0);
  CHECK(count("--N 131 ", "--batch 9") == 0);
}

TEST_CASE("a sweep finds that OpenBLAS 0.3.21 inverts subnormal pivots, and its baseline expects that") {
  if (!has_version("cpu_blas", "OpenBLAS 0.3.21")) return;
  const Folder folder;
  const std::string arguments = "sweep --function sgetrf --max-size 9 -b cpu_blas:threads=1";
  const auto sweep = folder.results(arguments);
  REQUIRE(sweep.of_type("finding").size() == 1);
  CHECK_CONTAINS(sweep.of_type("finding")[0]["summary"], "matrix is subnormal");
  CHECK_CONTAINS(folder.ksweep(arguments + " --baseline openblas").out, "\nOK: ");
}

}  // namespace ksweep::test
