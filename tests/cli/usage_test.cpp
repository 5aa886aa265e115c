#include "support/program.hpp"

namespace ksweep::test {
namespace {

void check_refusal(const Result& result, const std::vector<std::string>& parts) {
  CHECK(result.status == 2);
  CHECK(result.out.empty());
  for (const auto& part : parts) CHECK_CONTAINS(result.err, part);
}

}  // namespace

TEST_CASE("a mistake on the command line is named, with the nearest choice") {
  const std::vector<std::vector<std::string>> mistakes{
      {"rnu ktest", "command 'rnu'", "did you mean 'run'"},
      {"run ktset", "suite 'ktset'", "did you mean 'ktest'"},
      {"run missing.toml", "missing.toml: there is no such file"},
      {"run --function sgem", "function 'sgem'", "did you mean 'sgemm'"},
      {"run --functoin sgemm", "option '--functoin'", "did you mean '--function'"},
      {"run --function sgemm --tranA t", "option '--tranA'", "did you mean '--transA'"},
      {"run --function sgemv --K 4", "option '--K'", "(for sgemv)"},
      {"run ktest --job 2", "did you mean '--jobs'"},
      {"run ktest --stirct", "did you mean '--strict'"},
      {"run --function sgemm --order colunm", "--order: unknown value 'colunm'", "did you mean 'column'"},
      {"run --function sgemm --M", "--M needs a value"},
      {"run --function sgemm --M 10x", "--M: '10x' is not an integer"},
      {"run --function sgemm --M 1,,2", "'' is not an integer"},
      {"run --function sgemm --M 99999999999999999999", "out of range"},
      {"run --function sgemm --alpha nan", "not a finite number"},
      {"run --function sgemm --M 1:9:0", "never ends"},
      {"run --function sgemm --M 0:9:x2", "never ends"},
      {"run --function sgemm --M 9:1", "is empty"},
      {"run --function sgemm --M 1:9000000000000", "more than 10,000,000 values"},
      {"cases --function sgemm --M 1:99999 --N 1:99999 --K 1:99999 --offA 1:99999", "the limit"},
      {"run ktest --function dgemm", "none of those functions"},
      {"run ktest -b cpu_bals", "backend 'cpu_bals'", "did you mean 'cpu_blas'"},
      {"run ktest -b cpu_blas:libary=x", "setting 'libary'", "did you mean 'library'"},
      {"run ktest -b cpu_blas:threads=many", "threads must be a number"},
      {"run ktest -b cpu_blas:label=a -b cpu_blas:label=a", "two backends have the label 'a'"},
      {"run ktest --jobs 0", "--jobs must be"},
      {"run ktest --timeout soon", "--timeout: 'soon'"},
      {"run ktest --out results.jsnol", "did you mean '.jsonl'"},
      {"run ktest --out no/such/folder.jsonl", "cannot write no/such/folder.jsonl"},
      {"sweep --budgte 3", "did you mean '--budget'"},
      {"list cpu_blas sgem", "did you mean 'sgemm'"},
      {"list --jsno", "did you mean '--json'"},
  };
  const Folder folder;
  for (const auto& mistake : mistakes) {
    INFO(mistake[0]);
    check_refusal(folder.ksweep(mistake[0]), {mistake.begin() + 1, mistake.end()});
  }
}

TEST_CASE("a mistake in a suite is named, with its line and the nearest choice") {
  const std::vector<std::vector<std::string>> mistakes{
      {"name = 'a'\n[[wlak]]\n", "a.toml:2", "did you mean 'walk'"},
      {"[[walk]]\nfunctions = ['sgemm']\noptoins = []\n", "a.toml:3", "did you mean 'options'"},
      {"[[walk]]\nfunctions = [\n'sgemm',\n'dgem']\n", "a.toml:4", "did you mean 'dgemm'"},
      {"[[walk]]\nfunctions = ['sgemm']\nvalues = { tranA = 't' }\n", "a.toml:3", "did you mean '--transA'"},
      {"[values]\norder = ['row',\n'colum']\n[[walk]]\nfunctions = ['sgemm']\noptions = ['order']\n", "a.toml:3",
       "did you mean 'column'"},
      {"[values]\ntransA = 't'\n[[walk]]\nfunctions = ['sgemm']\noptions = ['tranA']\n", "a.toml:5", "did you mean",
       "transA"},
      {"[values]\ntranA = 't'\n[[walk]]\nfunctions = ['sgemm']\noptions = ['transA']\n", "a.toml:2", "tranA", "transA"},
      {"[values]\nM = 1\nlad = 4\n[[walk]]\nfunctions = ['sgemm']\noptions = ['M']\n", "a.toml:3",
       "did you mean '--lda'"},
      {"[[walk]]\nfunctions = ['sgemm']\noptions = ['ordr']\n", "a.toml:3", "did you mean '--order'"},
      {"[[walk]]\nfunctions = ['sgemm']\noptions = ['order']\n", "a.toml:3", "needs a value"},
      {"[[walk]]\nfunctions = ['sgemm']\nvalues = { M = [] }\n", "a.toml:3", "M has no values"},
      {"[[walk]]\nfunctions = ['sgemm']\nvalues = { M = 1.5 }\n", "a.toml:3", "not an integer"},
      {"[[walk]]\nfunctions = ['sgemm']\nvalues.shape = [{ M = 1, N = 2 },\n{ M = 1 }]\n", "a.toml:4",
       "'N' is missing"},
      {"[[walk]]\noptions = []\n", "a.toml:1", "'functions' is missing"},
      {"\n[[walk]\n", "a.toml:2"},
      {"", "has no [[walk]]"},
  };
  const Folder folder;
  for (const auto& mistake : mistakes) {
    INFO(mistake[0]);
    folder.write("a.toml", mistake[0]);
    check_refusal(folder.ksweep("cases a.toml"), {mistake.begin() + 1, mistake.end()});
  }
  folder.write("a.txt", "--function sgemm\n\n--function sgemm --tranA t\n");
  check_refusal(folder.ksweep("cases a.txt"), {"a.txt:3", "did you mean '--transA'"});
}

TEST_CASE("an illegal value is not altered: the case is invalid, and names the rule") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"sgemm --M -1", "M must not be negative"},
      {"sgemm --order column --M 5 --lda 4", "lda must be at least 5"},
      {"sgemm --K 0 --lda 0", "lda must be at least 1"},
      {"sgbmv --KL 2 --KU 3 --lda 5", "lda must be at least 6"},
      {"sgemv --incx 0", "incx must not be 0"},
      {"sgemm --alpha 1-2i", "alpha must be real"},
      {"sgemm --beta 1e60", "beta must be finite in f32"},
      {"zherk --transA t", "transA must be n or c"},
      {"sgemm --batch 2 --strideC 1", "from overlapping"},
      {"gemm_i8ii --alpha 0.5", "must be integers"},
  };
  const Folder folder;
  for (const auto& illegal : cases) {
    const auto record = folder.results("run --function " + illegal.first).of_type("case").at(0);
    CHECK(record["status"] == "invalid");
    CHECK_CONTAINS(record["reason"], illegal.second);
  }
}

