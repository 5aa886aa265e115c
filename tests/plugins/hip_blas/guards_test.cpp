// Guards, sanitizers and repeated calls on a GPU, with faults that the stand-in plants.
#include "plugins/hip_blas/amd_machine.hpp"

namespace ksweep::test {
namespace {

std::string planted(const std::string& fault) { return ":env.STAND_IN_STRAY=" + fault; }

// Of each case, in order; empty if it passed.
std::vector<std::string> reasons_in(const Result& result) {
  std::vector<std::string> reasons;
  for (const auto& record : result.of_type("case")) reasons.push_back(record["reason"]);
  return reasons;
}

using Reasons = std::vector<std::string>;
const std::string both_sides = "run --function saxpy --N 3 --guard end,start --no-shrink";

TEST_CASE_FIXTURE(AmdMachine, "a fault on the device names its operand, side and kind") {
  if (!is_ready) return;
  const auto reasons = [&](const std::string& fault) { return reasons_in(on_rocm(6, both_sides, planted(fault))); };
  CHECK(reasons("r 1 11") == Reasons{"", ""});
  CHECK(reasons("r 1 12") == Reasons{"the device faulted on a read past the end of y", ""});
  CHECK(reasons("r 0 -1") == Reasons{"", "the device faulted on a read before the start of x"});
  CHECK(reasons("w 1 8192") == Reasons{"the device faulted on a write 2,046 elements past the end of y", ""});
  CHECK(reasons("w 0 -16384") == Reasons{"", "the device faulted on a write 4,096 elements before the start of x"});
  CHECK(reasons("w 1 -9000000000") ==
        Reasons(2, "the device faulted on an access more than 2 MiB before the start of y"));
}

TEST_CASE_FIXTURE(AmdMachine, "the operand is named even if the runtime aborts") {
  if (!is_ready) return;
  CHECK(reasons_in(on_rocm(6, both_sides, planted("r 1 12,env.STAND_IN_ABORTS=1"))) ==
        Reasons{"SIGABRT on a read past the end of y", ""});
}

TEST_CASE_FIXTURE(AmdMachine, "--align aligns, and a fault in no guard is blamed on no operand") {
  if (!is_ready) return;
  const auto result = on_rocm(6, "run --function saxpy --N 3 --align element,16,256 --no-shrink", planted("a 0 256"));
  CHECK(result.totals() == StatusCounts{{"crash", 2}, {"pass", 1}});
  CHECK_CONTAINS(reasons_in(result)[0], "the device was lost");
  CHECK(on_rocm(6, "run --function saxpy --N 3 --align 16", planted("a 0 16")).status == 0);
}

TEST_CASE_FIXTURE(AmdMachine, "a sweep gives one finding for a stray write, and skips its cases") {
  if (!is_ready) return;
  const auto result =
      on_rocm(6, "sweep --function saxpy --max-size 5 --batch 1 --batching strided --incy 1", planted("w 1 1048576"));
  CHECK_CONTAINS(result.out, "Findings\n  saxpy: write past the end of y");
  CHECK_CONTAINS(result.out, "it matches a known crash");
}

TEST_CASE_FIXTURE(AmdMachine, "a runtime that cannot map memory keeps the canaries, and the verdict says so") {
  if (!is_ready) return;
  const auto result = on_rocm(6, "run --function saxpy --N 3 --no-shrink", planted("w 1 12,env.STAND_IN_MAPS=no"));
  CHECK(result.totals() == StatusCounts{{"fail", 1}});
  CHECK_CONTAINS(result.out, "canaries and no guard pages");
  CHECK(on_rocm(6, "run --function saxpy --N 3", planted("r 1 12,guards=canaries")).status == 0);
}

TEST_CASE_FIXTURE(AmdMachine, "matrices of more than 2^31 elements cost little, and show an index that overflows") {
  if (!is_ready) return;
  const std::string run = "run --function sger --order column --M 3 --N 5 --no-shrink";
  CHECK(on_rocm(6, run + " --lda 1000000007 --offA 0,3 --guard end,start").totals() == StatusCounts{{"pass", 4}});
  CHECK(on_rocm(6, run + " --calling far-apart").totals() == StatusCounts{{"pass", 1}});
  const auto result = on_rocm(6, run + " --calling once,far-apart", ":env.STAND_IN_SGER=overflows");
  CHECK(result.totals() == StatusCounts{{"pass", 1}, {"crash", 1}});
  CHECK_CONTAINS(result.out, "before the start of A (with --lda 1073745920)");
}

TEST_CASE_FIXTURE(AmdMachine, "far-apart cases share their memory, unless the device has little to spare") {
  if (!is_ready) return;
  const auto blocks_taken = [&](const std::string& gibibytes) {
    CHECK(on_rocm(6, "run --function sger --order column --M 3 --N 5,6,7 --calling far-apart",
                  fmt::format(":env.STAND_IN_GIB={0},env.STAND_IN_BLOCKS={0}.txt", gibibytes))
              .totals() == StatusCounts{{"pass", 3}});
    return read_file(folder / (gibibytes + ".txt"));
  };
  CHECK(blocks_taken("80") == "16 ");
  CHECK(blocks_taken("24") == "16 16 16 ");
  CHECK(blocks_taken("12") == "8 8 8 ");
}

TEST_CASE_FIXTURE(AmdMachine, "a write into a guard is not blamed on a later case too") {
  if (!is_ready) return;
  CHECK(reasons_in(on_rocm(6, "run --function saxpy --N 4,3 --no-shrink", planted("w 1 20"))) ==
        Reasons{"the device faulted on a write 2 elements past the end of y",
                "the device faulted on a write 3 elements past the end of y"});
}

TEST_CASE_FIXTURE(AmdMachine, "a sweep finds bits that vary on real data, as a trait") {
  if (!is_ready) return;
  const std::string varies = ":env.STAND_IN_SGER=varies";
  const std::string run = "run --function sger --M 20 --N 20 --calling twice,on-real-data";
  const auto cases = on_rocm(6, run, varies).of_type("case");
  REQUIRE(cases.size() == 2);
  CHECK(cases[0]["trait"].empty());
  CHECK(cases[1]["status"] == "pass");
  CHECK_CONTAINS(cases[1]["trait"], "other bits");
  CHECK(on_rocm(6, run).of_type("case")[1]["trait"].empty());
  CHECK_CONTAINS(on_rocm(6, "sweep --function sger --M 120 --N 120 --batch 1", varies).out, "other bits");
}

TEST_CASE_FIXTURE(AmdMachine, "every kind of function can be called in the ways of a GPU") {
  if (!is_ready) return;
  const auto result = on_rocm(
      6, "run --function dgetrf,zgesvd,saxpy,cgbmv,gemm_hss,ztrsm --M 5 --N 5 --calling on-real-data,far-apart");
  CHECK(result.totals() == StatusCounts{{"pass", 12}});
}

TEST_CASE_FIXTURE(AmdMachine, "compute-sanitizer's reports fail their case, and its remarks do not") {
  if (!is_ready) return;
  const auto reasons_after = [&](const std::string& printed) {
    folder.write("printed", printed);
    return reasons_in(on_rocm(6, "run --function saxpy --N 3 --no-shrink", planted("p 0 0")));
  };
  CHECK(reasons_after("========= COMPUTE-SANITIZER\n========= Program hit cudaErrorInvalidValue (error 1) on a call\n"
                      "=========     Saved host backtrace\n========= ERROR SUMMARY: 1 error\n") == Reasons{""});
  CHECK(reasons_after("========= Invalid __global__ read of size 16 bytes\n=========     at k+0x370 in k.cu:34\n"
                      "=========     by thread (0,7,0) in block (0,1,0)\n") ==
        Reasons{"compute-sanitizer: Invalid __global__ read of size 16 bytes, at k.cu:34"});
  CHECK(reasons_after("========= Error: Race reported between Write access at k+0x3f0 in k.cu:40\n"
                      "=========     and Read access at k+0x430 in k.cu:44 [1152 hazards]\n") ==
        Reasons{"compute-sanitizer: Race reported in shared memory, at k.cu:40"});
  CHECK(reasons_after("========= Barrier error detected. Divergent thread(s) in warp.\n=========     at k+0x70\n") ==
        Reasons{"compute-sanitizer: Barrier error detected. Divergent thread(s) in warp."});
}

}  // namespace
}  // namespace ksweep::test
