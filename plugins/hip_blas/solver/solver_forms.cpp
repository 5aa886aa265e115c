#include "hip_blas/solver/solver_forms.hpp"

#include <algorithm>

#include "hip_blas/hip_runtime.hpp"
#include "hip_blas/solver/solver_libraries.hpp"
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

bool is_packed(const Call& call, const char* stride, int64_t length) {
  return !call.has(stride) || call.integer(stride) < 0 || call.integer(stride) == length;
}

const char* unless_members_adjoin(const Call& call) {
  const int64_t n = call.integer("N");
  const bool is_svd = call.has("M");
  const bool adjoin = call.text("batching") == "strided" && call.integer("gap") == 0 &&
                      is_packed(call, "strideA", call.integer("lda") * n) && is_packed(call, "strideD", n) &&
                      (!is_svd || (is_packed(call, "strideS", std::min(call.integer("M"), n)) &&
                                   is_packed(call, "strideU", call.integer("ldu") * call.integer("M"))));
  return adjoin ? nullptr : "the library takes only a batch whose members are adjacent";
}

const char* unless_both_sides(const Call& call) {
  return call.text("left_svect") == call.text("right_svect") ? nullptr
                                                             : "the library computes the same vectors for both sides";
}

const char* unless_small_and_full(const Call& call) {
  constexpr int64_t largest = 32;
  if (std::max(call.integer("M"), call.integer("N")) > largest || call.text("left_svect") == "some")
    return "the library's batches have all the vectors, and at most 32 rows and columns";
  return unless_both_sides(call) != nullptr ? unless_both_sides(call) : unless_members_adjoin(call);
}

constexpr SolverArgument untransposed =
    computed([](const Call& /*call*/, bool is_nvidias) { return code_of_word("trans", "n", is_nvidias); });
constexpr SolverArgument wants_vectors = computed([](const Call& call, bool is_nvidias) {
  return code_of_word("evect", call.text("left_svect") == "none" ? "none" : "vectors", is_nvidias);
});
constexpr SolverArgument is_thin =
    computed([](const Call& call, bool /*is_nvidias*/) -> int64_t { return call.text("left_svect") == "all" ? 0 : 1; });
constexpr SolverArgument abstol{"abstol", Role::option}, max_sweeps{"max_sweeps", Role::option};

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

// It leaves the vectors in A.
SolverStep chosen_eigenvalues(std::string_view family, const char* real_name, const char* complex_name,
                              Changes changes = {}) {
  changes.insert(changes.end(), {{integer_array("nev"), {{"nev", Role::host_count}}}, {Z, {}}, {ldz, {}}});
  return {family, dense, std::move(changes), {}, real_name, complex_name};
}

// It gives V and not its adjoint, and needs room for both U and V even if they are not wanted.
SolverStep gesvdj(SolverConvention convention) {
  return {"gesvdj",
          convention,
          {{left_svect, {wants_vectors}},
           {right_svect, convention == dense ? std::vector{is_thin} : std::vector<SolverArgument>{}},
           {abstol, {}},
           {max_sweeps, {}},
           {U, {{"U", Role::spare_vectors}}},
           {ldu, {larger_of(ldu, M)}},
           {V, {X}},
           {ldv, {ldX}},
           {info, {info, {"Gesvdj", Role::jacobi_settings}}}}};
}

std::vector<SolverForm> eigenvalue_forms(Spoils spoils) {
  const Changes by_jacobi{{info, {info, jacobi}}};
  const Changes with_settings{{abstol, {}}, {max_sweeps, {}}, by_jacobi[0]};
  const Changes by_division{{abstol, {}}, {integer_array("ifail"), {}}};
  const Option method{.name = "method",
                      .kind = KSWEEP_OPTION_CHOICE,
                      .accepts = "divide,jacobi",
                      .default_value = "divide",
                      .help = "divide and conquer, or Jacobi's method"};
  const Spoils square = Spoils::other_triangle;
  return {same_name({"syevj", dense, with_settings}, nullptr, spoils),
          same_name({"syevj", adjacent, with_settings}, unless_members_adjoin, spoils),
          same_name({"sygvj", dense, with_settings}, nullptr, spoils),
          same_name({"sygvd", dense}, nullptr, spoils),
          same_name(chosen_eigenvalues("syevdx", nullptr, nullptr), nullptr, square),
          same_name(chosen_eigenvalues("sygvdx", nullptr, nullptr), nullptr, square),
          {"gesvdj", {gesvdj(dense)}, unless_both_sides, "V"},
          {"gesvdj", {gesvdj(adjacent)}, unless_small_and_full, "V"},
          // The vendors have these algorithms in place of LAPACK's.
          {"syevx", {chosen_eigenvalues("syevx", "syevdx", "heevdx", by_division)}, nullptr, nullptr, square, true},
          {"sygvx", {chosen_eigenvalues("sygvx", "sygvdx", "hegvdx", by_division)}, nullptr, nullptr, square, true},
          {"syev", {{"syev", dense, by_jacobi, {}, "syevj", "heevj"}}, nullptr, nullptr, spoils, true},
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
      same_name({"ormqr", dense}),
      same_name({"orgbr", dense}),
      same_name({"sytrd", dense}),
      same_name({"orgtr", dense}),
      same_name({"ormtr", dense}),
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
      same_name({"gesv_mixed", refined, {{integer_array("iter"), {}}}, {}, "Sgesv", "Cgesv"}),
      same_name({"lauum", dense}),
      same_name({"sytri", dense}),
      same_name({"sytrs", generic, {{params, {}}, {compute_type, {}}, {ipiv, {{"ipiv", Role::wide_pivots}}}}}),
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
