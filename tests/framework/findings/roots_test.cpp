// One entry for each root cause, the worst first.
#include <regex>
#include <set>

#include "backends.hpp"

namespace ksweep::test {
namespace {

std::string inheriting_sweep(const std::string& faults, const std::string& functions = "dcopy,daxpy,ddot") {
  return "sweep -j 1 --function " + functions +
         " --max-size 33 --calling once -b cpu_blas:library=" + build_path("tests/inheriting.so").string() +
         ",env.FAULT=:" + faults + ": ";
}

template <class Run>
std::set<std::string> roots_in(const Run& run) {
  std::set<std::string> roots;
  for (const auto& finding : run.of_type("finding")) roots.insert(finding["root"]);
  return roots;
}

}  // namespace

TEST_CASE("a fault that other routines inherit is one entry, under the routine that has it") {
  const auto sweep = Folder().results(inheriting_sweep("copy-reads:dot-copies"));
  INFO(sweep.out);
  REQUIRE(sweep.of_type("finding").size() == 3);
  REQUIRE(roots_in(sweep).size() == 1);
  CHECK(roots_in(sweep).begin()->starts_with("dcopy-"));
  CHECK(sweep.of_type("finding")[0]["severity"] == "stray read");
  CHECK_CONTAINS(sweep.out, "\n  dcopy: read past the end of x when N % 4 = 1 and incx = 1;");
  CHECK_CONTAINS(sweep.out, "also reached through daxpy and ddot\n");
}

TEST_CASE("two routines that misuse a sound one have two faults, though they crash at one instruction") {
  const auto sweep = Folder().results(inheriting_sweep("careless"));
  CHECK_MESSAGE(roots_in(sweep).size() == 2, sweep.out);
}

TEST_CASE("a routine inherits a wrong value from the one that it is built on, but only under the same rule") {
  const auto shared = Folder().results(inheriting_sweep("wide-dot", "dsdot,sdsdot"));
  CHECK_MESSAGE(roots_in(shared).size() == 1, shared.out);
  CHECK_CONTAINS(shared.out, "also reached through sdsdot\n");
  const auto apart = Folder().results(inheriting_sweep("dsdot-alone:sdsdot-alone", "dsdot,sdsdot"));
  CHECK_MESSAGE(roots_in(apart).size() == 2, apart.out);
}

TEST_CASE("precisions that exit with the same words have one fault, whatever their rules") {
  CHECK(roots_in(Folder().results(inheriting_sweep("exits", "sscal,dscal"))).size() == 1);
  CHECK(roots_in(Folder().results(inheriting_sweep("exits:other-words", "sscal,dscal"))).size() == 2);
}

TEST_CASE("a baseline's case that exits may pass on a machine with more memory, but not all such cases") {
  const Folder folder;
  folder.ksweep(inheriting_sweep("exits", "dscal") + "--write-baseline a.toml");
  check_status(folder.ksweep(inheriting_sweep("exits:more-memory", "dscal") + "--baseline a.toml"), 0);
  CHECK_CONTAINS(folder.ksweep(inheriting_sweep("none", "dscal") + "--baseline a.toml").out, "unexpected pass");
}

TEST_CASE("the precisions of a fault are one entry, other faults have their own, and the worst comes first") {
  const Folder folder;
  const auto sweep = folder.results("sweep -j 1 --function sgemm,dgemm --max-size 9 --calling once " +
                                    backend_with("reads-past-c+k-tail+beta-0-reads-c"));
  INFO(sweep.out);
  CHECK(sweep.of_type("finding").size() == 6);
  CHECK(roots_in(sweep).size() == 3);
  const auto entries = sweep.out.substr(sweep.out.find("Findings: 3, the worst first\n Wrong answers\n"));
  CHECK(entries.find("K % 4 = 1") < entries.find(" Reads outside an operand\n  sgemm: read past the end of C"));
  CHECK(entries.find("smallest") == std::string::npos);
  for (const auto& line : lines_of(entries))
    CHECK_MESSAGE((line.size() <= 100 || line.starts_with("    repeat: ") || line.starts_with("FAILED")), line);
}

TEST_CASE("a long list of entries names the precisions by their letters, and keeps each case to repeat") {
  if (!system_library("liblapacke.so.3") || !has_version("cpu_blas", "OpenBLAS 0.3.21")) return;
  const auto out = Folder()
                       .ksweep(
                           "sweep -j 1 --max-size 3 --calling once --function "
                           "snrm2,dnrm2,drotg,sgetri,dgetri,ssytrf,sgeqlf,sgelqf,sgelsd,slarf,sscal"
                           " -b cpu_blas:threads=1")
                       .out;
  CHECK_CONTAINS(out, "\nTraits: 1 legitimate difference, which a sweep of sscal shows\n");
  CHECK(std::regex_search(out, std::regex("\n  sgelsd: hang [^\n]*; in s[^\n]*\n    repeat: ")));
  CHECK_CONTAINS(out, "\n  snrm2 (and d): wrong value when incx < 0\n    result: got 0, expected ");
  CHECK_CONTAINS(out,
                 "\n  sgelqf: refusal when M = 0, either when workspace is queried or through LAPACKE without _work\n  "
                 "  repeat: ");
}

TEST_CASE("netlib's two hangs in cgemv each get their own rule, so that few cases are skipped or waited for") {
  const auto netlib = system_library("blas/libblas.so.3");
  if (!netlib || !has_version("cpu_blas:library=" + *netlib, "3.11.0")) return;
  const auto sweep = Folder().results("sweep -j 1 --function cgemv -b cpu_blas:library=" + *netlib);
  CHECK_CONTAINS(sweep.out, "cgemv: hang when order is row and transA is c and M = 0");
  CHECK_MESSAGE(sweep.out.find("not looked for") == std::string::npos, sweep.out);
}

TEST_CASE("the same inputs with different outputs are a diagnosis of their own") {
  const auto sweep = Folder().results("sweep --function ddot --max-size 33 --calling once" + worsening("often"));
  REQUIRE_MESSAGE(sweep.of_type("finding").size() == 1, sweep.out);
  CHECK(sweep.of_type("finding")[0]["cause"] == "different outputs from the same inputs in 25% of cases");
}

TEST_CASE("a baseline expects a rare case of a known fault in a further routine, but no frequent one and no other") {
  const Folder folder;
  folder.ksweep(inheriting_sweep("copy-reads") + "--write-baseline a.toml");
  for (const std::string same : {"dot-seldom-copies", "dot-seldom-copies-its-own"}) {
    const auto rare = folder.ksweep(inheriting_sweep("copy-reads:" + same) + "--baseline a.toml --seed 2");
    check_status(rare, 0);
    CHECK_CONTAINS(rare.out, "a few failures of ddot match no entry");
  }
  for (const std::string other : {"dot-copies", "dot-seldom-wrong"})
    check_status(folder.ksweep(inheriting_sweep("copy-reads:" + other) + "--baseline a.toml --seed 2"), 1);
}

}  // namespace ksweep::test
