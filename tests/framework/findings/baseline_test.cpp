#include <fmt/format.h>

#include "support/program.hpp"

namespace ksweep::test {
namespace {

std::string sweep_of(const std::string& planted) {
  return fmt::format("sweep --jobs 1 --function sgemm --max-size 17 {} ", backend_with(planted));
}

}  // namespace

TEST_CASE("with a baseline, only a change fails") {
  const Folder folder;
  CHECK(folder.ksweep(sweep_of("k-tail+reads-past-c") + "--write-baseline known.toml").status == 1);
  CHECK_CONTAINS(read_file(folder / "known.toml"), "when = [\"transA is t or c\", \"K % 4 = 1\"]");

  const auto same = folder.results(sweep_of("k-tail+reads-past-c") + "--baseline known.toml --seed 2");
  CHECK_MESSAGE(same.status == 0, same.out);
  CHECK(same.totals()["fail"] > 0);
  for (const auto& finding : same.of_type("finding")) CHECK(finding["known"] == "true");

  const auto worse = folder.ksweep(sweep_of("k-tail+reads-past-c+beta-0-reads-c") + "--baseline known.toml");
  CHECK(worse.status == 1);
  CHECK_CONTAINS(worse.out, "Findings: 2 new\n  sgemm: wrong value (NaN) when");
  CHECK_CONTAINS(worse.out, "\n  known: 1 fault that the baseline expects, in sgemm\n");

  const auto fixed = folder.ksweep(sweep_of("k-tail") + "--baseline known.toml --write-baseline known.toml");
  CHECK(fixed.status == 1);
  CHECK_CONTAINS(fixed.out, "unexpected pass: sgemm no longer has the stray read");
  CHECK(folder.ksweep(sweep_of("k-tail") + "--baseline known.toml").status == 0);
}

TEST_CASE("failures whose cause was not looked for excuse only their like") {
  const Folder folder;
  CHECK(folder.ksweep(sweep_of("k-tail") + "--no-shrink --write-baseline known.toml").status == 1);
  const auto same = folder.ksweep(sweep_of("k-tail") + "--baseline known.toml");
  CHECK_MESSAGE(same.status == 0, same.out);
  CHECK(folder.ksweep(sweep_of("k-tail+beta-0-reads-c") + "--baseline known.toml").status == 1);
}

TEST_CASE("an entry applies only to its own kernels") {
  const Folder folder;
  const std::string entry =
      "format = 1\n[[known]]\nfunction = 'gemm'\nsymptom = 'wrong value'\nwhen = ['transA is not n', 'K%4=1']\n";
  folder.write("anywhere.toml", entry);
  folder.write("elsewhere.toml", entry + "kernels = 'another processor'\n");
  CHECK(folder.ksweep(sweep_of("k-tail") + "--baseline anywhere.toml").status == 0);
  CHECK(folder.ksweep(sweep_of("k-tail") + "--baseline elsewhere.toml").status == 1);
  CHECK(folder.ksweep(sweep_of("none") + "--baseline anywhere.toml").status == 1);
  CHECK(folder.ksweep(sweep_of("none") + "--baseline elsewhere.toml").status == 0);
}

TEST_CASE("an entry may name several kernels, and an update changes only those that ran") {
  const auto openblas = system_library("openblas-pthread/libopenblas.so.0");
  if (!openblas || !can_run("grep -q sse4_2 /proc/cpuinfo")) return;
  const Folder folder;
  const auto run = "run --function sgemm --baseline a.toml --write-baseline a.toml -b cpu_blas:library=" + *openblas +
                   ",env.OPENBLAS_CORETYPE=";
  folder.write(
      "a.toml",
      "format = 1\n[[known]]\nkernels = ['Nehalem', 'Core2', 'Zen']\nfunction = 'sgemm'\nsymptom = 'crash'\n"
      "case = '--function sgemm'\n[[known]]\nkernels = ['Zen', 'Nehalem']\nfunction = 'dgemm'\nsymptom = 'hang'\n");
  CHECK(folder.ksweep(run + "Prescott").status == 0);
  CHECK_CONTAINS(folder.ksweep(run + "Nehalem").out, "unexpected pass: sgemm");
  CHECK_CONTAINS(read_file(folder / "a.toml"), "kernels = [\"Core2\", \"Zen\"]\nfunction = 'sgemm'");
  CHECK_CONTAINS(read_file(folder / "a.toml"), "kernels = ['Zen', 'Nehalem']\nfunction = 'dgemm'");
}

TEST_CASE("an entry is scoped to kernels only once others are seen to lack its fault") {
  const auto openblas = system_library("openblas-pthread/libopenblas.so.0");
  if (!openblas || !can_run("grep -q avx2 /proc/cpuinfo") || !has_version("cpu_blas:library=" + *openblas, "0.3.21"))
    return;
  const Folder folder;
  const auto sweep = [&](const std::string& flags, const std::string& kernels) {
    return folder.ksweep(fmt::format(
        "sweep -j 1 --function dsdot,dnrm2 --max-size 65 {} -b cpu_blas:threads=1,library={},env.OPENBLAS_CORETYPE={}",
        flags, *openblas, kernels));
  };
  sweep("--write-baseline a.toml", "Haswell");
  CHECK(read_file(folder / "a.toml").find("\nkernels") == std::string::npos);
  CHECK(sweep("--baseline a.toml", "Prescott").status == 0);  // whose dsdot is right

  for (const char* kernels : {"Nehalem", "Prescott"}) sweep("--write-baseline a.toml", kernels);
  const auto text = read_file(folder / "a.toml");
  INFO(text);
  CHECK_CONTAINS(text, "seen_on = [\"Haswell\", \"Nehalem\", \"Prescott\"]");
  CHECK_CONTAINS(text, "kernels = [\"Haswell\", \"Nehalem\"]");
  const auto elsewhere = sweep("--baseline a.toml", "Prescott");
  CHECK(elsewhere.status == 0);
  CHECK_CONTAINS(elsewhere.out, "the baseline has 1 entry for other kernels than Prescott");
  CHECK(sweep("--baseline a.toml", "Nehalem").status == 0);
}

TEST_CASE("an entry that names a condition of the call applies where the backend has fixed it") {
  const Folder folder;
  folder.write("a.toml",
               "format = 2\n[[known]]\nfunction = 'sgemm'\nsymptom = 'wrong value'\nwhen = ['transA is not n', "
               "'K % 4 = 1', 'interface is cblas']\ncase = '--function sgemm --transA t --K 1 --interface cblas'\n");
  CHECK(folder.ksweep(sweep_of("k-tail") + "--baseline a.toml").status == 0);
}

TEST_CASE("a function that vanishes or is declined is lost coverage") {
  const Folder folder;
  const auto plugin = " -b " + build_path("tests/misbehaving.so").string();
  folder.write("a.toml", "format = 1\n[[coverage]]\nfunctions = ['sgemv', 'dgemv']\n");
  CHECK(folder.ksweep("sweep --function sgemv --max-size 4 --baseline a.toml" + plugin).status == 0);
  const auto vanished = folder.ksweep("sweep --max-size 4 --baseline a.toml" + plugin);
  CHECK(vanished.status == 1);
  CHECK_CONTAINS(vanished.out, "lost coverage: dgemv no longer runs");
  CHECK_CONTAINS(folder.ksweep("run --function sgemv --M 3 --baseline a.toml" + plugin + ":fault=decline").out,
                 "lost coverage: sgemv");
}

TEST_CASE("a mistake in a baseline is named with its line") {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"[[known]]\n", "has no `format`"},
      {"format = 3\n", "a.toml:1: the baseline has format 3"},
      {"format = 1\n[[known]]\nfunction = 'sgem'\nsymptom = 'crash'\n", "a.toml:2: unknown function 'sgem'"},
      {"format = 1\n[[known]]\nfunction = 'sgemm'\nsymptom = 'crahs'\n", "a.toml:4: unknown symptom"},
      {"format = 1\n[[known]]\nfunction = 'sgemm'\nsymptom = 'crash'\nwhen = ['Q = 1']\n",
       "a.toml:5: unknown option 'Q'"},
      {"format = 1\n[[known]]\nfunction = 'sgemm'\nsymptom = 'crash'\nwhen = ['order > row']\n",
       "a.toml:5: only integers"},
      {"format = 1\n[[known]]\nfunction = 'sgemm'\nsymptom = 'crash'\nwhen = ['M % 0 = 1']\n", "a.toml:5: a modulus"},
      {"format = 1\n[[known]]\nfunction = 'sgemm'\nsymptom = 'crash'\ncase = '--function dgemm'\n",
       "a.toml:5: the case is not"},
  };
  const Folder folder;
  for (const auto& mistake : mistakes) {
    folder.write("a.toml", mistake.first);
    const auto run = folder.ksweep("run --function sgemm --baseline a.toml");
    CHECK(run.status == 2);
    CHECK_CONTAINS(run.err, mistake.second);
  }
}

}  // namespace ksweep::test
