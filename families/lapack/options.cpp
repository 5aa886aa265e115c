#include "families/lapack/options.hpp"

#include <fmt/format.h>

#include <map>

#include "base/text.hpp"
#include "function/common_options.hpp"

namespace ksweep::lapack {
namespace {

// Both sides of LAPACK's switches: divide and conquer beyond 25, blocks of 32 and 64, the multishift QR iteration from
// 75, and blocked orthogonal factorisations beyond 128.
constexpr std::string_view orders = "0:10,12,15:17,25,26,31:33,48,64:66,97,131";
constexpr std::string_view widths = "0:5,7:9,16,17,33";

using OptionTable = std::map<std::string, Option, std::less<>>;

OptionTable make_options() {
  OptionTable table;
  const auto add = [&](const std::string& name, Kind kind, Role role, std::string_view default_value,
                       std::string_view walk, const std::string& help) -> Option& {
    return table[name] = make_option(name, kind, role, default_value, walk, help);
  };
  const auto flag = [&](const std::string& name, std::string_view words, const std::string& help) -> Option& {
    return add(name, Kind::choice, Role::flag, split(words, ',')[0], words, help);
  };
  const auto size = [&](const std::string& name, std::string_view walk, const std::string& help) -> Option& {
    return add(name, Kind::integer, Role::size, "", walk, help);
  };

  // Each word starts with LAPACK's letter for it.
  flag("trans", "n,t,c", "the matrix as it is, transposed, or transposed and conjugated");
  flag("uplo", "upper,lower", "the triangle that is stored");
  flag("side", "left,right", "the side on which the reflectors stand");
  flag("diag", "nonunit,unit", "whether the diagonal of A is taken as ones");
  flag("direct", "forward,backward", "the order in which the reflectors are multiplied");
  flag("storev", "column,row", "how the reflectors are stored");
  flag("left_svect", "none,all,some,overwrite", "the left singular vectors: all M, the first min(M, N), or those in A");
  flag("right_svect", "none,all,some,overwrite", "the right singular vectors, likewise");
  flag("svect", "none,all,some,overwrite", "the singular vectors: all, the first min(M, N), or the longer ones in A");
  flag("fast_alg", "out-of-place,in-place", "rocSOLVER's choice between speed and memory");
  flag("evect", "none,vectors,identity", "the eigenvectors: of the original matrix, or of the tridiagonal one");
  flag("left_evect", "none,vectors", "whether the left eigenvectors are computed");
  flag("right_evect", "none,vectors", "whether the right eigenvectors are computed");
  flag("erange", "all,values,indices", "the eigenvalues: all, those in (vl, vu], or numbers il to iu");
  flag("eorder", "entire,block", "whether the eigenvalues are sorted as a whole, or within each block");
  flag("itype", "1,2,3", "A x = l B x, A B x = l x, or B A x = l x");
  flag("factors", "kept,discarded", "whether A and ipiv must hold the factorisation afterwards").is_opt_in = true;

  size("M", orders, "rows");
  size("N", orders, "columns, or the order of a square matrix");
  size("K", orders, "reflectors");
  size("nb", "1:10,12,15:17,31:33,64", "the most columns that are factored");
  size("nev", orders, "eigenvectors");
  size("nrhs", widths, "right-hand sides");
  size("nv", widths, "columns of V").trivial = {};
  size("nu", widths, "rows of U").trivial = {};
  size("nc", widths, "columns of C").trivial = {};
  add("k1", Kind::integer, Role::bandwidth, "1", "1:4,9", "the first row that is exchanged, from 1");
  add("k2", Kind::integer, Role::bandwidth, "8", "1:10,16,17,33,64,65", "the last row that is exchanged");
  add("il", Kind::integer, Role::bandwidth, "1", "1:4,9", "the first eigenvalue, from 1");
  add("iu", Kind::integer, Role::bandwidth, "1", "1:6,9,17,33", "the last eigenvalue");
  add("vl", Kind::real, Role::scalar, "0", "0,-0.5,-4,0.25", "the bound below the eigenvalues");
  add("vu", Kind::real, Role::scalar, "1", "1,0.5,4", "the bound above the eigenvalues");
  add("abstol", Kind::real, Role::scalar, "0", "0,1e-30,0.001", "how closely they are found; 0: to roundoff");
  add("incx", Kind::integer, Role::increment, "1", "1,2,3,7,-1,-2", "the step between the elements of x or ipiv");
  add("offA", Kind::integer, Role::offset, "0", "0,1,2,3,5", "elements before A in its buffer");
  for (const std::string name : {"A", "B", "C", "T", "U", "V", "W", "X", "Y", "Z", "VL", "VR"})
    add("ld" + lower_case(name), Kind::integer, Role::leading_dimension, "", "0,1,2,3,7",
        "leading dimension of " + name);

  add("batch", Kind::integer, Role::extra, "1", "1,2,5,9", "how many problems are solved in one call").is_opt_in = true;
  add("batching", Kind::choice, Role::extra, "strided", "strided,pointers,all-pointers",
      "whether the matrices of a batch are evenly spaced, or anywhere; with all-pointers, tau is anywhere too")
      .is_opt_in = true;
  add("gap", Kind::integer, Role::offset, "0", "0,1,6", "elements between the members of a batch, if a stride is -1")
      .needs = "batch";
  for (const std::string name : {"A", "B", "C", "D", "E", "P", "Q", "S", "U", "V"}) {
    const auto operand = name == "P" ? "ipiv, tau or taup" : name == "Q" ? "tauq" : name;
    add("stride" + name, Kind::integer, Role::extra, "-1", "-1",
        "elements from one member of " + operand + " to the next; -1 packs them");
  }
  return table;
}

}  // namespace

const Option& option_named(std::string_view name) {
  static const OptionTable table = make_options();
  return table.at(std::string(name));
}

Option matrix_option(MatrixKinds kinds, bool is_complex) {
  static const Option all = make_option("matrix", Kind::choice, Role::extra, matrix_kind_names[0],
                                        fmt::format("{}", fmt::join(matrix_kind_names, ",")), "the kind of input");
  Option option = all;
  option.picks_values = true;
  option.walk.clear();
  for (size_t i = 0; i < all.choices.size(); ++i) {
    const auto kind = static_cast<MatrixKind>(i);
    if (kinds.has(kind) && (is_complex || (kind != MatrixKind::real && kind != MatrixKind::imaginary)))
      option.walk.push_back(all.choices[i]);
  }
  return option;
}

std::string_view usual_stride(std::string_view name) {
  switch (name.back()) {
    case 'A': return "lda*N";
    case 'B': return "ldb*nrhs";
    case 'C': return "ldc*N";
    case 'U': return "ldu*M";
    case 'V': return "ldv*N";
    case 'E': return "M-1,N-1";
    default: return "M,N";
  }
}

}  // namespace ksweep::lapack
