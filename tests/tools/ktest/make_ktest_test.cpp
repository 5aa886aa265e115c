// The command: its flags, its file of settings, and the same-kernel check. Nothing here builds a program.
#include "plugins/kernels/kernels.hpp"

namespace ksweep::test {
namespace {

// The case, as the program's header gives it.
std::string case_of(const Folder& folder, const std::string& arguments) {
  const auto result = folder.ksweep("make-ktest " + arguments);
  REQUIRE_MESSAGE(result.status == 0, result.err);
  const auto line = lines_of(read_file(folder / "ktest.cpp")).at(1);
  return line.substr(line.find("--function"));
}

TEST_CASE("a link named make-ktest writes the kernel and the program") {
  if (!has_backend(builtin)) return;
  const Folder folder;
  const auto result = folder.shell("ln -s \"$(command -v ksweep)\" make-ktest && ./make-ktest -f Ssyr2k");
  CHECK(result.status == 0);
  CHECK(result.out == "Generating 'syr2k.cl' ...\nGenerating 'ktest.cpp' ...\n");
  CHECK_CONTAINS(read_file(folder / "syr2k.cl"), "multiply(");
  CHECK_CONTAINS(read_file(folder / "ktest.cpp"), "A.fill_random()");

  CHECK(folder.ksweep("make-ktest -f sgemm --cl a.cl --cpp=b.cpp --skip-accuracy --build-options=-DX -d 32 16 4 2 8 1")
            .status == 0);
  CHECK_CONTAINS(read_file(folder / "a.cl"), "TILE_M 16\n#define TILE_N 32\n#define TILE_K 4\n#define WORK_M 8\n");
  CHECK_CONTAINS(read_file(folder / "b.cpp"), "-DX");
  CHECK(read_file(folder / "b.cpp").find("Correctness") == std::string::npos);
}

TEST_CASE("ktest's habits hold") {
  if (!has_backend(builtin)) return;
  const Folder folder;
  CHECK(case_of(folder, "-f cgemm -M 5 -N 6 -K 7 --lda 2 --ldb 9 --alpha -1,2 --side right --incx 4 --multikernel") ==
        "--function cgemm --M 5 --N 6 --K 7 --alpha -1+2i --lda 7 --ldb 9");
  CHECK(case_of(folder, "--function=sgemv --incx 0 --incy -2 --data sawtooth") ==
        "--function sgemv --incx 1 --incy -2");
}

TEST_CASE("the command line wins over ktest.cfg") {
  if (!has_backend(builtin)) return;
  const Folder folder;
  folder.write("ktest.cfg", "\xEF\xBB\xBF# sizes\r\nfunction = dtrmm\r\nM=12  # rows\r\n\r\n N = 13\r\n");
  folder.write("other.cfg", "function = 'ssymv'");
  CHECK(case_of(folder, "-N 3") == "--function dtrmm --M 12 --N 3");
  CHECK(case_of(folder, "--config other.cfg") == "--function ssymv");
}

TEST_CASE("bad usage ends with 1, and a case that cannot be written with 2") {
  if (!has_backend(builtin)) return;
  const Folder folder;
  const auto refusal = [&](const std::string& arguments, int status) {
    const auto result = folder.ksweep("make-ktest " + arguments);
    CHECK_MESSAGE(result.status == status, arguments);
    CHECK(!exists(folder / "ktest.cpp"));
    return result.out + result.err;
  };
  CHECK_CONTAINS(refusal("--help", 1), "--decomposition");
  CHECK_CONTAINS(refusal("", 1), "name a function");
  CHECK_CONTAINS(refusal("-f saxpy", 1), "unknown function 'saxpy'");
  CHECK_CONTAINS(refusal("-f sgemm --trans n", 1), "--trans");
  CHECK_CONTAINS(refusal("-f sgemm --order diagonal", 1), "diagonal");
  CHECK_CONTAINS(refusal("-f sgemm --alpha 1,2", 1), "--alpha takes one real number");
  CHECK_CONTAINS(refusal("-f sgemm -M 1,2", 1), "one case");
  CHECK_CONTAINS(refusal("-f sgemm --cl ktest.cpp", 1), "cannot be the same file");
  CHECK_CONTAINS(refusal("-f sgemm --config absent.cfg", 1), "cannot read absent.cfg");
  CHECK_CONTAINS(refusal("-f csyrk --transA c", 2), "transA must be n or t");
  CHECK_CONTAINS(refusal("-f sgemm --batch 2", 2), "cannot have --batch");
  CHECK_CONTAINS(refusal("-f sgemm --device nonesuch", 2), "no device matches");
  CHECK_CONTAINS(refusal("-f sgemm -b pim_model", 2), "does not write stand-alone programs");
  folder.write("ktest.cfg", "function = sgemm\ntransa = t\n");
  CHECK_CONTAINS(refusal("", 1), "ktest.cfg:2: unknown name 'transa'; did you mean 'transA'?");
}

TEST_CASE("a repeated kernel is reported, and is no failure if arguments make the difference") {
  if (!has_backend(builtin)) return;
  const Folder folder;
  const auto result = folder.ksweep("make-ktest --verify ktest --kernels-only");
  CHECK(result.status == 0);
  CHECK_CONTAINS(result.out, "The kernel is the same as the previous one");
  CHECK_CONTAINS(lines_of(result.out).back(), "72 invalid, 3,254 unchecked");
  CHECK(read_file(folder / "ktest_report.dat") == "# No case was checked\n");
}

TEST_CASE("a kernel that ignores a flag fails the same-kernel check, and the walk goes on") {
  if (!has_backend(builtin)) return;
  const Folder folder;
  const auto file = with(read_file(source_path("examples/kernels/edge_bug.toml")), "transA = \"n\", ", "");
  folder.write("edge_bug.cl", read_file(source_path("examples/kernels/edge_bug.cl")));
  folder.write("cases.txt", "--function sgemm --order column --transA n,t,c --M 4,8\n");
  const auto verify = [&](const std::string& text) {
    folder.write("k.toml", text);
    return folder.ksweep("make-ktest -b opencl_blas:kernel=k.toml --verify cases.txt --kernels-only");
  };
  const auto ignoring = verify(file);
  CHECK(ignoring.status == 1);
  CHECK_CONTAINS(ignoring.out, "[ERROR]: the kernel must change with transA");
  CHECK(lines_of(ignoring.out).back() == "1 fail, 5 unchecked, 5 repeated kernels");
  CHECK(lines_of(read_file(folder / "ktest_report.dat")).at(2) == "--function sgemm --order column --transA t --M 4");
  CHECK(verify(file + "macros = { TRANSPOSED = 'transA != n' }\n").status == 0);
}

TEST_CASE("an empty kernel, or one that ignores the precision, is a recorded failure") {
  const Folder folder;
  folder.write("cases.txt", "--function sgemv,dgemv --M 3\n--function sgemm\n");
  const auto plugin = shell_quote(build_path("tests/careless_generator.so").string());
  const auto result = folder.ksweep("make-ktest --verify cases.txt --kernels-only -b " + plugin);
  CHECK(result.status == 1);
  CHECK_CONTAINS(result.out, "[ERROR]: the kernel must change with precision");
  CHECK_CONTAINS(result.out, "[ERROR]: the kernel is empty");
  CHECK_CONTAINS(read_file(folder / "ktest_report.dat"), "Total number of failed cases: 2");
}

}  // namespace
}  // namespace ksweep::test
