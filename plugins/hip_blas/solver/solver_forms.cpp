#include "hip_blas/solver/solver_forms.hpp"

#include "hip_blas/hip_runtime.hpp"
#include "signatures/parameters.hpp"

namespace ksweep::plugin {
namespace {
namespace vendor_rows {

using namespace parameters;
using namespace solver_arguments;
using enum SolverConvention;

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

using Changes = std::vector<SolverStep::Change>;

// The usual form: one call of the function of the same name.
SolverForm same_name(SolverStep step, const char* (*objection)(const Call&) = nullptr,
                     Spoils spoils = Spoils::nothing) {
  return {.family = step.family, .steps = {step}, .objection = objection, .spoils = spoils};
}

// It takes its workspace before the pivots, and no lwork. `rows` and `pivots` stand for M and ipiv.
SolverStep getrf(SolverArgument rows = M, SolverArgument pivots = ipiv) {
  return {.family = "getrf",
          .convention = dense,
          .changes = {{M, {rows}}, {ipiv, {workspace, pivots}}, {workspace, {}}, {workspace_size, {}}},
          .query_takes = {rows, N, A, lda},
          .always_counts_bytes = true};
}

SolverStep getri_batched(Changes changes) {
  return {
      .family = "getri_outofplace", .convention = batched_in_blas, .changes = std::move(changes), .real_name = "getri"};
}

SolverStep counting_bytes(std::string_view family, std::vector<SolverArgument> query_takes = {}) {
  return {.family = family, .convention = dense, .query_takes = std::move(query_takes), .always_counts_bytes = true};
}

SolverStep trtri() { return {"trtri", generic, {{params, {}}, {compute_type, {}}}}; }
SolverStep gels_batched() { return {"gels", batched_in_blas, {{info, {host_status, info}}}}; }

SolverStep gesvd(Changes changes) {
  changes.push_back({workspace_size, {workspace_size, reals}});
  return {"gesvd", dense, std::move(changes), {M, N}};
}

// The vendors have these algorithms in place of LAPACK's.
std::vector<SolverForm> eigenvalue_forms(Spoils spoils) {
  const Changes by_jacobi{{info, {info, jacobi}}};
  const Option method{.name = "method",
                      .kind = KSWEEP_OPTION_CHOICE,
                      .accepts = "divide,jacobi",
                      .default_value = "divide",
                      .help = "divide and conquer, or Jacobi's method"};
  return {{"syev", {{"syev", dense, by_jacobi, {}, "syevj", "heevj"}}, nullptr, nullptr, spoils, true},
          {"sygv", {{"sygv", dense, by_jacobi, {}, "sygvj", "hegvj"}}, unless_jacobi, nullptr, spoils, true, {method}},
          {"sygv", {{"sygv", dense, {}, {}, "sygvd", "hegvd"}}, nullptr, nullptr, spoils, true}};
}

std::vector<SolverForm> forms_of_both() {
  const SolverStep potrs{"potrs", dense_without_workspace};
  const SolverArgument members_of_x{X.name, Role::members};
  return {
      same_name(getrf()),
      same_name({"getrf", batched_in_blas, {{M, {}}}}, unless_square),
      {"getrf_npvt", {getrf(M, null)}},
      {"getrf_npvt", {{"getrf", batched_in_blas, {{M, {}}, {ipiv, {null}}}}}, unless_square},
      same_name({"getrs", dense_without_workspace}),
      same_name({"getrs", batched_in_blas}),
      {"getri", {getri_batched({{C, {members_of_x}}, {ldc, {ldX}}})}, nullptr, "A"},
      {"getri_npvt", {getri_batched({{ipiv, {null}}, {C, {members_of_x}}, {ldc, {ldX}}})}, nullptr, "A"},
      same_name(getri_batched({})),
      {"getri_npvt_outofplace", {getri_batched({{ipiv, {null}}})}},
      same_name(counting_bytes("potrf")),
      same_name(potrs),
      {"posv", {counting_bytes("potrf"), potrs}},
      same_name(counting_bytes("potri")),
      same_name({"sytrf", dense, {}, {N, A, lda}}),
      same_name(counting_bytes("geqrf", {M, N, A, lda})),
      same_name({"geqrf", batched_in_blas}),
      same_name({"orgqr", dense}),
      same_name({"syevd", dense}, nullptr, Spoils::other_triangle),
      same_name({"geev", generic, {{ldvr, {larger_of(ldvr, N)}}}}, if_left_vectors),
  };
}

// Given B in place of X, gesv and gels solve in place, as LAPACK's do.
std::vector<SolverForm> forms_of_amd() {
  return {
      {.family = "gesv", .steps = {{"gesv", refined, {{X, {B}}, {ldX, {ldb}}}}}, .options = {{.name = "factors"}}},
      same_name(trtri()),
      same_name({"potrf", batched}),
      same_name({"potrs", batched}),
      same_name({"larft", generic}),
      same_name({"gels", refined, {{trans, {}}, {X, {B}}, {ldX, {ldb}}}}, if_transposed),
      same_name(gels_batched()),
      same_name(counting_bytes("gebrd", {M, N})),
      same_name(gesvd({})),
  };
}

std::vector<SolverForm> forms_of_nvidia() {
  return {
      {.family = "gesv", .steps = {{"gesv", refined}}, .objection = if_factors_are_kept, .result_of_x = "B"},
      {.family = "gesv",
       .steps = {getrf(N), {"getrs", dense_without_workspace, {{trans, {untransposed}}}}},
       .options = {{.name = "factors"}}},
      same_name(trtri(), nullptr, Spoils::unit_diagonal),
      same_name({"laswp", dense_without_workspace}, unless_adjacent),
      same_name({"potrf", batched}, nullptr, Spoils::other_triangle),
      same_name({"potrs", batched}, unless_one_column, Spoils::other_triangle),
      same_name({"larft", generic}, if_by_rows),
      {"gels", {{"gels", refined, {{trans, {}}}}}, unless_tall_and_plain, "B"},
      same_name(gels_batched(), unless_tall_and_plain),
      same_name(counting_bytes("gebrd", {M, N}), if_wide),
      same_name(gesvd({{ldu, {larger_of(ldu, M)}}, {ldv, {larger_of(ldv, N)}}}), if_wide),
  };
}

}  // namespace vendor_rows
}  // namespace

const std::vector<SolverForm>& solver_forms() {
  static const auto forms = [] {
    using namespace vendor_rows;
    auto all = forms_of_both();
    for (const auto& more : {is_nvidia_platform ? forms_of_nvidia() : forms_of_amd(),
                             eigenvalue_forms(is_nvidia_platform ? Spoils::other_triangle : Spoils::nothing)})
      all.insert(all.end(), more.begin(), more.end());
    return all;
  }();
  return forms;
}

}  // namespace ksweep::plugin
