#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "support/program.hpp"

namespace ksweep::test {
namespace {

struct Fault {
  const char* name;
  const char* function;
  // The sizes of the smallest case, largest first; null if several are as small.
  const char* smallest;
  const char* cause = "";  // a part of it
  int sizes_needed = 0;    // where there is no one smallest case
};

// clang-format off
const std::vector<Fault> planted_faults{
    // Ignored data leaks in.
    {"beta-0-reads-c", "sgemm", "1 1 0", "beta = 0"},
    {"beta-0-reads-y", "sgemv", "1 1", "(NaN) when beta = 0"},
    {"reads-unit-diagonal", "strsm", "1 1", "diag is unit"},
    {"alpha-0-keeps-nan", "strsm", "1 1", "alpha = 0"},
    {"multiplies-other-triangle", "chemv", "2", "N >= 2"},
    {"multiplies-padding", "sgemv", "2 1", "lda is padded"},
    {"uses-imaginary-diagonal", "chemv", "1", "whatever the options"},
    // Accesses out of bounds.
    {"reads-past-c", "sgemm", "2 1 0", "read past the end of C when M % 4 = 2"},
    {"reads-before-x", "saxpby", "5", "read before the start of x when N >= 5"},
    {"writes-past-end", "sscal", "7", "N % 8 = 7"},
    {"scales-other-triangle", "sgemmt", "2 0", "stray write to C"},
    {"adds-zero-to-gaps", "sgemv", "2 1", "stray write to y"},
    {"conjugates-callers-alpha", "zgemv", "0 0", "stray write when order is row and transA is c"},
    {"changes-a", "sgemm", "1 1 1", "stray write to A when transA is t"},
    // Offsets, strides and layout.
    {"ignores-negative-increment", "saxpby", "2", "incx < 0"},
    {"index-times-increment", "isamax", "2", "incx"},
    {"ignores-ldb", "sgemm", "2 1 1", "ldb is padded"},
    {"row-major-forgets-conjugate", "zgemv", "1 1", "order is row and transA is c"},
    {"ignores-imaginary-alpha", "cgemm", "1 1 1", "alpha is complex"},
    {"one-increment", "ddot", "2", "incx"},
    {"wrong-triangle", "sgemmt", "2 0", "order is row"},
    {"misaligned", "ddot", "8", "incx = 1"},
    {"same-inputs", "dgemm", "1 1 1", "sameInputs is true"},
    {"same-inputs", "ddot", "2", "sameInputs is true"},
    // Paths chosen by size.
    {"k-tail", "dgemm", "1 1 1", "wrong value when transA is t or c and K % 4 = 1"},
    {"second-block", "sgemm", "129 1 1", "when M >= 129"},
    {"four-conditions", "sgemm", "5 3 1", "transB is t or c and M % 8 = 5 and N % 4 = 3 and beta = 0"},
    {"column-major-edge", "sgemm", "7 1 1", "% 16 = 7"},
    {"square-only", "sgemm", "6 6 1", "M = N"},
    {"256-systems", "strsm", "257 1", ">= 257"},
    {"all-large", "sgemm", "200 200 200"},
    {"large-area", "sgemv", nullptr, "M * N >=", 520},
    // Large sizes.
    {"16-bit-length", "saxpby", "65536"},
    // Extreme values and lost precision.
    {"tf32", "sgemm", "1 1 1", "lost precision"},
    {"three-lost-bits", "sgemm", "1 1 1", "lost precision"},
    {"sums-in-single", "ddot", "1"},
    {"tiny-beta-is-zero", "sgemm", "1 1 0", "beta = 1e-20"},
    {"squares-overflow", "snrm2", "1", "data is"},
    {"squares-overflow", "drotg", "", "data is"},
    {"divides-infinities", "snrm2", "2", "data is extreme-nonfinite"},
    {"naive-division", "ctrsm", "1 1", "data is"},
    {"flushes-subnormals", "sgemv", "1 1", "data is extreme-subnormal"},
    {"hangs-on-negative-weight", "drotmg", "", "hang"},
    // Structured and degenerate input.
    {"stops-at-zero", "sgemv", "2 1", "data is extreme-zeros"},
    {"last-tie", "isamax", "2", "data is"},
    {"misses-last", "isamax", "3", "N % 4 = 3"},
    {"k0-does-not-scale", "sgemm", "1 1 0", "K = 0"},
    // State.
    {"stale-after-larger", "sgemm", "1 1 1", "depends on earlier calls"},
    {"first-transposed-call", "sgemv", "1 1", "wrong value at first use when transA is t or c"},
    {"every-300th-call", "sgemm", nullptr, "depends on earlier calls"},
    // Valid calls refused, and hangs.
    {"refuses-ldc-1", "sgemm", "1 1 0", "crash"},
    {"hangs", "saxpby", "9", "hang when N % 16 = 9"},
};
// clang-format on

std::string sizes_in(const std::string& text) {
  const auto words = shell_words(text);
  std::vector<int> sizes;
  for (size_t i = 0; i < words.size(); ++i) {
    if (words[i] == "--M" || words[i] == "--N" || words[i] == "--K") sizes.push_back(std::stoi(words[i + 1]));
  }
  std::sort(sizes.rbegin(), sizes.rend());
  return fmt::format("{}", fmt::join(sizes, " "));
}

// The plain loops are slow, so a fault gets cases only a little larger than it needs.
std::string size_limit(const Fault& fault) {
  const int needed = fault.smallest != nullptr ? std::atoi(fault.smallest) : fault.sizes_needed;
  return fmt::format("--max-size {}", std::max(33, needed * 4 / 3));
}

}  // namespace

TEST_CASE("each planted fault gives one finding, with its cause, its smallest case and a replay that fails") {
  const Folder folder;
  for (const auto& fault : planted_faults) {
    SUBCASE(fmt::format("{} in {}", fault.name, fault.function).c_str()) {
      const bool hangs = std::string(fault.name).starts_with("hangs");
      const auto sweep = folder.results(fmt::format("sweep {} --jobs 1 --function {} {} {}", backend_with(fault.name),
                                                    fault.function, size_limit(fault), hangs ? "--timeout 0.5" : ""));
      INFO(sweep.out, sweep.err);
      CHECK(sweep.status == 1);
      const auto findings = sweep.of_type("finding");
      REQUIRE(findings.size() == 1);
      CHECK(findings[0]["cause"].find(fault.cause) != std::string::npos);
      if (fault.smallest != nullptr) CHECK(sizes_in(findings[0]["case"]) == fault.smallest);
      const auto replay = folder.results(shell_line(findings[0].replay) + " --no-shrink");
      CHECK(replay.status == 1);
      CHECK(replay.totals()[findings[0]["status"]] >= 1);
    }
  }
}

TEST_CASE("a NaN in a result is traced to where it was read") {
  const std::vector<std::array<const char*, 3>> leaks{
      {"beta-0-reads-c", "dgemm --M 3 --N 2 --K 2 --ldc 5 --beta 0", "what C held before the call"},
      {"beta-0-reads-y", "sgemv --M 2000 --N 1 --beta 0", "memory of y that holds no input"},
      {"multiplies-padding", "sgemv --order column --M 3 --N 2 --lda 4", "the padding of A, at A(3,0)"},
      {"multiplies-padding", "zgemv --order row --M 2 --N 3 --lda 5 --offA 3", "the padding of A, at A(0,3)"},
      {"reads-unit-diagonal", "strsm --M 1 --N 1 --diag unit", "the unit diagonal of A, at A(0,0)"},
      {"multiplies-other-triangle", "chemv --N 2 --uplo upper", "the other triangle of A, at A(1,0)"},
      {"uses-imaginary-diagonal", "chemv --N 2", "the imaginary part of a Hermitian diagonal"},
  };
  const Folder folder;
  const auto reason = [&](const char* planted, const char* subject) {
    const auto run = folder.results(fmt::format("run --no-shrink {} --function {}", backend_with(planted), subject));
    return run.of_type("case").at(0)["reason"];
  };
  for (const auto& leak : leaks)
    CHECK_CONTAINS(reason(leak[0], leak[1]), std::string("; the NaN came from ") + leak[2]);

  const std::string made_by_arithmetic = reason("naive-division", "ctrsm --M 1 --N 1 --data extreme-huge");
  CHECK_CONTAINS(made_by_arithmetic, "got NaN");
  CHECK(made_by_arithmetic.find("came from") == std::string::npos);
}

TEST_CASE("data that hides a fault in small cases does not enter its rule") {
  const auto run = Folder().results("run --function zgemv --M 3 --N 1 --beta 0 --data extreme-nonfinite --draw 0:9 " +
                                    backend_with("beta-0-reads-y"));
  CHECK(run.of_type("finding").at(0)["cause"] == "wrong value (NaN) when beta = 0");
}

TEST_CASE("an option that has no effect does not enter a rule") {
  const auto sweep =
      Folder().results("sweep --jobs 1 --function sgemm --max-size 9 " + backend_with("ldb-as-long-as-c"));
  CHECK(sweep.status == 1);
  for (const auto& finding : sweep.of_type("finding"))
    CHECK_MESSAGE(finding["cause"].find("ldd") == std::string::npos, finding["cause"]);
}

TEST_CASE("a fault that one input in hundreds has is not explained by chance") {
  const auto sweep = Folder().results("sweep --jobs 1 --function sgemv --data exact --max-size 33 " +
                                      backend_with("rare-when-transposed"));
  const auto finding = sweep.of_type("finding").at(0);
  CHECK_CONTAINS(finding["cause"], "wrong value when transA is t or c");
  CHECK_CONTAINS(finding["cause"], "% of such cases)");
  CHECK_MESSAGE(finding["cause"].find("off") == std::string::npos, finding["cause"]);
  CHECK(sizes_in(finding["case"]) == "1 1");
}

TEST_CASE("a fault that is rarer still gets no rule, and its baseline excuses no other") {
  const Folder folder;
  const std::string sweep = "sweep --jobs 1 --function sgemv --data exact --max-size 9 ";
  const auto findings =
      folder.results(sweep + "--write-baseline a.toml " + backend_with("very-rare")).of_type("finding");
  REQUIRE(findings.size() == 1);
  CHECK(findings[0]["cause"] == "wrong value for a few inputs");
  CHECK(folder.ksweep(shell_line(findings[0].replay) + " --no-shrink").status == 1);
  CHECK(folder.ksweep(sweep + "--baseline a.toml " + backend_with("very-rare")).status == 0);
  CHECK(folder.ksweep(sweep + "--baseline a.toml " + backend_with("very-rare+beta-0-reads-y")).status == 1);
}

TEST_CASE("a library that leaves flush-to-zero on is named for it, and does not disturb the checks") {
  const auto run = Folder().results("run -j 1 --no-shrink --function sgemv --data extreme-subnormal " +
                                    backend_with("leaves-flushing-on"));
  CHECK_CONTAINS(run.of_type("case").at(0)["reason"],
                 "; the library has turned on flush-to-zero in the calling thread");
  const auto by_hand = Folder().results("run --no-shrink --function sgemv --data extreme-subnormal " +
                                        backend_with("flushes-subnormals"));
  CHECK(by_hand.status == 1);
  CHECK(by_hand.of_type("case").at(0)["reason"].find("the library has") == std::string::npos);
}

TEST_CASE("two faults in one function give two findings") {
  const auto sweep = Folder().results("sweep --jobs 1 --function sgemm --max-size 33 " +
                                      backend_with("k-tail+beta-0-reads-c+reads-past-c"));
  INFO(sweep.out);
  CHECK(sweep.of_type("finding").size() == 3);
}

TEST_CASE("a fault at a scalar of 0 does not hide one at another value") {
  const auto sweep = Folder().results("sweep --jobs 1 --function sgemm --max-size 9 " +
                                      backend_with("beta-0-reads-c+tiny-beta-is-zero"));
  CHECK_MESSAGE(sweep.of_type("finding").size() == 2, sweep.out);
}

TEST_CASE("legal variants give no finding") {
  const std::vector<std::array<const char*, 3>> variants{
      {"fused-and-backwards", "sgemm,dgemmt", ""},
      {"positives-first", "sgemm", ""},
      {"adds-into-c", "sgemm", ""},
      {"three-multiplications", "cgemm", ""},
      {"inverted-blocks", "strsm,ztrsm", ""},
      {"divides-by-alpha", "ctrsm", ""},
      {"positive-r", "drotg", ""},
      {"alpha-0-multiplies", "sgemm", "alpha = 0 does not hide NaN"},
      {"zero-clears", "sscal", "scaling NaN or Inf by zero gives zero"},
      {"walks-backwards", "sscal", "a negative increment walks the vector"},
      {"empty-scales-y", "sgemv", "y is scaled by beta"},
  };
  const Folder folder;
  for (const auto& variant : variants) {
    SUBCASE(variant[0]) {
      const auto arguments = fmt::format("sweep {} --function {} --max-size 65", backend_with(variant[0]), variant[1]);
      const auto sweep = folder.ksweep(arguments);
      CHECK_MESSAGE(sweep.status == 0, sweep.out);
      CHECK_CONTAINS(sweep.out, variant[2]);
      if (*variant[2] != '\0') CHECK(folder.ksweep(arguments + " --strict --no-shrink").status == 1);
    }
  }
}

}  // namespace ksweep::test
