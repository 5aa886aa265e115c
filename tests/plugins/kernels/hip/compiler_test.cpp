#include <algorithm>
#include <cstdlib>

#include "hip_blas/hip_compiler.hpp"
#include "kernels/builtin/kernel_set.hpp"
#include "kernels/source/kernel_file.hpp"
#include "kernels/tensor/tensor_kernels.hpp"
#include "support/program.hpp"

namespace ksweep::plugin {
namespace {

namespace fs = std::filesystem;

class OwnCache {
 public:
  OwnCache() { setenv("XDG_CACHE_HOME", (folder_ / "").c_str(), 1); }

  std::vector<fs::path> entries() const {
    std::error_code absent;
    return {fs::directory_iterator(folder_ / "ksweep/kernels", absent), {}};
  }

 private:
  test::Folder folder_;
};

std::string compile(const std::string& source, const std::string& options = "") {
  return compile_hip(source, hip_compiler_options(ARCHITECTURE, options));
}

void check_has_kernels(const std::string& code, const std::vector<std::string>& entries) {
  CHECK(code.starts_with("\177ELF"));
  for (const auto& entry : entries) CHECK_MESSAGE(code.find(entry + '\0') != std::string::npos, entry);
}

constexpr const char* small_kernel = "extern \"C\" __global__ void set(int* to) { *to = VALUE; }";

TEST_CASE_FIXTURE(OwnCache, "every builtin kernel compiles in every precision") {
  for (const auto& precision : precisions) {
    INFO(std::string(precision.gemm));
    KernelSet kernels(precision);
    // The default tilings take AMD's compiler seconds each.
    const Tiling chosen = precision.gemm == "sgemm" ? Tiling{} : Tiling{.tile_k = 1, .work_m = 4, .work_n = 4};
    std::vector<const Kernel*> all{&kernels.pack(),
                                   &kernels.multiply(chosen.completed_by(default_tiling(precision, {})))};
    if (precision.gemm == "sgemm" || precision.gemm == "zgemm" || precision.gemm == "gemm_bbs")
      all.insert(all.end(), {&kernels.product_for({8, 8, 2, 2, 2, 2, Tiling::direct}), &kernels.add_splits(),
                             &kernels.dot_splits()});
    if (precision.is_standard()) all.insert(all.end(), {&kernels.substitute_in_panels(), &kernels.multiply_vector()});
    std::string source = kernels.pack().prelude;
    std::vector<std::string> names;
    for (const Kernel* kernel : all) {
      source += kernel->body;
      names.push_back(kernel->entry);
    }
    check_has_kernels(compile(source), names);
  }
}

#ifdef __HIP_PLATFORM_AMD__
TEST_CASE_FIXTURE(OwnCache, "a tiling with few work-items spills no registers") {
  const auto& precision = *std::ranges::find(precisions, "dgemm", &Precision::gemm);
  KernelSet kernels(precision);
  const Kernel& kernel = kernels.multiply(Tiling{.tile_m = 64}.completed_by(default_tiling(precision, {})));
  // The code object's notes are MessagePack, in which a small number is one byte after its key.
  CHECK(compile(kernel.prelude + kernel.body).find(std::string(".vgpr_spill_count") + '\0') != std::string::npos);
}
#endif

TEST_CASE_FIXTURE(OwnCache, "every tensor kernel compiles, with every operator") {
  TensorKernels kernels(*std::ranges::find(precisions, "hgemm", &Precision::gemm), {});
  const ksweep_operand operand{};
  const TensorTerm term{&operand, 1, "exp"};
  const Tiling tiling = Tiling{.tile_k = 1, .work_m = 4, .work_n = 4}.completed_by(default_tiling(precisions[0], {}));
  const Kernel& fold = kernels.fold({&term, 1});
  check_has_kernels(compile(fold.prelude + fold.body + kernels.list_places().body + kernels.multiply(tiling).body),
                    {"fold", "list_places", kernels.multiply(tiling).entry});
  for (const Kernel* kernel : {&kernels.pack({}), &kernels.combine({})})
    check_has_kernels(compile(kernel->prelude + kernel->body), {kernel->entry});
}

TEST_CASE_FIXTURE(OwnCache, "the examples compile, with a parameter for each argument") {
  std::vector<std::string> examples{"tiled_sgemm", "split_k"};
#ifdef __HIP_PLATFORM_NVIDIA__
  examples.insert(examples.end(), {"softmax_bf16", "wmma_gemm"});
#endif
  for (const auto& name : examples) {
    const auto file = KernelFile::read(test::source_path("examples/kernels/" + name + ".toml"), "hip");
    const auto compiled = compile_hip_kernels(file.source, {with_values(file.steps.back().entry, {{"DEPTH", 64}})},
                                              hip_compiler_options(ARCHITECTURE, "-DTILE=16 -DSPLITS=4"));
    check_has_kernels(compiled.code, {compiled.entries[0].symbol});
    CHECK(compiled.entries[0].parameter_sizes.size() == file.steps.back().arguments.size());
  }
}

TEST_CASE_FIXTURE(OwnCache, "an entry may be a C++ name or an instance, and its parameters are known") {
  const std::string source = R"(
#define T 16
extern "C" __global__ void plain(float* to, int value) { *to = value; }
__global__ void mangled(double* to, long long value, short more) { *to = value + more; }
namespace tiles { template <int size, class Real> __global__ void fill(Real* to, Real value) { to[size] = value; } })";
  const std::vector<std::string> entries{"plain", "mangled", "tiles::fill<4, double>"};
  for (const char* time : {"compiled", "cached"}) {
    INFO(std::string(time));
    const auto compiled = compile_hip_kernels(source, entries, hip_compiler_options(ARCHITECTURE, ""));
    const std::vector<std::string> symbols{"plain", "_Z7mangledPdxs", "_ZN5tiles4fillILi4EdEEvPT0_S1_"};
    const std::vector<std::vector<size_t>> sizes{{8, 4}, {8, 8, 2}, {8, 8}};
    check_has_kernels(compiled.code, symbols);
    for (size_t i = 0; i < entries.size(); ++i) {
      CHECK(compiled.entries.at(i).symbol == symbols[i]);
      CHECK(compiled.entries.at(i).parameter_sizes == sizes[i]);
    }
  }
  CHECK_THROWS_WITH(compile_hip_kernels(source, {"absent"}, hip_compiler_options(ARCHITECTURE, "")),
                    doctest::Contains("absent"));
}

#ifdef __HIP_PLATFORM_NVIDIA__
TEST_CASE_FIXTURE(OwnCache, "the usual headers are found, and the code names its source lines") {
  const auto code = compile(R"(#line 1 "mine.cu"
#include <cuda_runtime.h>
#include <cuda_bf16.h>
#include <cfloat>
#include <cstdint>
#include <math.h>
constexpr int twice(int value) { return 2 * value; }
extern "C" __global__ void set(__nv_bfloat16* to, const int8_t* from, std::int64_t at) {
  to[at] = from[twice(at)] > 0 ? FLT_MAX : -INFINITY;
})");
  CHECK(code.find(".debug_line") != std::string::npos);
  CHECK(code.find("mine.cu") != std::string::npos);
}
#endif

TEST_CASE_FIXTURE(OwnCache, "an error carries the compiler's log, and is not cached") {
  CHECK_THROWS_WITH(compile(small_kernel), doctest::Contains("VALUE"));
  CHECK(entries().empty());
}

TEST_CASE_FIXTURE(OwnCache, "the cache is used, keeps options apart, and survives damage") {
  const auto first = compile(small_kernel, "-DVALUE=1");
  REQUIRE(entries().size() == 1);
  const auto entry = entries()[0];
  const auto second = compile(small_kernel, "-DVALUE=2");
  CHECK(second != first);
  REQUIRE(entries().size() == 2);

  // Only a cache that is read could answer with the other kernel.
  fs::copy_file(entries()[entries()[0] == entry ? 1 : 0], entry, fs::copy_options::overwrite_existing);
  CHECK(compile(small_kernel, "-DVALUE=1") == second);

  const auto size = fs::file_size(entry);
  fs::resize_file(entry, size / 2);
  CHECK(compile(small_kernel, "-DVALUE=1").size() == first.size());
  CHECK(fs::file_size(entry) > size / 2);
}

TEST_CASE_FIXTURE(OwnCache, "a source that includes a file follows that file") {
  const test::Folder folder;
  const auto source = "#include \"" + (folder / "value.h").string() + "\"\n" + small_kernel;
  folder.write("value.h", "#define VALUE 1\n");
  const auto first = compile(source);
  folder.write("value.h", "#define VALUE 2\n");
  CHECK(compile(source) != first);
  CHECK(entries().empty());
}

}  // namespace
}  // namespace ksweep::plugin
