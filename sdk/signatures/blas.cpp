// The signatures of BLAS, and of the extensions that most libraries have.
#include "signatures/row.hpp"

namespace ksweep::parameters {
namespace {

using enum RowMajor;

constexpr RoutineFacts matrix_copy{.row_major = nothing_more, .has_cpu_batches = true, .is_matrix_copy = true};
constexpr RoutineFacts dot_product{.result = Returned::same_type, .may_share_inputs = true};

// clang-format off
constexpr Row blas_rows[]{  // a plain array, which keeps the lists of its rows alive
    {"gemm", "s d c z", {transA, transB, M, N, K, alpha, A, lda, B, ldb, beta, C, ldc},
     {.row_major = swap_factors, .may_share_inputs = true, .has_cpu_batches = true, .has_gemm_extras = true}},
    {"gemmt", "s d c z", {uplo, transA, transB, N, K, alpha, A, lda, B, ldb, beta, C, ldc},
     {.row_major = swap_factors, .may_share_inputs = true, .newer_family = "gemmtr"}},
    {"symm", "s d c z", {side, uplo, M, N, alpha, A, lda, B, ldb, beta, C, ldc}, {nothing_more}},
    {"hemm", "c z", {side, uplo, M, N, alpha, A, lda, B, ldb, beta, C, ldc}, {nothing_more}},
    {"trmm", "s d c z", {side, uplo, transA, diag, M, N, alpha, A, lda, B, ldb},
     {.row_major = nothing_more, .has_gpu_output = true}},
    {"trsm", "s d c z", {side, uplo, transA, diag, M, N, alpha, A, lda, B, ldb},
     {.row_major = nothing_more, .has_cpu_batches = true}},
    {"syrk", "s d c z", {uplo, transA, N, K, alpha, A, lda, beta, C, ldc},
     {.row_major = flip_transposition, .has_cpu_batches = true}},
    {"herk", "c z", {uplo, transA, N, K, real_alpha, A, lda, real_beta, C, ldc}, {hermitian}},
    {"syr2k", "s d c z", {uplo, transA, N, K, alpha, A, lda, B, ldb, beta, C, ldc},
     {.row_major = flip_transposition, .may_share_inputs = true}},
    {"her2k", "c z", {uplo, transA, N, K, alpha, A, lda, B, ldb, real_beta, C, ldc},
     {.row_major = hermitian, .may_share_inputs = true}},
    {"omatcopy", "s d c z", {transA, M, N, alpha, A, lda, B, ldb}, matrix_copy},
    {"imatcopy", "s d c z", {transA, M, N, alpha, A, lda, ldb}, matrix_copy},

    {"gemv", "s d c z", {transA, M, N, alpha, A, lda, x, incx, beta, y, incy},
     {.row_major = flip_transposition, .has_cpu_batches = true}},
    {"gbmv", "s d c z", {transA, M, N, KL, KU, alpha, A, lda, x, incx, beta, y, incy}, {flip_transposition}},
    {"symv", "s d", {uplo, N, alpha, A, lda, x, incx, beta, y, incy}, {nothing_more}},
    {"hemv", "c z", {uplo, N, alpha, A, lda, x, incx, beta, y, incy}, {hermitian}},
    {"sbmv", "s d", {uplo, N, K, alpha, A, lda, x, incx, beta, y, incy}, {nothing_more}},
    {"hbmv", "c z", {uplo, N, K, alpha, A, lda, x, incx, beta, y, incy}, {hermitian}},
    {"spmv", "s d", {uplo, N, alpha, packed_A, x, incx, beta, y, incy}, {nothing_more}},
    {"hpmv", "c z", {uplo, N, alpha, packed_A, x, incx, beta, y, incy}, {hermitian}},
    {"trmv", "s d c z", {uplo, transA, diag, N, A, lda, x, incx}, {flip_transposition}},
    {"trsv", "s d c z", {uplo, transA, diag, N, A, lda, x, incx}, {flip_transposition}},
    {"tbmv", "s d c z", {uplo, transA, diag, N, K, A, lda, x, incx}, {flip_transposition}},
    {"tbsv", "s d c z", {uplo, transA, diag, N, K, A, lda, x, incx}, {flip_transposition}},
    {"tpmv", "s d c z", {uplo, transA, diag, N, packed_A, x, incx}, {flip_transposition}},
    {"tpsv", "s d c z", {uplo, transA, diag, N, packed_A, x, incx}, {flip_transposition}},
    {"ger", "s d", {M, N, alpha, x, incx, y, incy, A, lda},
     {.row_major = swap_vectors, .may_share_inputs = true}},
    {"geru", "c z", {M, N, alpha, x, incx, y, incy, A, lda},
     {.row_major = swap_vectors, .may_share_inputs = true}},
    {"gerc", "c z", {M, N, alpha, x, incx, y, incy, A, lda},
     {.row_major = swap_conjugated_vectors, .may_share_inputs = true}},
    {"syr", "s d", {uplo, N, alpha, x, incx, A, lda}, {nothing_more}},
    {"her", "c z", {uplo, N, real_alpha, x, incx, A, lda}, {hermitian}},
    {"spr", "s d", {uplo, N, alpha, x, incx, packed_A}, {nothing_more}},
    {"hpr", "c z", {uplo, N, real_alpha, x, incx, packed_A}, {hermitian}},
    {"syr2", "s d", {uplo, N, alpha, x, incx, y, incy, A, lda},
     {.row_major = nothing_more, .may_share_inputs = true}},
    {"her2", "c z", {uplo, N, alpha, x, incx, y, incy, A, lda},
     {.row_major = hermitian, .may_share_inputs = true}},
    {"spr2", "s d", {uplo, N, alpha, x, incx, y, incy, packed_A},
     {.row_major = nothing_more, .may_share_inputs = true}},
    {"hpr2", "c z", {uplo, N, alpha, x, incx, y, incy, packed_A},
     {.row_major = hermitian, .may_share_inputs = true}},

    {"axpy", "s d c z", {N, alpha, x, incx, y, incy}, {.has_cpu_batches = true}},
    {"axpby", "s d c z", {N, alpha, x, incx, beta, y, incy}},
    {"scal", "s d c z", {N, alpha, x, incx}},
    {"scal", "c=csscal z=zdscal", {N, real_alpha, x, incx}},
    {"copy", "s d c z", {N, x, incx, y, incy}, {.has_cpu_batches = true}},
    {"swap", "s d c z", {N, x, incx, y, incy}},
    {"dot", "s d", {N, x, incx, y, incy}, dot_product},
    {"dsdot", "s=dsdot", {N, x, incx, y, incy}, {.result = Returned::double_precision, .may_share_inputs = true}},
    {"sdsdot", "s=sdsdot", {N, alpha, x, incx, y, incy}, dot_product},
    {"dotu", "c z", {N, x, incx, y, incy}, dot_product},
    {"dotc", "c z", {N, x, incx, y, incy}, dot_product},
    {"nrm2", "s d c=scnrm2 z=dznrm2", {N, x, incx}, {.result = Returned::real_type}},
    {"asum", "s d c=scasum z=dzasum", {N, x, incx}, {.result = Returned::real_type}},
    {"iamax", "s=isamax d=idamax c=icamax z=izamax", {N, x, incx}, {.result = Returned::index}},
    {"iamin", "s=isamin d=idamin c=icamin z=izamin", {N, x, incx}, {.result = Returned::index}},
    {"rot", "s d c=csrot z=zdrot", {N, x, incx, y, incy, real_scalar("c"), real_scalar("s")}},
    {"rotm", "s d", {N, x, incx, y, incy, {"param", Kind::rotation}}},
    {"rotg", "s d c z", {array("a"), array("b"), array("c"), array("s")}},
    {"rotmg", "s d", {array("d1"), array("d2"), array("x1"), number("y1"), array("param")}},
};
// clang-format on

static_assert(check_rows(blas_rows, true));

}  // namespace
}  // namespace ksweep::parameters

const std::vector<ksweep::Signature>& ksweep::blas_signatures() {
  static const parameters::Table table(parameters::blas_rows);
  return table.signatures();
}
