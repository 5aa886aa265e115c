#include <algorithm>

#include "plugins/kernels/kernels.hpp"

namespace ksweep::test {
namespace {

constexpr const char* axpy_source = R"(__kernel void axpy(long n, float2 alpha, __global const float2* x, int x_first,
                   int incx, __global float2* y) {
#if WIDTH == 3
#error three is no good
#endif
  for (long i = get_global_id(0) * WIDTH; i < min(n, (long)(get_global_id(0) + 1) * WIDTH); ++i) {
    const float2 value = x[x_first + i * incx];
    y[i * STEP] += alpha.x * value + alpha.y * (float2)(-value.y, value.x);
  }
}
)";

constexpr const char* axpy_file = R"toml(function = "caxpy"
source = "axpy.cl"
entry = "axpy"
arguments = ["long N", "alpha", "x", "offBX + (incx < 0 ? (1 - N) * incx : 0)", "incx", "y"]
require = ["N % 7 != 6 || N == 6"]
launch = { local = 4, groups = "ceil_div(N, 4 * WIDTH)" }
supports = { incy = [1, 2] }
macros = { WIDTH = [2, 5], STEP = "max(incy, 1)" }
)toml";

Result run_axpy(const std::string& file, const std::string& source, const std::string& options = "") {
  const Folder folder;
  folder.write("axpy.toml", file);
  folder.write("axpy.cl", source);
  return folder.results("run -b opencl_blas:provider=source,kernel=axpy.toml --function caxpy " + options);
}

std::string outcome_of(const Result& result) {
  const auto record = result.of_type("case").at(0);
  return record["status"] + ": " + record["reason"];
}

TEST_CASE("the working example passes a sweep of its macros") {
  if (!has_backend(builtin)) return;
  const auto result = Folder().results("sweep --max-size 20 -b " + example("tiled_sgemm"));
  CHECK(result.status == 0);
  CHECK(result.totals()["pass"] > 3000);
  CHECK(result.totals().size() == 1);
  CHECK_CONTAINS(result.out, "source kernel");
  const auto has_small_tile = [](const Record& record) { return record["case"].ends_with("--TILE 8"); };
  CHECK(std::ranges::count_if(result.records, has_small_tile) > 1000);
}

TEST_CASE("the example with the bug gives one finding, whose stand-alone program fails too") {
  if (!has_backend(builtin)) return;
  const Folder folder;
  const auto result = folder.results("sweep --max-size 20 -b " + example("edge_bug"));
  CHECK(result.status == 1);
  const auto findings = result.of_type("finding");
  REQUIRE(findings.size() == 1);
  CHECK_CONTAINS(findings[0]["summary"], "when M % 4 != 0;");

  REQUIRE(folder.ksweep("make-ktest -b " + example("edge_bug") + " " + findings[0]["case"]).status == 0);
  const auto alone = folder.shell("g++ ktest.cpp -lOpenCL && ./a.out");
  CHECK(alone.status == 1);
  CHECK_CONTAINS(alone.out, "Correctness test failed");
  folder.write("gemm.cl", with(read_file(folder / "gemm.cl"), "i < rows - 1", "i < rows"));
  CHECK(folder.shell("./a.out").status == 0);
}

TEST_CASE("arguments, geometry and macros are expressions") {
  if (!has_backend(builtin)) return;
  check_all_pass(
      run_axpy(axpy_file, axpy_source, "--N 0,6,43 --alpha 1-2i --incx -3,2 --incy 1,2 --offBX 5 --WIDTH 2,5"), 24);
  CHECK(outcome_of(run_axpy(axpy_file, axpy_source, "--N 13")) ==
        "unsupported: the kernel requires N % 7 != 6 || N == 6");
  CHECK(outcome_of(run_axpy(axpy_file, axpy_source, "--incy 3")) == "unsupported: the backend takes only --incy 1,2");
  CHECK(outcome_of(run_axpy(axpy_file, axpy_source, "--offCY 1")) == "unsupported: the backend takes only --offCY 0");
}