TEST_CASE("options list their values, and the last is walked fastest") {
  const Folder folder;
  CHECK(folder.ksweep("cases --function sgemv,caxpy --alpha=-0.5 -N 2:9:x2 --transA t").out ==
        "--function sgemv --alpha -0.5 --N 2 --transA t\n--function sgemv --alpha -0.5 --N 4 --transA t\n"
        "--function sgemv --alpha -0.5 --N 8 --transA t\n--function caxpy --alpha -0.5 --N 2\n"
        "--function caxpy --alpha -0.5 --N 4\n--function caxpy --alpha -0.5 --N 8\n");
  CHECK(folder.ksweep("cases --function caxpy --incx -1 --alpha -i --alpha 1e-3+2e+1i").out ==
        "--function caxpy --incx -1 --alpha 0-1i\n--function caxpy --incx -1 --alpha 0.001+20i\n");
  CHECK(folder.ksweep("cases --function gemm --M 1:10000 --N 1:10000 --K 1:10000 --count").out == "4000000000000\n");
  CHECK(folder.shell("ksweep cases ktest | ksweep cases - --count").out == "3326\n");
}

TEST_CASE("a suite has shared lists, tables of rows, and takes options from the command line") {
  const Folder folder;
  const std::string suite =
      "[values]\norder = ['row', 'column']\n[[walk]]\nfunctions = ['sgemv']\noptions = ['shape', 'order']\n"
      "values.shape = [{ N = 1, M = 2 }, { M = 3, N = 4 }]\n";
  const std::string expected =
      "--function sgemv --N 1 --M 2 --order column --incx 2\n--function sgemv --N 4 --M 3 --order column --incx 2\n";
  folder.write("a.toml", suite);
  CHECK(folder.ksweep("cases --incx 2 a.toml --order column").out == expected);

  std::string windows = "\xEF\xBB\xBF";
  for (const char letter : suite) windows += letter == '\n' ? "  \r\n" : std::string(1, letter);
  folder.write("b.TOML", windows);
  CHECK(folder.ksweep("cases --incx 2 b.TOML --order ' Column'").out == expected);
  folder.write("c.txt",
               "\xEF\xBB\xBF# two cases\r--function SGEMV\t--N 1 --M 2  --order column --incx 2 \r\n\r\n--function "
               "sgemv --N=4 --M '3' --order COLUMN --incx +2 # last");
  CHECK(folder.ksweep("cases c.txt").out == expected);
}

TEST_CASE("list shows what the library exports, and a function's options") {
  const Folder folder;
  const auto planted = folder.ksweep("list cpu_blas:library=" + build_path("tests/planted.so").string());
  CHECK_CONTAINS(planted.out, "strsm dtrsm ctrsm ztrsm");
  CHECK(planted.out.find("ssyrk") == std::string::npos);
  CHECK_CONTAINS(folder.ksweep("list cpu_blas sgemv").out, "--incx");
  CHECK_CONTAINS(folder.ksweep("list cpu_blas sgemv --json").out, "\"name\": \"transA\"");
  CHECK_CONTAINS(folder
                     .shell("KSWEEP_PLUGIN_PATH=" + build_path("tests").string() +
                            " KSWEEP_BACKEND=misbehaving ksweep run --function sgemv")
                     .out,
                 "misbehaving: plain loops on the host");
}

}  // namespace ksweep::test
