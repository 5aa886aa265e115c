#include <fmt/format.h>

#include "plugins/kernels/kernels.hpp"
#include "support/sanitizer.hpp"

namespace ksweep::test {
namespace {

// A right saxpy, whose first work-item then does something more. Returns the flag that names it.
std::string axpy_that(const Folder& folder, const std::string& strays) {
  folder.write("axpy.cl", fmt::format(R"(kernel void axpy(int N, float alpha, global const float* x, global float* y) {{
  const int i = get_global_id(0);
  if (i < N && alpha != 0) y[i] += alpha * x[i];
  if (i == 0) {{ {}; }}
}})",
                                      strays));
  folder.write("axpy.toml", R"(function = "saxpy"
source = "axpy.cl"
entry = "axpy"
arguments = ["N", "alpha", "x", "y"]
launch = { local = [16], global = ["N"] }
supports = { incx = "1", incy = "1" }
)");
  return " -b opencl_blas:device=Portable,kernel=axpy.toml";
}

bool has_pocl() { return has_backend(builtin + ",device=Portable"); }

TEST_CASE("on PoCL, a sweep gives one finding that names the operand which a kernel left") {
  if (!has_pocl()) return;
  for (const auto& [strays, finding] : {std::pair("volatile float next = x[N]", "read past the end of x"),
                                        {"y[N + 100000000] = 1", "write past the end of y"},
                                        {"y[-4096] = 1", "write before the start of y"}}) {
    const Folder folder;
    const auto result = folder.ksweep("sweep --max-size 20" + axpy_that(folder, strays));
    CHECK(result.status == 1);
    CHECK_CONTAINS(result.out, fmt::format("Findings\n  saxpy: {} whatever the options", finding));
  }
}

TEST_CASE("on PoCL, an operand has the alignment that was asked for") {
  if (!has_pocl()) return;
  const Folder folder;
  const auto result = folder.results("run --function saxpy --N 3,64 --align element,16,256 --no-shrink" +
                                     axpy_that(folder, "if ((size_t)x % 256 != 0) y[0] = 1e9"));
  CHECK(result.totals() == StatusCounts{{"pass", 4}, {"fail", 2}});
}

TEST_CASE("Oclgrind's report fails its case, with the source line") {
  if (!can_run("oclgrind --version") || !has_plain_heap()) return;
  const Folder folder;
  auto backend = axpy_that(folder, "volatile float next = x[N > 2 ? N : 0]");
  backend = with(backend, "device=Portable,", "");
  const auto result =
      folder.results("run --function saxpy --N 2,5 --guard start --launcher oclgrind --no-shrink" + backend);
  CHECK(result.totals() == StatusCounts{{"pass", 1}, {"crash", 1}});
  CHECK_CONTAINS(result.out, "Oclgrind: Invalid read of size 4, at axpy.cl:4");
}

}  // namespace
}  // namespace ksweep::test
