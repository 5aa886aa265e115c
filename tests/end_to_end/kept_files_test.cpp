// Commands that choose their own files' names replace only what they wrote.
#include "plugins/kernels/kernels.hpp"

namespace ksweep::test {

TEST_CASE("make-ktest replaces its own unchanged files, and no others") {
  if (!has_backend(builtin)) return;
  for (const std::string name : {"gemm.cl", "ktest.cpp"}) {
    const Folder folder;
    folder.write(name, "mine");
    const auto refused = folder.ksweep("make-ktest -f sgemm");
    CHECK(refused.status == 1);
    CHECK_CONTAINS(refused.err, name + " would be replaced");
    CHECK(folder.shell("cat *").out == "mine");

    std::filesystem::remove(folder / name);
    CHECK(folder.ksweep("make-ktest -f sgemm").status == 0);
    CHECK(folder.ksweep("make-ktest -f dgemm").status == 0);
    const auto edited = "// tuned\n" + read_file(folder / name);
    folder.write(name, edited);
    CHECK(folder.ksweep("make-ktest -f sgemm").status == 1);
    CHECK(read_file(folder / name) == edited);
  }
}

TEST_CASE("make-ktest leaves its inputs alone") {
  if (!has_backend(builtin)) return;
  const Folder folder;
  const auto source = read_file(source_path("examples/kernels/edge_bug.cl"));
  folder.write("gemm.cl", source);
  folder.write("k.toml", with(read_file(source_path("examples/kernels/edge_bug.toml")), "edge_bug.cl", "gemm.cl"));
  const std::string command = "make-ktest -f sgemm --order column -b opencl_blas:kernel=k.toml";
  CHECK(folder.ksweep(command).status == 1);
  CHECK(read_file(folder / "gemm.cl") == source);

  CHECK(folder.shell("ksweep " + command + " --cl other.cl && mv other.cl gemm.cl").status == 0);
  CHECK_CONTAINS(folder.ksweep(command).err, "gemm.cl is the kernel's own source");

  folder.write("ktest_report.dat", "Failed cases:\n--function sgemm\n");
  CHECK_CONTAINS(folder.ksweep("make-ktest --verify ktest_report.dat --kernels-only").err, "is an input");
}

TEST_CASE("a recording with no calls leaves the earlier one") {
  const Folder folder;
  folder.write("calls.txt", "--function sdot\n");
  CHECK_CONTAINS(folder.ksweep("record --out calls.txt -- true").err, "calls.txt is left as it was");
  CHECK(folder.shell("cat *").out == "--function sdot\n");
}

}  // namespace ksweep::test
