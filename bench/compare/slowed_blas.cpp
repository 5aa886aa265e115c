// A few routines of the system's CBLAS, each of which takes SLOWDOWN_PERCENT longer than it would.
#include <dlfcn.h>

#include <chrono>
#include <cstdlib>
#include <stdexcept>
#include <string>

namespace {

template <class... Arguments>
auto real_routine(const char* name, void (* /*like*/)(Arguments...)) {
  void* library = dlopen("libblas.so.3", RTLD_NOW | RTLD_LOCAL);
  void* address = library != nullptr ? dlsym(library, name) : nullptr;
  if (address == nullptr) throw std::runtime_error(std::string("libblas.so.3 has no ") + name);
  return reinterpret_cast<void (*)(Arguments...)>(address);
}

template <class... Arguments>
void call_slowly(void (*routine)(Arguments...), Arguments... arguments) {
  static const char* const percent = std::getenv("SLOWDOWN_PERCENT");
  static const double factor = 1 + (percent != nullptr ? std::stod(percent) : 0) / 100;
  using Clock = std::chrono::steady_clock;
  const auto start = Clock::now();
  routine(arguments...);
  const auto wanted = (Clock::now() - start) * factor;
  while (Clock::now() - start < wanted) continue;
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

void cblas_sgemm(int order, int transA, int transB, int m, int n, int k, float alpha, const float* a, int lda,
                 const float* b, int ldb, float beta, float* c, int ldc) {
  static const auto real = real_routine("cblas_sgemm", cblas_sgemm);
  call_slowly(real, order, transA, transB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
}

void cblas_sgemv(int order, int transA, int m, int n, float alpha, const float* a, int lda, const float* x, int incx,
                 float beta, float* y, int incy) {
  static const auto real = real_routine("cblas_sgemv", cblas_sgemv);
  call_slowly(real, order, transA, m, n, alpha, a, lda, x, incx, beta, y, incy);
}

void cblas_strsm(int order, int side, int uplo, int transA, int diag, int m, int n, float alpha, const float* a,
                 int lda, float* b, int ldb) {
  static const auto real = real_routine("cblas_strsm", cblas_strsm);
  call_slowly(real, order, side, uplo, transA, diag, m, n, alpha, a, lda, b, ldb);
}
}
#pragma GCC visibility pop