TEST_CASE("a compile error shows the log") {
  if (!has_backend(builtin)) return;
  const auto broken = run_axpy(axpy_file, with(axpy_source, "x[x_first", "z[x_first"));
  CHECK(broken.status == 2);
  CHECK_CONTAINS(broken.err, "axpy.cl:7:");
  CHECK_CONTAINS(broken.err, "undeclared identifier 'z'");
  const auto variant = run_axpy(axpy_file, axpy_source, "--WIDTH 3 --no-shrink");
  CHECK(variant.status == 1);
  CHECK_CONTAINS(outcome_of(variant), "three is no good");
}

TEST_CASE("a file that does not fit its kernel fails") {
  if (!has_backend(builtin)) return;
  const auto outcome = [](const std::string& from, const std::string& to) {
    const auto result = run_axpy(with(axpy_file, from, to), axpy_source, "--N 8 --no-shrink");
    CHECK(result.status == 1);
    return outcome_of(result);
  };
  CHECK_CONTAINS(outcome("\"incx\", ", ""), "has 6 parameters, and is given 5 arguments");
  CHECK_CONTAINS(outcome("long N", "N"), "argument 1 of the kernel axpy does not have its parameter's type");
  CHECK_CONTAINS(outcome("4 * WIDTH", "N - 8"), "axpy.toml:6: in 'ceil_div(N, N - 8)': it divides by zero");
  CHECK_CONTAINS(outcome("local = 4", "local = 0"), "0 is not a size for a work-group");
}

TEST_CASE("a wrong file is refused with its line") {
  if (!has_backend(builtin)) return;
  const auto refusal = [](const std::string& from, const std::string& to) {
    const auto result = run_axpy(with(axpy_file, from, to), axpy_source);
    CHECK(result.status == 2);
    return result.err;
  };
  CHECK_CONTAINS(refusal("caxpy", "sdot"), "axpy.toml:4: in 'alpha': unknown name 'alpha'");
  CHECK_CONTAINS(refusal("\"y\"]", "\"workspace\"]"), "axpy.toml:4: give its size in bytes with the key 'workspace'");
  CHECK_CONTAINS(refusal("require", "alignment = 24\nrequire"), "axpy.toml:5: an alignment is a power of two");
  CHECK_CONTAINS(refusal("axpy.cl", "absent.cl"), "axpy.toml:2: cannot read absent.cl");
  CHECK_CONTAINS(refusal("entry = \"axpy\"", "entry = \"other\""), "no kernel named other (it has: axpy)");
  CHECK_CONTAINS(refusal("entry = \"axpy\"", ""), "the key 'entry' is missing");
  CHECK_CONTAINS(refusal("long N", "long M"), "axpy.toml:4: in 'M': unknown name 'M'");
  CHECK_CONTAINS(refusal("require", "requires"), "axpy.toml:5: unknown key 'requires'");
  CHECK_CONTAINS(refusal("4 * WIDTH)", "4 * WIDTH"), "axpy.toml:6: in 'ceil_div(N, 4 * WIDTH': expected ')'");
  CHECK_CONTAINS(refusal("local = 4", "local = [4, 4]"), "axpy.toml:6: the two lists must have the same length");
  CHECK_CONTAINS(refusal("incy = [1, 2]", "lda = 1"), "axpy.toml:7: unknown key 'lda'");
  CHECK_CONTAINS(refusal("STEP =", "N ="), "axpy.toml:8: the name N is taken");
}

TEST_CASE("files saved on Windows give the same result") {
  if (!has_backend(builtin)) return;
  const auto as_on_windows = [](const std::string& text) {
    std::string saved = "\xEF\xBB\xBF";
    for (const auto& line : lines_of(text)) saved += line + "\r\n";
    return saved;
  };
  check_all_pass(run_axpy(as_on_windows(axpy_file), as_on_windows(axpy_source)), 1);
}

}  // namespace
}  // namespace ksweep::test
