// What people type is taken where it has one meaning, and refused with its cause where it has not.
#include <fmt/format.h>

#include "base/text.hpp"
#include "support/program.hpp"

namespace ksweep::test {

TEST_CASE("other spellings give the case that they mean") {
  const std::vector<std::pair<std::string, std::string>> meanings{
      {"sgemm --m 4 -n 5 --LDA 6 --transa T --transpose_b C", "sgemm --M 4 --N 5 --lda 6 --transA t --transB c"},
      {"strsm --side R --uplo L --diag U --order C", "strsm --side right --uplo lower --diag unit --order column"},
      {"strsm --side l --uplo U --diag N --order R", "strsm --side left --uplo upper --diag nonunit --order row"},
      {"strsv --order col --diag non-unit --trans transpose", "strsv --order column --diag nonunit --transA t"},
      {"sgemv --layout row-major --transA CblasNoTrans", "sgemv --order row --transA n"},
      {"cgemm --order CblasColMajor --conjA yes --batch_count 2", "cgemm --order column --conjA true --batch 2"},
      {"dgesvd --left_svect S --right-svect O", "dgesvd --left_svect some --right_svect overwrite"},
      {"dgetrs --transA T --NRHS 2", "dgetrs --trans t --nrhs 2"},
      {"caxpy --N 1e3 --incx 2.0 --alpha 1+2j", "caxpy --N 1000 --incx 2 --alpha 1+2i"},
      {"srotm --flag -1", "srotm --flag -1"},
      {"cblas_sgemm", "sgemm"},
      {"DGEMM_", "dgemm"},
      {"scipy_cblas_dgemm64_", "dgemm"},
      {"dgemm_64_", "dgemm"},
      {"LAPACKE_dgetrf_work", "dgetrf"},
      {"cblas_zdotc_sub", "zdotc"},
      {"cublasSgemm_v2", "sgemm"},
      {"hipsolverDnDpotrf", "dpotrf"},
      {"sgemm,cblas_sgemm", "sgemm"},
  };
  const Folder folder;
  for (const auto& [typed, meant] : meanings) {
    const auto result = folder.ksweep("cases --function " + typed);
    CHECK_MESSAGE(result.out == "--function " + meant + "\n", result.out, result.err);
  }
  CHECK(folder.ksweep("cases --function sdot --n 1 --N 2").out == "--function sdot --N 1\n--function sdot --N 2\n");
  CHECK(folder.ksweep("cases --function scal,csscal --count").out ==
        folder.ksweep("cases --function scal --count").out);
  folder.write("a.txt", "--Function cblas_sdot --n 3\n");
  CHECK(folder.ksweep("cases a.txt -n 4").out == "--function sdot --N 4\n");
}

TEST_CASE("what may mean two things is refused, and names the cause") {
  const std::vector<std::pair<std::string, std::string>> refusals{
      {"sgemm --M 4,096", "thousands separator"},      {"sgemm --M 1,000,000", "thousands separator"},
      {"sgemm --M 1:10,000", "thousands separator"},   {"sgemm --alpha 1,000.5", "thousands separator"},
      {"sgemm --M 4.000", "not an integer"},           {"sgemm --M 1e-1", "not an integer"},
      {"sgemm --trans t", "unknown option '--trans'"}, {"sgemm --data e", "unknown value 'e'"},
  };
  const Folder folder;
  for (const auto& [typed, cause] : refusals) {
    const auto result = folder.ksweep("cases --function " + typed);
    CHECK(result.status == 2);
    CHECK_CONTAINS(result.err, cause);
  }
  const auto plain = folder.ksweep("cases --function sgemm --M 1,0,64,128 --N 64,128 --alpha 1,0.5 --count");
  CHECK(plain.out + plain.err == "16\n");
  CHECK_CONTAINS(folder.ksweep("cases --function sgemm --M 16,384").err, "two values, 16 and 384");
}

TEST_CASE("a word is suggested only if it is close") {
  const Folder folder;
  for (const auto* typed : {"run ktest --chatty", "run --function sgemv --K 4", "cases --function convolve",
                            "frobnicate", "list --quiet", "cases --function sgemm --order diagonal"}) {
    const auto result = folder.ksweep(typed);
    CHECK_CONTAINS(result.err, "unknown");
    CHECK_MESSAGE(result.err.find("did you mean") == std::string::npos, result.err);
  }
}

TEST_CASE("a backend may be a library's path, in the home folder, or follow -b in any command") {
  const Folder folder;
  std::filesystem::copy_file(build_path("tests/planted.so"), folder / "libmine.so");
  for (const auto* backend :
       {"./libmine.so", "libmine.so", "'~/libmine.so':label=a", "cpu_blas:library=~/libmine.so"}) {
    const auto result = folder.shell(fmt::format("HOME=$PWD ksweep run --function sgemm --M 3 -b {}", backend));
    CHECK_MESSAGE(result.status == 0, result.err);
    CHECK_CONTAINS(result.out, "libmine.so");
  }
  CHECK_CONTAINS(folder.ksweep("list -b ./libmine.so sgemm").out, "--transB");
  CHECK_CONTAINS(folder.ksweep("check-plugin -b cpu_blas --function sdot").out, "keeps the rules");
  CHECK_CONTAINS(folder.ksweep("run ktest -b ./absent.so").err, "there is no plugin at ./absent.so");
}

TEST_CASE("a list that no walk uses is refused, unless a walk has its own in its place") {
  const Folder folder;
  folder.write("a.toml", "[values]\nK = [1000]\n[[walk]]\nfunctions = ['dgemm']\nvalues = { M = [2] }\n");
  const auto result = folder.ksweep("cases a.toml");
  CHECK(result.status == 2);
  CHECK_CONTAINS(result.err, "a.toml:2: no walk uses this list of K");
  folder.write("a.toml", "[values]\nM = [1000]\n[[walk]]\nfunctions = ['dgemm']\nvalues = { M = [2] }\n");
  CHECK(folder.ksweep("cases a.toml").out == "--function dgemm --M 2\n");
}

}  // namespace ksweep::test
