#include "base/spelling.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <span>

#include "base/text.hpp"

namespace ksweep {
namespace {

struct Synonyms {
  std::string_view word;
  std::string_view others;  // as `letters_alone` gives them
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
                             {"lower", "lo low"},
                             {"true", "1 yes on"},
                             {"false", "0 no off"}});

bool is_alphabetic(char letter) { return std::isalpha(static_cast<unsigned char>(letter)) != 0; }

// In lower case, and without what joins words. A number keeps its sign.
std::string letters_alone(std::string_view text) {
  auto letters = lower_case(text);
  if (!letters.empty() && is_alphabetic(letters[0]))
    std::erase_if(letters, [](char letter) { return letter == '-' || letter == '_' || letter == ' '; });
  return letters;
}

template <class Fits>
std::optional<size_t> the_only(const std::vector<std::string>& words, Fits fits) {
  if (std::ranges::count_if(words, fits) != 1) return std::nullopt;
  return std::ranges::find_if(words, fits) - words.begin();
}

std::optional<size_t> word_meant(const std::string& letters, const std::vector<std::string>& words,
                                 std::span<const Synonyms> table) {
  return the_only(words, [&](const std::string& word) {
    const auto found = std::ranges::find(table, word, &Synonyms::word);
    return letters_alone(word) == letters ||
           (found != table.end() && std::ranges::count(split(found->others, ' '), letters) > 0);
  });
}

}  // namespace

std::string plain_function_name(std::string_view symbol) {
  const auto lower = lower_case(symbol);
  std::string_view name = lower;
  for (const auto prefix : split("scipy_ cblas_ lapacke_ lapack_ mkl_ rocblas_ rocsolver_ hipblas cublas clblast "
                                 "hipsolver cusolver",
                                 ' ')) {
    if (!name.starts_with(prefix)) continue;
    name.remove_prefix(prefix.size());
    // cusolverDnSgetrf
    if (prefix.ends_with("solver") && name.starts_with("dn")) name.remove_prefix(2);
  }
  for (const auto suffix : split("_ 64 _ _v2 _work _sub", ' ')) {
    if (name.ends_with(suffix)) name.remove_suffix(suffix.size());
  }
  return std::string(name);
}

std::optional<size_t> option_meant(std::string_view typed, const std::vector<std::string>& names) {
  const auto letters = letters_alone(typed);
  // The reference BLAS has TRANS where a function has one matrix to transpose.
  const bool means_a =
      letters == "trans" && std::ranges::count(names, "trans") + std::ranges::count(names, "transB") == 0;
  return word_meant(means_a ? "transa" : letters, names, option_synonyms);
}

std::optional<size_t> choice_meant(std::string_view typed, const std::vector<std::string>& choices,
                                   bool takes_initials) {
  auto letters = letters_alone(typed);
  if (constexpr std::string_view prefix = "cblas"; letters.starts_with(prefix)) letters.erase(0, prefix.size());
  if (const auto meant = word_meant(letters, choices, choice_synonyms)) return meant;
  if (!takes_initials || letters.size() != 1 || !is_alphabetic(letters[0])) return std::nullopt;
  return the_only(choices, [&](const std::string& choice) { return same_letters(choice.substr(0, 1), letters); });
}

}  // namespace ksweep
