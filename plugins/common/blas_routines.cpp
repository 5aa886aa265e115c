#include "common/blas_routines.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <sstream>

namespace ksweep::plugin {
namespace {

struct Row {
  const char* families;
  const char* precisions;  // each a letter to put before the family, or "letter=name"
  const char* arguments;
  BlasFacts facts{};
};

constexpr BlasFacts batched{.has_cpu_batches = true};

constexpr std::array rows{
    Row{"gemm",
        "s d c z",
        "transA transB M N K alpha A lda B ldb beta C ldc",
        {.has_cpu_batches = true, .has_gemm_extras = true}},
    Row{"gemmt", "s d c z", "uplo transA transB N K alpha A lda B ldb beta C ldc", {.newer_family = "gemmtr"}},
    Row{"symm", "s d c z", "side uplo M N alpha A lda B ldb beta C ldc"},
    Row{"hemm", "c z", "side uplo M N alpha A lda B ldb beta C ldc"},
    Row{"trmm", "s d c z", "side uplo transA diag M N alpha A lda B ldb", {.has_gpu_output = true}},
    Row{"trsm", "s d c z", "side uplo transA diag M N alpha A lda B ldb", batched},
    Row{"syrk", "s d c z", "uplo transA N K alpha A lda beta C ldc", batched},
    Row{"herk", "c z", "uplo transA N K alpha A lda beta C ldc"},
    Row{"syr2k", "s d c z", "uplo transA N K alpha A lda B ldb beta C ldc"},
    Row{"her2k", "c z", "uplo transA N K alpha A lda B ldb beta C ldc"},
    Row{"omatcopy", "s d c z", "transA M N alpha A lda B ldb", {.is_matrix_copy = true, .has_cpu_batches = true}},
    Row{"imatcopy", "s d c z", "transA M N alpha A lda ldb", {.is_matrix_copy = true, .has_cpu_batches = true}},
    Row{"gemv", "s d c z", "transA M N alpha A lda x incx beta y incy", batched},
    Row{"gbmv", "s d c z", "transA M N KL KU alpha A lda x incx beta y incy"},
    Row{"symv", "s d", "uplo N alpha A lda x incx beta y incy"},
    Row{"hemv", "c z", "uplo N alpha A lda x incx beta y incy"},
    Row{"sbmv", "s d", "uplo N K alpha A lda x incx beta y incy"},
    Row{"hbmv", "c z", "uplo N K alpha A lda x incx beta y incy"},
    Row{"spmv", "s d", "uplo N alpha A x incx beta y incy"},
    Row{"hpmv", "c z", "uplo N alpha A x incx beta y incy"},
    Row{"trmv trsv", "s d c z", "uplo transA diag N A lda x incx"},
    Row{"tbmv tbsv", "s d c z", "uplo transA diag N K A lda x incx"},
    Row{"tpmv tpsv", "s d c z", "uplo transA diag N A x incx"},
    Row{"ger", "s d", "M N alpha x incx y incy A lda"},
    Row{"geru gerc", "c z", "M N alpha x incx y incy A lda"},
    Row{"syr", "s d", "uplo N alpha x incx A lda"},
    Row{"her", "c z", "uplo N alpha x incx A lda"},
    Row{"spr", "s d", "uplo N alpha x incx A"},
    Row{"hpr", "c z", "uplo N alpha x incx A"},
    Row{"syr2", "s d", "uplo N alpha x incx y incy A lda"},
    Row{"her2", "c z", "uplo N alpha x incx y incy A lda"},
    Row{"spr2", "s d", "uplo N alpha x incx y incy A"},
    Row{"hpr2", "c z", "uplo N alpha x incx y incy A"},
    Row{"axpy", "s d c z", "N alpha x incx y incy", batched},
    Row{"axpby", "s d c z", "N alpha x incx beta y incy"},
    Row{"scal", "s d c z c=csscal z=zdscal", "N alpha x incx"},
    Row{"copy", "s d c z", "N x incx y incy", batched},
    Row{"swap", "s d c z", "N x incx y incy"},
    Row{"dot", "s d s=dsdot", "N x incx y incy"},
    Row{"dot", "s=sdsdot", "N alpha x incx y incy"},
    Row{"dotu dotc", "c z", "N x incx y incy"},
    Row{"nrm2", "s d c=scnrm2 z=dznrm2", "N x incx"},
    Row{"asum", "s d c=scasum z=dzasum", "N x incx"},
    Row{"iamax", "s=isamax d=idamax c=icamax z=izamax", "N x incx"},
    Row{"iamin", "s=isamin d=idamin c=icamin z=izamin", "N x incx"},
    Row{"rot", "s d c=csrot z=zdrot", "N x incx y incy c s"},
    Row{"rotm", "s d", "N x incx y incy param"},
    Row{"rotg", "s d c z", "a b c s"},
    Row{"rotmg", "s d", "d1 d2 x1 y1 param"},
};

std::vector<std::string> words_of(const char* text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

}  // namespace

bool BlasRoutine::takes(std::string_view argument) const { return std::ranges::count(arguments, argument) > 0; }

const std::vector<BlasRoutine>& blas_routines() {
  static const auto routines = [] {
    constexpr std::array<ksweep_type, 4> types{KSWEEP_TYPE_F32, KSWEEP_TYPE_F64, KSWEEP_TYPE_C32, KSWEEP_TYPE_C64};
    std::vector<BlasRoutine> all;
    for (const auto& row : rows) {
      const auto arguments = words_of(row.arguments);
      for (const auto& family : words_of(row.families)) {
        for (const auto& precision : words_of(row.precisions)) {
          all.push_back({precision.size() > 1 ? precision.substr(2) : precision + family, family,
                         types.at(std::string_view("sdcz").find(precision[0])), arguments,
                         std::ranges::count(arguments, "A") > 0, row.facts});
        }
      }
    }
    return all;
  }();
  return routines;
}

}  // namespace ksweep::plugin
