// How libraries of linear algebra and their benchmarks write the names of functions, options and choices.
#include <algorithm>
#include <array>
#include <span>

#include "base/registry.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"
#include "base/word_list.hpp"

namespace ksweep {
namespace {

struct Synonyms {
  std::string_view word;
  std::string_view others;
};

constexpr auto option_synonyms = std::to_array<Synonyms>({{"order", "layout"},
                                                          {"transA", "transposea"},
                                                          {"transB", "transposeb"},
                                                          {"trans", "transa transpose"},
                                                          {"batch", "batchcount batchsize"}});

constexpr auto choice_synonyms =
    std::to_array<Synonyms>({{"row", "rows rowmajor rowwise"},
                             {"column", "col cols columns colmajor columnmajor colwise columnwise"},
                             {"n", "no none notrans notranspose"},
                             {"t", "trans transpose transposed"},
                             {"c", "h conjtrans conjtranspose conjugatetranspose"},
                             {"upper", "up"},
                             {"lower", "lo low"}});

bool is_synonym(std::string_view typed, std::string_view word, std::span<const Synonyms> table) {
  const auto found = std::ranges::find(table, word, &Synonyms::word);
  return found != table.end() && is_listed(found->others, typed);
}

// "dgemm" for cblas_dgemm, dgemm_ or hipblasdgemm.
std::string without_library_affixes(std::string symbol) {
  for (const auto prefix : split("scipy_ cblas_ lapacke_ lapack_ mkl_ rocblas_ rocsolver_ hipblas cublas clblast "
                                 "hipsolver cusolver",
                                 ' ')) {
    if (!symbol.starts_with(prefix)) continue;
    symbol.erase(0, prefix.size());
    // cusolverDnSgetrf
    if (prefix.ends_with("solver") && symbol.starts_with("dn")) symbol.erase(0, 2);
  }
  for (const auto suffix : split("_ 64 _ _v2 _work _sub", ' ')) {
    if (symbol.ends_with(suffix)) symbol.resize(symbol.size() - suffix.size());
  }
  return symbol;
}

bool means_blas_option(std::string_view typed, std::string_view name, const std::vector<std::string>& names) {
  // The reference BLAS has TRANS where a function has one matrix to transpose.
  if (typed == "trans" && name == "transA")
    return std::ranges::count(names, "trans") + std::ranges::count(names, "transB") == 0;
  return is_synonym(typed, name, option_synonyms);
}

bool means_blas_choice(std::string_view typed, std::string_view choice) {
  // CblasNonUnit, CblasRowMajor
  if (constexpr std::string_view prefix = "cblas"; typed.starts_with(prefix)) typed.remove_prefix(prefix.size());
  std::string letters(choice);
  std::erase(letters, '-');
  return typed == letters || is_synonym(typed, choice, choice_synonyms);
}

const Registered<Spellings> spellings_entry(0, {without_library_affixes, means_blas_option, means_blas_choice});

}  // namespace
}  // namespace ksweep
