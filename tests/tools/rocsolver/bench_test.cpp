#include "tools/rocsolver/bench.hpp"

#include "families/lapack/tampered.hpp"

namespace ksweep::test {
namespace {

std::vector<std::vector<std::string>> rows_of(const std::filesystem::path& path) {
  std::vector<std::vector<std::string>> rows;
  for (const auto& line : lines_of(read_file(path))) {
    const auto cells = split(line, '\t');
    rows.emplace_back(cells.begin(), cells.end());
  }
  rows.erase(rows.begin());
  return rows;
}

}  // namespace

TEST_CASE("upstream's command lines print their arguments, and are verified") {
  const auto path = shared_path("formats/rocsolver-bench-cases.tsv");
  if (!path) return;
  const auto rows = rows_of(*path);
  CHECK(rows.size() == 103);
  for (const auto& row : rows) {
    const auto result = bench(row[1] + " --verify 1");
    INFO(row[1], result.err);
    CHECK(result.status == 0);
    CHECK(result.err.empty());
    CHECK(table_under("Arguments:", result.out) == row[2]);
    const auto results = shell_words(table_under("Results:", result.out));
    REQUIRE(results.size() == 3);
    CHECK(results[0].starts_with("cpu_time_us="));
    CHECK(std::stod(results[1].substr(std::string("gpu_time_us=").size())) > 0);
  }
}

TEST_CASE("upstream's lines of validation are accepted or refused") {
  const auto path = shared_path("formats/rocsolver-bench-validation.tsv");
  if (!path) return;
  const auto rows = rows_of(*path);
  CHECK(rows.size() == 57);
  for (const auto& row : rows) {
    const auto result = bench(row[2] + (row[3] == "tables" ? " --verify 1" : ""));
    INFO(row[2], result.err);
    CHECK(result.status == (row[1] == "accept" ? 0 : 255));
    CHECK(result.err.empty() == (row[1] == "accept"));
    if (row[3] == "tables") CHECK_CONTAINS(table_under("Results:", result.out), "error=");
    if (row[3] == "help text") CHECK_CONTAINS(result.out, "larfb");
    if (row[3] == "invalid-value notice") CHECK_CONTAINS(result.out, "\nInvalid value in arguments...\n");
    if (row[3] == "one number") CHECK(shell_words(result.out).size() == 1);
  }
}

TEST_CASE("the tables are laid out as upstream's") {
  const auto result = bench("-f getrf -m 10");
  CHECK(result.out.starts_with("ksweep version "));
  const std::string rule(44, '=');
  CHECK_CONTAINS(result.out, "\n\n" + rule + "\nArguments:\n" + rule +
                                 "\nm               n               lda            \n" +
                                 "10              10              10             \n\n" + rule + "\nResults:\n" + rule +
                                 "\ncpu_time_us     gpu_time_us    \n");
  CHECK(result.out.ends_with(" \n\n"));
  CHECK(shell_words(bench("-f getrf -m 10 --perf 1 -v 1").out).size() == 2);
}

TEST_CASE("defaults are derived from the final values") {
  const std::vector<std::pair<const char*, const char*>> lines{
      {"-f stebz -n 9", "erange=A eorder=E n=9 vl=0 vu=0 il=0 iu=0 abstol=0"},
      {"-f stebz -n 9 --erange V --vl -0.5", "erange=V eorder=E n=9 vl=-0.5 vu=1 il=0 iu=0 abstol=0"},
      {"-f stebz -n 9 --erange I --iu 4", "erange=I eorder=E n=9 vl=0 vu=0 il=1 iu=4 abstol=0"},
      {"-f heev_batched -r z -n 3 -n 9", "evect=N uplo=U n=9 lda=9 strideD=9 strideE=9 batch_c=1"},
      {"-f sygv_strided_batched -n 4 --ldb 6 --batch_count 3 --singular 1",
       "itype=1 evect=N uplo=U n=4 lda=4 ldb=6 strideA=16 strideB=24 strideD=4 strideE=4 batch_c=3"},
      {"-f gesvd -m 4 -n 7 --left_svect V --right_svect A", "left_svect=V right_svect=A m=4 n=7 lda=4 ldu=4 ldv=7"},
      {"-f gebrd_batched -m 5 --strideD 9 --strideA 1 --batch_count 2", "m=5 n=5 lda=5 strideP=5 batch_c=2"},
      {"-f labrd -m 8 -k 3", "m=8 n=8 nb=3 lda=8 ldx=8 ldy=8"},
      {"-f larfb --side R --storev R -m 4 -n 6 -k 2", "side=R trans=N direct=F storev=R m=4 n=6 k=2 ldv=2 ldt=2 lda=4"},
  };
  for (const auto& [line, arguments] : lines) {
    const auto result = bench(std::string(line) + " -v 1");
    CHECK_MESSAGE(result.status == 0, result.err);
    CHECK(table_under("Arguments:", result.out) == arguments);
  }
}

TEST_CASE("notices replace the tables, and exit with 0") {
  const std::vector<std::pair<const char*, const char*>> lines{
      {"-f gesvd -m -1 --left_svect O --right_svect O", "Invalid value in arguments"},
      {"-f getrf -m -1", "Invalid size arguments"},
      {"-f getrf -m 5 -n 0 --lda 4 --mem_query 1", "Invalid size arguments"},
      {"-f getrf_batched -m 5 --batch_count -1", "Invalid size arguments"},
      {"-f getrf_strided_batched -m 5 --batch_count 2 --strideA 24", "Invalid size arguments"},
      {"-f getrf -m 0 --lda 0 --itype 1", "Quick return"},
      {"-f getrf_batched -m 5 --batch_count 0", "Quick return"},
      {"-f geqr2 -r d -m 9 --mem_query 1", "72 bytes of device memory are required"},
  };
  for (const auto& [line, notice] : lines) {
    const auto result = bench(std::string(line) + " --perf 1");
    CHECK(result.status == 0);
    CHECK(result.out == std::string(notice) + "...\nNo performance data to collect.\nNo computations to verify.\n");
  }
}

TEST_CASE("errors are one line, and exit with 255") {
  const std::vector<std::pair<const char*, const char*>> lines{
      {"-n10", "Option -n10 is not defined."},
      {"--n 10", "Option --n is not defined."},
      {"-n 3 --strideC 9", "Option --strideC is not defined."},
      {"-n", "Missing required value for -n"},
      {"-n 10x", "Invalid value for -n"},
      {"-n 3 --lda 99999999999", "Invalid value for --lda"},
      {"-n 3 --uplo u", "Invalid value for uplo"},
      {"-f getrf -n 10", "No value provided for m"},
      {"-f syev -r c -n 3", "Invalid combination --function syev --precision c"},
      {"-f laswp_batched", "ksweep has no function laswp_batched; --help lists those that it has"},
      {"-n 3 --nrhs 1 -m 2", "Not all arguments were consumed: m nrhs"},
      {"-n 3 --device 1", "Invalid Device ID"},
  };
  for (const auto& [line, message] : lines) {
    const auto result = bench(line);
    CHECK(result.status == 255);
    CHECK(result.err == std::string(message) + "\n");
  }
}

TEST_CASE("a link runs it on KSWEEP_BACKEND, and a wrong result fails only if it is verified") {
  const Folder folder;
  const auto command = fmt::format(
      "ln -sf $(command -v ksweep) rocsolver-bench; TAMPER=nudge:A:1:1 KSWEEP_BACKEND={} "
      "./rocsolver-bench -f potrf -r d -n 9",
      tampered_backend());
  const auto timed = folder.shell(command);
  CHECK(timed.status == 0);
  CHECK_CONTAINS(timed.out, "(with tampered)");
  const auto verified = folder.shell(command + " -v 1");
  CHECK(verified.status == 1);
  CHECK_CONTAINS(verified.err, "L L^H - A");
  CHECK_CONTAINS(table_under("Results:", verified.out), "error=");
}

}  // namespace ksweep::test
