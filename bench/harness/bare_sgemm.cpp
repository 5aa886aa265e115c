// bare_sgemm REPEATS SIZE...: calls OpenBLAS's sgemm, with no harness, on every combination of order, transpositions
// and sizes (or, for one size, on the plain case alone). Prints the seconds that a call takes on average.
#include <dlfcn.h>

#include <algorithm>
#include <chrono>
#include <iostream>
#include <random>
#include <string>
#include <vector>

namespace {

using Sgemm = void(int, int, int, int, int, int, float, const float*, int, const float*, int, float, float*, int);
constexpr int row_major = 101;
constexpr int as_is = 111;

struct Operands {
  std::vector<float> a, b, c;
};

size_t call_each(Sgemm* sgemm, const std::vector<int>& sizes, Operands& operands) {
  const int variants = sizes.size() == 1 ? 1 : 18;
  const size_t count = sizes.size();
  for (int variant = 0; variant < variants; ++variant) {
    const int order = row_major + variant % 2;
    const int trans_a = as_is + variant / 2 % 3;
    const int trans_b = as_is + variant / 6;
    for (size_t shape = 0; shape < count * count * count; ++shape) {
      const int m = sizes[shape % count];
      const int n = sizes[shape / count % count];
      const int k = sizes[shape / count / count];
      const bool by_rows = order == row_major;
      sgemm(order, trans_a, trans_b, m, n, k, 1, operands.a.data(), by_rows == (trans_a == as_is) ? k : m,
            operands.b.data(), by_rows == (trans_b == as_is) ? n : k, 1, operands.c.data(), by_rows ? n : m);
    }
  }
  return variants * count * count * count;
}

}  // namespace

int main(int argc, char** argv) {
  void* library = dlopen("libopenblas.so.0", RTLD_NOW);
  if (argc < 3 || library == nullptr) {
    std::cerr << (argc < 3 ? "usage: bare_sgemm REPEATS SIZE..." : dlerror()) << '\n';
    return 2;
  }
  std::vector<int> sizes;
  for (int i = 2; i < argc; ++i) sizes.push_back(std::atoi(argv[i]));
  const auto largest = static_cast<size_t>(*std::ranges::max_element(sizes));
  std::vector<float> values(largest * largest);
  std::minstd_rand random;
  std::ranges::generate(values, [&] { return std::uniform_real_distribution<float>(-1, 1)(random); });
  Operands operands{values, values, values};

  auto* sgemm = reinterpret_cast<Sgemm*>(dlsym(library, "cblas_sgemm"));
  size_t calls = 0;
  const auto start = std::chrono::steady_clock::now();
  for (int i = std::atoi(argv[1]); i > 0; --i) calls += call_each(sgemm, sizes, operands);
  std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() /
                   static_cast<double>(calls)
            << '\n';
}
