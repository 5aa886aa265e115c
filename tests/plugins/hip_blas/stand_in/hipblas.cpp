// A stand-in for hipBLAS: BLAS, its batches, and the batched solvers.
#include "hipblas.hpp"

#include <cmath>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <string_view>

#include "lapack.hpp"

namespace stand_in {
namespace {

// STAND_IN_SGER=overflows indexes A in 32 bits. With "varies", every second call rounds an inexact A(0,0) the other
// way.
void plant_in_sger(const std::vector<Argument>& arguments) {
  static const char* const fault = std::getenv("STAND_IN_SGER");
  static bool is_odd_call = false;
  if (fault == nullptr || arguments[0].number == 0 || arguments[1].number == 0) return;
  auto* a = static_cast<char*>(arguments[7].pointer);
  is_odd_call = !is_odd_call;
  if (fault == std::string_view("varies")) {
    const float x = *static_cast<const float*>(arguments[3].pointer);
    if (x != std::trunc(x) && is_odd_call) a[0] ^= 1;
    return;
  }
  for (int64_t column = 0; column < arguments[1].number; ++column)
    touch_device_memory(a + static_cast<int32_t>(column * arguments[8].number) * int64_t{sizeof(float)}, false);
}

// A letter for each argument: an enum's kind, an (i)nteger, a (s)calar, an (A)rray with its leading dimension or
// increment, a (P)acked matrix, and trmm's output (C). `result` is the type of a function's value, which comes last.
void blas(Call& call, Form form, const std::string& name, std::string_view signature, char result = 0) {
  const auto scalar = [&] { return call.handle.has_scalars_on_device ? call.device() : call.host(); };
  std::vector<Argument> arguments;
  std::vector<std::pair<size_t, Array>> arrays;  // with the place of each
  for (const char kind : signature) {
    if (kind == 'i') {
      arguments.emplace_back(call.integer());
    } else if (kind == 's') {
      arguments.emplace_back(scalar());
    } else if (kind == 'A' || kind == 'P') {
      arrays.emplace_back(arguments.size(), Array(call, form));
      arguments.emplace_back(0);
      if (kind == 'A') arguments.emplace_back(call.integer());
      arrays.back().second.read_stride(call, call.element_bytes());
    } else if (kind != 'C') {
      arguments.emplace_back(call.letter(kind));
    } else if (rocm >= 6) {
      Array output(call, form);
      require(call.integer() == arguments.back().number, "trmm in place needs ldc = ldb");
      output.read_stride(call, call.element_bytes());
      require(output[0] == arrays.back().second[0], "the stand-in's trmm works only in place");
    }
  }
  const int batch = form == Form::single ? 1 : call.integer();
  char* results = result != 0 ? scalar() : nullptr;
  const size_t result_bytes = result == 'z' ? 16 : result == 'c' || result == 'd' ? 8 : 4;
  const bool is_empty = name.ends_with("nrm2") && arguments[2].number <= 0;  // unlike reference BLAS
  if (is_empty) arguments[0] = 0;
  for (int member = 0; member < batch; ++member) {
    for (const auto& [place, array] : arrays) arguments[place] = array[member];
    fortran(name, arguments, result, result != 0 ? results + member * result_bytes : nullptr);
    if (name == "sger") plant_in_sger(arguments);
  }
}

// These report on their arguments through an info on the host.
void clear_host_info(Call& call) {
  char* info = call.host();
  require(info != nullptr, "info must not be null");
  std::memset(info, 0, sizeof(int));
}

int* pivots_of(int* pivots, int n, int member) { return pivots == nullptr ? nullptr : pivots + member * n; }

void getrf_batched(Call& call) {
  const int n = call.integer();
  const Batch a(call, n);
  int* pivots = call.infos();
  int* infos = call.infos();
  for (int i = 0, batch = call.integer(); i < batch; ++i)
    getrf(call, n, n, a[i], pivots_of(pivots, n, i), info_of(infos, i));
}

void getrs_batched(Call& call) {
  const char trans = call.letter('o');
  const int n = call.integer();
  const int columns = call.integer();
  const Batch a(call, n);
  int* pivots = call.infos();
  const Batch b(call, n);
  clear_host_info(call);
  for (int i = 0, batch = call.integer(), info = 0; i < batch; ++i)
    lapack(call, "getrs",
           {trans, n, columns, a[i].data, a[i].leading, pivots_of(pivots, n, i), b[i].data, b[i].leading, &info});
}

void getri_batched(Call& call) {
  const int n = call.integer();
  const Batch a(call, n);
  int* pivots = call.infos();
  const Batch c(call, n);
  int* infos = call.infos();
  std::vector<int> in_order(n);
  std::iota(in_order.begin(), in_order.end(), 1);
  Scratch work(n, n);
  for (int i = 0, batch = call.integer(); i < batch; ++i) {
    copy_matrix(call, n, n, a[i], c[i]);
    lapack(call, "getri",
           {n, c[i].data, c[i].leading, pivots != nullptr ? pivots + i * n : in_order.data(), work.data(), work.size,
            info_of(infos, i)});
  }
}

void geqrf_batched(Call& call) {
  const int m = call.integer();
  const int n = call.integer();
  const Batch a(call, m);
  const Array tau(call, Form::pointers);
  clear_host_info(call);
  for (int i = 0, batch = call.integer(), info = 0; i < batch; ++i) geqrf(call, m, n, a[i], tau[i], &info);
}

void gels_batched(Call& call) {
  const char trans = call.letter('o');
  const int m = call.integer();
  const int n = call.integer();
  const int columns = call.integer();
  const Batch a(call, m);
  const Batch b(call, m);
  clear_host_info(call);
  int* infos = call.infos();
  for (int i = 0, batch = call.integer(); i < batch; ++i)
    gels(call, trans, m, n, columns, a[i], b[i], info_of(infos, i));
}

}  // namespace

EXPORTED int hipblasCreate(void** handle) { return create(handle); }
EXPORTED int hipblasDestroy(void* handle) { return destroy(handle); }
ENTRY(hipblasSetPointerMode, 's', call.handle.has_scalars_on_device = call.integer() == 1)

// `name` is hipBLAS's, and the rest are arguments of blas().
#define ROUTINE(name, precision, ...)                                               \
  ENTRY(hipblas##name, precision, blas(call, Form::single, __VA_ARGS__))            \
  ENTRY(hipblas##name##Batched, precision, blas(call, Form::pointers, __VA_ARGS__)) \
  ENTRY(hipblas##name##StridedBatched, precision, blas(call, Form::strided, __VA_ARGS__))
#define REAL(family, signature) \
  ROUTINE(S##family, 's', "s" #family, signature) ROUTINE(D##family, 'd', "d" #family, signature)
#define COMPLEX(family, signature) \
  ROUTINE(C##family, 'c', "c" #family, signature) ROUTINE(Z##family, 'z', "z" #family, signature)
#define ALL(family, signature) REAL(family, signature) COMPLEX(family, signature)

// clang-format off
ALL(gemm, "ooiiisAAsA")
ALL(symm, "luiisAAsA")      COMPLEX(hemm, "luiisAAsA")
ALL(syrk, "uoiisAsA")       COMPLEX(herk, "uoiisAsA")
ALL(syr2k, "uoiisAAsA")     COMPLEX(her2k, "uoiisAAsA")
ALL(trmm, "luodiisAAC")     ALL(trsm, "luodiisAA")
ALL(gemv, "oiisAAsA")       ALL(gbmv, "oiiiisAAsA")
REAL(symv, "uisAAsA")       COMPLEX(hemv, "uisAAsA")
REAL(spmv, "uisPAsA")       COMPLEX(hpmv, "uisPAsA")
ALL(trmv, "uodiAA")         ALL(trsv, "uodiAA")
REAL(ger, "iisAAA")         COMPLEX(gerc, "iisAAA")
REAL(syr, "uisAA")          COMPLEX(her, "uisAA")
ALL(axpy, "isAA")           ALL(scal, "isA")
ALL(copy, "iAA")            ALL(swap, "iAA")
ROUTINE(Ddot, 'd', "ddot", "iAA", 'd')
ROUTINE(Cdotc, 'c', "cdotc", "iAA", 'c')
ROUTINE(Dnrm2, 'd', "dnrm2", "iA", 'd')
ROUTINE(Scasum, 'c', "scasum", "iA", 's')
ROUTINE(Isamax, 's', "isamax", "iA", 'i')
ENTRY(hipblasDrot, 'd', blas(call, Form::single, "drot", "iAAss"))
ENTRY(hipblasDrotg, 'd', blas(call, Form::single, "drotg", "ssss"))
ENTRY(hipblasDrotm, 'd', blas(call, Form::single, "drotm", "iAAs"))

ENTRIES(hipblas, getrfBatched, getrf_batched(call))
ENTRIES(hipblas, getrsBatched, getrs_batched(call))
ENTRIES(hipblas, getriBatched, getri_batched(call))
ENTRIES(hipblas, geqrfBatched, geqrf_batched(call))
ENTRIES(hipblas, gelsBatched, gels_batched(call))
// clang-format on

}  // namespace stand_in
