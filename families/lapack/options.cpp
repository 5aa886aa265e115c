#include "families/lapack/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "families/common/options.hpp"
#include "signatures/parameters.hpp"

namespace ksweep::lapack {
namespace {

// Both sides of LAPACK's switches: divide and conquer beyond 25, blocks of 32 and 64, the multishift QR iteration from
// 75, and blocked orthogonal factorisations beyond 128.
constexpr std::string_view orders = "0:10,12,15:17,25,26,31:33,48,64:66,97,131";
constexpr std::string_view widths = "0:5,7:9,16,17,33";

using OptionTable = std::map<std::string, Option, std::less<>>;

OptionTable make_options() {
  OptionTable table;
  const auto put = [&](const Option& option) -> Option& { return table[option.name] = option; };
  const auto put_flag = [&](const Parameter& flag, const char* help) { put(flag_option(flag.name, flag.words, help)); };

  put_flag(parameters::trans, "the matrix as it is, transposed, or transposed and conjugated");
  put_flag(parameters::uplo, "the triangle that is stored");
  put_flag(parameters::side, "the side on which the reflectors stand");
  put_flag(parameters::diag, "whether the diagonal of A is taken as ones");
  put_flag(parameters::direct, "the order in which the reflectors are multiplied");
  put_flag(parameters::storev, "how the reflectors are stored");
  put_flag(parameters::left_svect, "the left singular vectors: all M, the first min(M, N), or those in A");
  put_flag(parameters::right_svect, "the right singular vectors, likewise");
  put_flag(parameters::svect, "the singular vectors: all, the first min(M, N), or the longer ones in A");
  put_flag(parameters::evect, "the eigenvectors: of the original matrix, or of the tridiagonal one");
  put_flag(parameters::left_evect, "whether the left eigenvectors are computed");
  put_flag(parameters::right_evect, "whether the right eigenvectors are computed");
  put_flag(parameters::erange, "the eigenvalues: all, those in (vl, vu], or numbers il to iu");
  put_flag(parameters::eorder, "whether the eigenvalues are sorted as a whole, or within each block");
  put_flag(parameters::itype, "A x = l B x, A B x = l x, or B A x = l x");
  put(opt_in(flag_option("factors", "kept,discarded", "whether A and ipiv must hold the factorisation afterwards")));

  put(opt_in(listed_option("workspace", Kind::choice, Role::extra, "queried,minimum,between,ample",
                           "its length: what the library asks for, the documented minimum, halfway, or far more")));

  put(size_option("M", "", orders, "rows"));
  put(size_option("N", "", orders, "columns, or the order of a square matrix"));
  put(size_option("K", "", orders, "reflectors"));
  put(size_option("nb", "", "1:10,12,15:17,31:33,64", "the most columns that are factored"));
  put(size_option("nev", "", orders, "eigenvectors"));
  put(size_option("nrhs", "", widths, "right-hand sides"));
  put(size_option("nv", "0", widths, "columns of V")).trivial = {};
  put(size_option("nu", "0", widths, "rows of U")).trivial = {};
  put(size_option("nc", "0", widths, "columns of C")).trivial = {};
  put(listed_option("k1", Kind::integer, Role::bandwidth, "1:4,9", "the first row that is exchanged, from 1"));
  put(make_option("k2", Kind::integer, Role::bandwidth, "8", "1:10,16,17,33,64,65", "the last row that is exchanged"));
  put(listed_option("il", Kind::integer, Role::bandwidth, "1:4,9", "the first eigenvalue, from 1"));
  put(listed_option("iu", Kind::integer, Role::bandwidth, "1:6,9,17,33", "the last eigenvalue"));
  put(listed_option("vl", Kind::real, Role::scalar, "0,-0.5,-4,0.25", "the bound below the eigenvalues"));
  put(listed_option("vu", Kind::real, Role::scalar, "1,0.5,4", "the bound above the eigenvalues"));
  put(listed_option("abstol", Kind::real, Role::scalar, "0,1e-30,0.001", "how closely they are found; 0: to roundoff"));
  put(listed_option("incx", Kind::integer, Role::increment, "1,2,3,7,-1,-2",
                    "the step between the elements of x or ipiv"));
  put(offset_option("offA", "A", "0,1,2,3,5"));
  for (const auto* name : {"A", "B", "C", "T", "U", "V", "W", "X", "Y", "Z", "VL", "VR"})
    put(leading_dimension_option(name, "0,1,2,3,7"));

  put(batch_option("1,2,5,9"));
  put(batching_option("strided,pointers,all-pointers", "; with all-pointers, tau is anywhere too"));
  put(gap_option("0,1,6"));
  for (const std::string name : {"A", "B", "C", "D", "E", "S", "U", "V"}) put(stride_option("stride" + name, name));
  put(stride_option("strideP", "ipiv, tau or taup"));
  put(stride_option("strideQ", "tauq"));
  return table;
}

const OptionTable& option_table() {
  static const OptionTable table = make_options();
  return table;
}

}  // namespace

bool is_option_name(std::string_view name) { return option_table().contains(name); }
const Option& option_named(std::string_view name) { return option_table().at(std::string(name)); }

Option matrix_option(MatrixKinds kinds, bool is_complex) {
  static const Option all = make_option("matrix", Kind::choice, Role::extra, matrix_kind_names[0],
                                        fmt::format("{}", fmt::join(matrix_kind_names, ",")),
                                        "the kind of input; a sweep gives some small cases infinite or nan");
  Option option = all;
  option.picks_values = true;
  option.extreme_kinds = {Word("infinite"), Word("nan")};
  option.walk.clear();
  for (size_t i = 0; i < all.choices.size(); ++i) {
    const auto kind = static_cast<MatrixKind>(i);
    if (kinds.has(kind) && (is_complex || (kind != MatrixKind::real && kind != MatrixKind::imaginary)))
      option.walk.push_back(all.choices[i]);
  }
  return option;
}

}  // namespace ksweep::lapack
