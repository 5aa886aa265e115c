// The real AMD plugin, on the libraries of stand_in/.
#include <fmt/format.h>

#include "plugins/hip_blas/amd_machine.hpp"

namespace ksweep::test {
namespace {

void check_all_pass(const Result& result, size_t count) {
  INFO(result.out, result.err);
  CHECK(result.status == 0);
  CHECK(result.totals() == std::map<std::string, size_t>{{"pass", count}});
}

void check_refused(const Result& result, const std::string& reason) {
  CHECK(result.status != 0);
  CHECK_CONTAINS(result.err, reason);
  CHECK(result.of_type("case").empty());
}

TEST_CASE_FIXTURE(AmdMachine, "ktest passes") {
  if (!is_ready) return;
  const auto result = on_rocm(6, "run ktest");
  CHECK_MESSAGE(result.status == 0, result.out, result.err);
  CHECK(result.totals() == std::map<std::string, size_t>{{"pass", 3254}, {"invalid", 72}});
}

TEST_CASE_FIXTURE(AmdMachine, "sweeps of the solvers and of BLAS pass, on each release") {
  if (!is_ready) return;
  for (const auto& [release, selection] : {std::pair{7, "solvers --max-size 5"},
                                           {6, "solvers --max-size 2"},
                                           {5, "dpotrf,zgesvd,sgels,strmm --max-size 3"},
                                           {6, "blas --max-size 2"},
                                           {7, "gemm_hss,gemm_i8ii,ztrmm --max-size 3"}}) {
    const auto result = on_rocm(release, fmt::format("sweep --function {}", selection));
    CHECK_MESSAGE(result.status == 0, result.out, result.err);
    CHECK_MESSAGE(lines_of(result.out).back().starts_with("OK: "), result.out);
  }
}

TEST_CASE_FIXTURE(AmdMachine, "batched potrs has an info for each member") {
  if (!is_ready) return;
  check_all_pass(on_rocm(6, "run --function dpotrs --N 4 --nrhs 1 --batch 5,2,64,1000"), 4);
}

TEST_CASE_FIXTURE(AmdMachine, "Jacobi's methods take their settings, and adjacent batches are one call") {
  if (!is_ready) return;
  const auto limited = on_rocm(6, "run --function dsyevj --N 6 --max_sweeps 1,100 --no-shrink");
  CHECK(limited.totals() == std::map<std::string, size_t>{{"unchecked", 1}, {"pass", 1}});
  const auto batches =
      on_rocm(6, "run --function dsyevj,zgesvdj --N 6 --batch 3 --gap 0,1 --left_svect all --right_svect all");
  check_all_pass(batches, 4);
  for (const auto& record : batches.of_type("case"))
    CHECK(record["composed"].empty() == (record["case"].find("--gap 0") != std::string::npos));
}

TEST_CASE_FIXTURE(AmdMachine, "an unblocked routine gets the blocked one's info") {
  if (!is_ready) return;
  check_all_pass(on_rocm(6, "run --function dorg2r,zunm2r,dsytd2 --M 5 --N 4 --batch 1,2"), 6);
}

TEST_CASE_FIXTURE(AmdMachine, "larft gets HIP's enums") {
  if (!is_ready) return;
  check_all_pass(on_rocm(7, "run --function slarft,zlarft --N 6 --K 3 --direct forward,backward --storev column,row"),
                 8);
}

TEST_CASE_FIXTURE(AmdMachine, "a workspace has exactly the size that the library means") {
  if (!is_ready) return;
  const auto check_size = [&](int release, const std::string& settings) {
    for (const char* function : {"getrf -m 9", "potrf -n 9", "potri -n 9", "geqrf -m 9", "gebrd -m 9", "gesv -n 9",
                                 "gesvd -m 9", "sytrf -n 9", "heevd -n 9", "heev -n 9", "hegv -n 9", "ungqr -n 9"}) {
      INFO(release, " ", std::string(function));
      const auto result = on_rocm(release, fmt::format("rocsolver-bench -r z --mem_query 1 -f {}", function), settings);
      CHECK_CONTAINS("\n" + result.out + result.err, "\n640 bytes");
    }
  };
  for (const int release : {5, 6, 7}) check_size(release, "");
  check_size(7, ":env.HIPSOLVER_BUFFERSIZE_RETURN_BYTES=1");
}

TEST_CASE_FIXTURE(AmdMachine, "NVIDIA's limits do not apply") {
  if (!is_ready) return;
  check_all_pass(on_rocm(6, "run --function dgebrd --M 3 --N 7"), 1);
  check_all_pass(on_rocm(6, "run --function cgesvd --M 3 --N 7 --left_svect none,all --right_svect none,some,all"), 6);
  check_all_pass(on_rocm(6, "run --function dgels --M 3,9 --N 7 --nrhs 2 --trans n,t --batch 1,3"), 8);
}

TEST_CASE_FIXTURE(AmdMachine, "NVIDIA's excuses do not apply") {
  if (!is_ready) return;
  const auto result =
      on_rocm(6, "run --function dpotrf --uplo upper --N 4 --batch 2 --no-shrink", ":env.STAND_IN_SPOILS=1");
  CHECK_MESSAGE(result.totals()["fail"] == 1, result.out);
}

TEST_CASE_FIXTURE(AmdMachine, "a case says whether it was a loop or another routine") {
  if (!is_ready) return;
  const auto composition = [&](const std::string& options) {
    const auto result = on_rocm(6, "run --N 4 --function " + options);
    check_all_pass(result, 1);
    return result.of_type("case").at(0)["composed"];
  };
  CHECK(composition("dpotrs --nrhs 3 --batch 2").empty());
  CHECK(composition("dgesv --nrhs 1").empty());
  CHECK(composition("dgetrf --M 5 --batch 2") == "a loop over hipsolverDnDgetrf");
  CHECK(composition("dposv --nrhs 1") == "hipsolverDnDpotrf then hipsolverDnDpotrs");
  CHECK(composition("dsyev") == "hipsolverDnDsyevj");
  CHECK(composition("dgetri_outofplace") == "hipblasDgetriBatched, on a batch of one");
  CHECK_CONTAINS(composition("zgemv --M 4 --order row --transA c"), "conjugated on the host");
}

TEST_CASE_FIXTURE(AmdMachine, "a composed solver keeps the info of its factorisation") {
  if (!is_ready) return;
  check_all_pass(on_rocm(6, "run --function dposv --N 3 --nrhs 0,1 --batch 1,2 --matrix singular,indefinite"), 8);
}

TEST_CASE_FIXTURE(AmdMachine, "flushing 16-bit subnormals is a trait of gfx90a alone") {
  if (!is_ready) return;
  const std::string gemms =
      "run --function hgemm,gemm_hhs,gemm_hss,gemm_bbs,gemm_bss --M 9 --N 9 --K 9 --data extreme-subnormal --no-shrink";
  check_all_pass(on_rocm(6, gemms), 5);
  check_all_pass(on_rocm(6, gemms, ":env.STAND_IN_FLUSHES=1,env.STAND_IN_TARGET=gfx90a"), 5);
  CHECK(on_rocm(6, gemms, ":env.STAND_IN_FLUSHES=1").totals()["fail"] > 0);
}

TEST_CASE_FIXTURE(AmdMachine, "a run names the target, and the libraries that compute") {
  if (!is_ready) return;
  const auto result = on_rocm(6, "run --function sgemm --M 2 --N 2 --K 2", ":device=gfx942");
  check_all_pass(result, 1);
  for (const char* part : {"hipBLAS 2.2", "over rocBLAS 4.2.0", "over rocSOLVER 3.26.0", "Stand-in GPU (gfx942"})
    CHECK_CONTAINS(result.out, part);
}

TEST_CASE_FIXTURE(AmdMachine, "a library that is installed but does not load is an error") {
  const std::string empty_gemm = "run --function sgemm --M 0 --N 0 --K 0";
  check_refused(run(stand_in("other_rocm"), empty_gemm), "libhipblas.so does not load: libamdhip64.so.99: cannot open");

  fs::create_directory(folder / "damaged");
  folder.write("damaged/libhipsolver.so", std::string(100, '?'));
  const auto folders = fmt::format("{}:{}", (folder / "damaged").string(), stand_in("rocm6").string());
  check_refused(run(folders, empty_gemm), "invalid ELF header");
  if (is_ready) check_all_pass(run(folders, empty_gemm, ":solver=none"), 1);
}

TEST_CASE_FIXTURE(AmdMachine, "a second HIP runtime is refused") {
  const auto folders = fmt::format("{}:{}", stand_in("other_rocm").string(), stand_in("other_runtime").string());
  check_refused(run(folders, "run --function sgemm --M 2 --N 2 --K 2"), "a second HIP runtime");
}

TEST_CASE_FIXTURE(AmdMachine,
                  "the verdict says that our own kernels stood in for hipBLAS, unless they were asked for") {
  const std::string empty_gemm = "run --function sgemm --M 0 --N 0 --K 0";
  const std::string fallback = "ksweep's own kernels, since hipBLAS is not installed";
  const auto unasked = run(stand_in("runtime"), empty_gemm);
  if (unasked.out.find("libhipblas") != std::string::npos) return;  // this machine has the real one
  CHECK_CONTAINS(lines_of(unasked.out).back(), fallback);
  CHECK(run(stand_in("runtime"), empty_gemm, ":provider=builtin").out.find(fallback) == std::string::npos);
  check_refused(run(stand_in("runtime"), empty_gemm, ":provider=hipblas"), "libhipblas.so");
}

}  // namespace
}  // namespace ksweep::test
