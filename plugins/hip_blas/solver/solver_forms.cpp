#include "hip_blas/solver/solver_forms.hpp"

#include <map>

#include "hip_blas/hip_runtime.hpp"

namespace ksweep::plugin {
namespace {

const char* unless_square(const Call& call) {
  return call.integer("M") == call.integer("N") ? nullptr : "the library takes only a square matrix";
}

const char* if_wide(const Call& call) {
  return call.integer("M") >= call.integer("N") ? nullptr : "the library needs M >= N";
}

const char* if_transposed(const Call& call) {
  return call.text("trans") == "n" ? nullptr : "the library does not transpose A";
}

const char* unless_tall_and_plain(const Call& call) {
  return if_transposed(call) != nullptr ? if_transposed(call) : if_wide(call);
}

const char* unless_one_column(const Call& call) {
  return call.integer("nrhs") == 1 ? nullptr : "the library takes only one right-hand side";
}

const char* if_factors_are_kept(const Call& call) {
  return call.text("factors") == "kept" ? "the library's gesv does not give the factors" : nullptr;
}

const char* if_by_rows(const Call& call) {
  return call.text("storev") == "row" ? "the library takes reflectors only by columns" : nullptr;
}

const char* if_left_vectors(const Call& call) {
  return call.text("left_evect") == "none" ? nullptr : "the library computes no left eigenvectors";
}

const char* unless_adjacent(const Call& call) {
  return call.integer("incx") == 1 ? nullptr
                                   : "the library does not document where it looks for pivots unless incx is 1";
}

const char* unless_jacobi(const Call& call) {
  return call.text("method") == "jacobi" ? nullptr : "it is Jacobi's method";
}

constexpr SolverStep getrf{"Dn?getrf", "M N A lda work ipiv info", "M N A lda &lwork"};
constexpr SolverStep trtri{"DnXtrtri", "uplo diag N type A lda work bytes hostwork hostbytes info",
                           "uplo diag N type A lda &bytes &hostbytes"};
constexpr SolverStep potrf{"Dn?potrf", "uplo N A lda work lwork info", "uplo N A lda &lwork"};
constexpr SolverStep potrf_batched{"Dn?potrfBatched", "uplo N A[] lda info batch"};
constexpr SolverStep potrs{"Dn?potrs", "uplo N nrhs A lda B ldb status"};
constexpr SolverStep potrs_batched{"Dn?potrsBatched", "uplo N nrhs A[] lda B[] ldb status batch"};
constexpr SolverStep larft{"DnXlarft",
                           "params direct storev N K type V ldv type tau type T ldt type work bytes hostwork hostbytes",
                           "params direct storev N K type V ldv type tau type T ldt type &bytes &hostbytes"};
constexpr SolverStep gels_batched{"?gelsBatched", "trans M N nrhs A[] lda B[] ldb hoststatus info batch"};
constexpr SolverStep gebrd{"Dn?gebrd", "M N A lda D E tauq taup work lwork status", "M N &lwork"};
constexpr SolverStep syevj{"Dn?syevj", "evect uplo N A lda D work lwork info jacobi",
                           "evect uplo N A lda D &lwork jacobi"};
constexpr SolverStep sygvj{"Dn?sygvj", "itype evect uplo N A lda B ldb D work lwork info jacobi",
                           "itype evect uplo N A lda B ldb D &lwork jacobi"};
constexpr SolverStep sygvd{"Dn?sygvd", "itype evect uplo N A lda B ldb D work lwork info",
                           "itype evect uplo N A lda B ldb D &lwork"};

std::vector<SolverForm> forms_of_both() {
  return {
      {"getrf", {getrf}},
      {"getrf", {{"?getrfBatched", "N A[] lda ipiv info batch"}}, unless_square},
      {"getrf_npvt", {{getrf.name, "M N A lda work null info", getrf.query}}},
      {"getrf_npvt", {{"?getrfBatched", "N A[] lda null info batch"}}, unless_square},
      {"getrs", {{"Dn?getrs", "trans N nrhs A lda ipiv B ldb status"}}},
      {"getrs", {{"?getrsBatched", "trans N nrhs A[] lda ipiv B[] ldb hoststatus batch"}}},
      {"getri", {{"?getriBatched", "N A[] lda ipiv X[] ldX info batch"}}, nullptr, "A"},
      {"getri_npvt", {{"?getriBatched", "N A[] lda null X[] ldX info batch"}}, nullptr, "A"},
      {"getri_outofplace", {{"?getriBatched", "N A[] lda ipiv C[] ldc info batch"}}},
      {"getri_npvt_outofplace", {{"?getriBatched", "N A[] lda null C[] ldc info batch"}}},
      {"potrf", {potrf}},
      {"potrs", {potrs}},
      {"posv", {potrf, potrs}},
      {"potri", {{"Dn?potri", potrf.arguments, potrf.query}}},
      {"sytrf", {{"Dn?sytrf", "uplo N A lda ipiv work lwork info", "N A lda &lwork"}}},
      {"geqrf", {{"Dn?geqrf", "M N A lda tau work lwork status", "M N A lda &lwork"}}},
      {"geqrf", {{"?geqrfBatched", "M N A[] lda tau[] hoststatus batch"}}},
      {"orgqr", {{"Dn?orgqr", "M N K A lda tau work lwork status", "M N K A lda tau &lwork"}}},
      {.family = "syevd",
       .steps = {{"Dn?syevd", "evect uplo N A lda D work lwork info", "evect uplo N A lda D &lwork"}},
       .spoils = Spoils::other_triangle},
      {"geev",
       {{"DnXgeev",
         "params left_evect right_evect N type A lda type W type VL ldvl type VR ldvr|N type work bytes hostwork "
         "hostbytes info",
         "params left_evect right_evect N type A lda type W type VL ldvl type VR ldvr|N type &bytes &hostbytes"}},
       if_left_vectors},
  };
}

// Given B in place of X, gesv and gels solve in place, as LAPACK's do.
std::vector<SolverForm> forms_of_amd() {
  return {
      {"gesv",
       {{"Dn??gesv", "N nrhs A lda ipiv B ldb B ldb work bytes iterations info",
         "N nrhs A lda ipiv B ldb B ldb null &bytes"}}},
      {"trtri", {trtri}},
      {"potrf", {potrf_batched}},
      {"potrs", {potrs_batched}},
      {"larft", {larft}},
      {"gels",
       {{"Dn??gels", "M N nrhs A lda B ldb B ldb work bytes iterations info",
         "M N nrhs A lda B ldb B ldb null &bytes"}},
       if_transposed},
      {"gels", {gels_batched}},
      {"gebrd", {gebrd}},
      {"gesvd", {{"Dn?gesvd", "left_svect right_svect M N A lda S U ldu V ldv work lwork rwork info", "M N &lwork"}}},
      {.family = "syev", .steps = {syevj}, .is_other_algorithm = true},
      {.family = "sygv", .steps = {sygvj}, .objection = unless_jacobi, .is_other_algorithm = true},
      {.family = "sygv", .steps = {sygvd}, .is_other_algorithm = true},
  };
}

std::vector<SolverForm> forms_of_nvidia() {
  return {
      {"gesv",
       {{"Dn??gesv", "N nrhs A lda ipiv B ldb X ldX work bytes iterations info",
         "N nrhs A lda ipiv B ldb X ldX null &bytes"}},
       if_factors_are_kept,
       "B"},
      {"gesv",
       {{getrf.name, "N N A lda work ipiv info", "N N A lda &lwork"},
        {"Dn?getrs", "untransposed N nrhs A lda ipiv B ldb status"}}},
      {.family = "trtri", .steps = {trtri}, .spoils = Spoils::unit_diagonal},
      {"laswp", {{"Dn?laswp", "N A lda k1 k2 ipiv incx"}}, unless_adjacent},
      {.family = "potrf", .steps = {potrf_batched}, .spoils = Spoils::other_triangle},
      {.family = "potrs", .steps = {potrs_batched}, .objection = unless_one_column, .spoils = Spoils::other_triangle},
      {"larft", {larft}, if_by_rows},
      {"gels",
       {{"Dn??gels", "M N nrhs A lda B ldb X ldX work bytes iterations info",
         "M N nrhs A lda B ldb X ldX null &bytes"}},
       unless_tall_and_plain,
       "B"},
      {"gels", {gels_batched}, unless_tall_and_plain},
      {"gebrd", {gebrd}, if_wide},
      {"gesvd",
       {{"Dn?gesvd", "left_svect right_svect M N A lda S U ldu|M V ldv|N work lwork rwork info", "M N &lwork"}},
       if_wide},
      {.family = "syev", .steps = {syevj}, .spoils = Spoils::other_triangle, .is_other_algorithm = true},
      {.family = "sygv",
       .steps = {sygvj},
       .objection = unless_jacobi,
       .spoils = Spoils::other_triangle,
       .is_other_algorithm = true},
      {.family = "sygv", .steps = {sygvd}, .spoils = Spoils::other_triangle, .is_other_algorithm = true},
  };
}

}  // namespace

const std::vector<SolverForm>& solver_forms() {
  static const auto forms = [] {
    auto all = forms_of_both();
    for (auto& form : is_nvidia_platform ? forms_of_nvidia() : forms_of_amd()) all.push_back(std::move(form));
    return all;
  }();
  return forms;
}

std::vector<std::string_view> families_served_by(std::string_view family) {
  static const std::map<std::string_view, std::string_view> unblocked{{"getrf", "getf2"}, {"getrf_npvt", "getf2_npvt"},
                                                                      {"potrf", "potf2"}, {"sytrf", "sytf2"},
                                                                      {"geqrf", "geqr2"}, {"gebrd", "gebd2"}};
  if (!unblocked.contains(family)) return {family};
  return {family, unblocked.at(family)};
}

}  // namespace ksweep::plugin
