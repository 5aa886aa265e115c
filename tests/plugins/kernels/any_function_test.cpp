// Source kernels for functions other than plain BLAS.
#include <fmt/format.h>

#include "plugins/kernels/kernels.hpp"

namespace ksweep::test {
namespace {

// One source for all the tests, so that the driver compiles it once.
constexpr const char* many_kernels = R"(#include "numbers.h"
#define GEMM(name, In, Out, load)                                                                         \
  __kernel void name(int K, Out alpha, __global const In* A, int lda, __global const In* B, int ldb, Out beta, \
                     __global Out* C, int ldc) {                                                          \
    const int i = get_global_id(0), j = get_global_id(1);                                                 \
    Out sum = 0;                                                                                          \
    for (int k = 0; k < K; ++k) sum += load(i * lda + k, A) * load(k * ldb + j, B);                       \
    C[i * ldc + j] = alpha * sum + (beta == 0 ? 0 : beta * C[i * ldc + j]);                               \
  }
GEMM(gemm_hss, half, float, vload_half)
GEMM(gemm_bss, ushort, float, LOAD_BFLOAT)
GEMM(gemm_i8ii, char, int, LOAD_INTEGER)

__kernel void sum_magnitudes(int n, __global const float* x, int step, __global float* result) {
  float sum = 0;
  for (int i = 0; i < n; ++i) sum += fabs(x[i * step]);
  *result = sum;
}
__kernel void fold(int is_max, int length, __global const float* A, int kept_stride, int folded_stride,
                   __global float* D, int stride) {
  A += (int)get_global_id(0) * kept_stride;
  float value = A[0];
  for (int k = 1; k < length; ++k) value = is_max ? fmax(value, A[k * folded_stride]) : value + A[k * folded_stride];
  D[(int)get_global_id(0) * stride] = value;
}
__kernel void check_alignment(__global float* x, float alpha) {
  x[get_global_id(0)] *= (size_t)x % 64 == 0 ? alpha : 0;
}
)";

Result run_file(const std::string& function, const std::string& file, const std::string& options) {
  static const Folder folder;  // its path is among the compiler's options
  folder.shell("mkdir -p source");
  folder.write(
      "source/numbers.h",
      "#define LOAD_BFLOAT(at, from) as_float((uint)from[at] << 16)\n#define LOAD_INTEGER(at, from) from[at]\n");
  folder.write("source/many.cl", many_kernels);
  folder.write("k.toml", fmt::format("function = '{}'\nsource = 'source/many.cl'\n{}", function, file));
  return folder.results(
      fmt::format("run --no-shrink -b opencl_blas:kernel=k.toml --function {} {}", function, options));
}

constexpr const char* fold_file = R"(entry = 'fold'
arguments = ['opReduce == max', 'K_extent0', 'A', 'M_strideA0', 'K_strideA0', 'D', 'M_strideD0']
launch = { local = 1, groups = 'M_extent0' }
require = ['M_modes <= 1', 'K_modes <= 1']
supports = { type = 'f32', opReduce = ['add', 'max'], alpha = 1, beta = 0 }
)";

TEST_CASE("only a kernel that uses atomicAdd may flush subnormal numbers") {
  if (!has_backend(builtin)) return;
  const Folder folder;
  folder.write("k.toml",
               "function = 'saxpy'\nsource = 'k.cl'\nentry = 'axpy'\narguments = ['alpha', 'x', 'y']\n"
               "launch = { local = 1, groups = 'N' }\nsupports = { incx = 1, incy = 1 }\n");
  const auto run_with = [&](const std::string& name) {
    folder.write("k.cl",
                 fmt::format(R"(#define {0}(at, term) *(at) = fabs(*(at) + (term)) < FLT_MIN ? 0 : *(at) + (term)
__kernel void axpy(float alpha, __global const float* x, __global float* y) {{
  {0}(y + get_global_id(0), alpha * x[get_global_id(0)]);
}})",
                             name));
    return folder.ksweep(
        "run --no-shrink -b opencl_blas:kernel=k.toml --function saxpy --N 9 --data extreme-subnormal");
  };
  const auto atomic = run_with("atomicAdd");
  CHECK_MESSAGE(atomic.status == 0, atomic.out);
  CHECK_CONTAINS(atomic.out, "Traits");
  CHECK(run_with("plainAdd").status == 1);
}

TEST_CASE("a kernel may take half, bfloat16 and int8") {
  if (!has_backend(builtin)) return;
  for (const std::string name : {"gemm_hss", "gemm_bss", "gemm_i8ii"}) {
    const auto file = "entry = '" + name + R"('
arguments = ['K', 'alpha', 'A', 'A_stride0', 'B', 'ldb', 'beta', 'C', 'ldc']
launch = { local = [1, 1], groups = ['M', 'N'] })";
    check_all_pass(run_file(name, file, "--M 3 --N 2 --K 5 --lda 6 --alpha 2 --beta 0,-1"), 2);
  }
}

TEST_CASE("a kernel may return a value") {
  if (!has_backend(builtin)) return;
  const std::string file =
      "entry = 'sum_magnitudes'\narguments = ['N', 'x', 'incx', 'result']\nlaunch = { local = 1, groups = 1 }";
  check_all_pass(run_file("sasum", file, "--N 0,7 --incx 1,2"), 4);
  CHECK(run_file("sasum", with(file, "groups = 1", "groups = 0"), "--N 7").totals()["fail"] == 1);
}

TEST_CASE("a kernel may be a tensor function") {
  if (!has_backend(builtin)) return;
  const std::string options = "--extents a=3,b=4 --beta 0 --opReduce add,max --order row,column --modes ";
  check_all_pass(run_file("reduction", fold_file, options + "'ab->a'"), 4);
  check_all_pass(run_file("reduction", fold_file, options + "'ab->b'"), 4);
}

TEST_CASE("names that only a call can tell are refused with their place") {
  if (!has_backend(builtin)) return;
  const auto refusal = [](const std::string& from, const std::string& to) {
    const auto result = run_file("reduction", with(fold_file, from, to), "--beta 0 --modes 'ab->a'");
    CHECK(result.status != 0);
    return result.out + result.err;
  };
  CHECK_CONTAINS(refusal("K_extent0", "length"), "k.toml:4: unknown name 'length' (reduction has: type,");
  CHECK_CONTAINS(refusal("K_modes <= 1", "K_modes == one"), "k.toml:6: unknown name 'one'");
  CHECK_CONTAINS(refusal("opReduce == max", "opReduce"), "opReduce is a word; compare it, as in 'opReduce == add'");
  CHECK_CONTAINS(refusal("K_extent0", "2 * alpha"), "alpha is not an integer");
  CHECK_CONTAINS(refusal("alpha = 1", "alfa = 1"), "unknown key 'alfa' in supports");
  CHECK_CONTAINS(refusal("require", "alignment = { Z = 16 }\nrequire"), "k.toml:6: unknown name 'Z");
}

TEST_CASE("operands get the alignment that the file states") {
  if (!has_backend(builtin)) return;
  const std::string file =
      "entry = 'check_alignment'\narguments = ['x', 'alpha']\nlaunch = { local = 1, groups = 'N' }\n";
  for (const char* stated : {"alignment = 64", "alignment = { x = 64 }"})
    check_all_pass(run_file("sscal", file + stated, "--N 1:5 --alpha 2"), 5);
}

TEST_CASE("the softmax example passes, for the built-in function and for a family from outside") {
  if (!has_backend(builtin)) return;
  const Folder folder;
  const auto result = folder.results("sweep --max-size 70 --shard 1/8 -b " + example("softmax"));
  CHECK_MESSAGE(result.status == 0, result.out);
  CHECK(result.totals()["pass"] > 300);
  check_all_pass(folder.results("run --function softmax --pad_x 1 --pad_y 2 -b " + example("softmax")), 1);
  const auto family = " --family " + build_path("tests/softmax.so").string();
  check_all_pass(folder.results("run --function softmax --columns 5,70 -b " + example("softmax") + family), 2);
}

TEST_CASE("the example of split K passes") {
  if (!has_backend(builtin)) return;
  const auto result = Folder().results("sweep --max-size 9 --shard 1/20 -b " + example("split_k"));
  CHECK_MESSAGE(result.status == 0, result.out);
  CHECK(result.totals()["pass"] > 300);
}

TEST_CASE("a stand-alone program makes several launches, with a workspace and local memory") {
  if (!has_backend(builtin)) return;
  const Folder folder;
  folder.write("split.cl", with(read_file(source_path("examples/kernels/split_k.cl")), "int ldc) {",
                                "int ldc, __local int* spare) {"));
  folder.write("split.toml", with(read_file(source_path("examples/kernels/split_k.toml")), "split_k.cl", "split.cl") +
                                 "shared = 16\n");
  REQUIRE(folder.ksweep("make-ktest -b opencl_blas:kernel=split.toml --function sgemm --order column --M 3 --N 2 --K 9")
              .status == 0);
  const auto alone = folder.shell("g++ ktest.cpp -lOpenCL && ./a.out");
  CHECK_MESSAGE(alone.status == 0, (alone.out + alone.err));
}

}  // namespace
}  // namespace ksweep::test
