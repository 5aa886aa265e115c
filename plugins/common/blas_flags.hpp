// The flags of BLAS, and how cases, CBLAS and Fortran spell them.
#pragma once

#include <array>
#include <stdexcept>
#include <string>
#include <string_view>

namespace ksweep::plugin {

// The values are those of CBLAS, which CLBlast and hipBLAS share.
enum class BlasFlag {
  row_major = 101,
  column_major = 102,
  as_is = 111,
  transposed = 112,
  adjoint = 113,
  conjugated = 114,
  upper = 121,
  lower = 122,
  non_unit = 131,
  unit = 132,
  left = 141,
  right = 142,
};

// The values of one kind of flag, in the order of their numbers.
struct FlagSpelling {
  std::string_view option;  // how the names of such options start
  BlasFlag first;
  std::string_view letters;
  std::array<std::string_view, 4> words;
};

// Only a matrix copy takes the fourth transposition, which just conjugates. A case has the option conjA for that.
inline constexpr std::array<FlagSpelling, 5> flag_spellings{{{"order", BlasFlag::row_major, "RC", {"row", "column"}},
                                                             {"trans", BlasFlag::as_is, "NTCR", {"n", "t", "c"}},
                                                             {"uplo", BlasFlag::upper, "UL", {"upper", "lower"}},
                                                             {"diag", BlasFlag::non_unit, "NU", {"nonunit", "unit"}},
                                                             {"side", BlasFlag::left, "LR", {"left", "right"}}}};

inline BlasFlag flag_of(std::string_view word) {
  for (const FlagSpelling& spelling : flag_spellings) {
    for (size_t i = 0; i < spelling.letters.size(); ++i) {
      if (spelling.words[i] == word) return static_cast<BlasFlag>(static_cast<size_t>(spelling.first) + i);
    }
  }
  throw std::invalid_argument("BLAS has no flag " + std::string(word));
}

// Fortran's letter. The kinds of flag are numbered ten apart.
inline char letter_of(BlasFlag flag) {
  const int number = static_cast<int>(flag) - static_cast<int>(BlasFlag::row_major);
  return flag_spellings.at(number / 10).letters.at(number % 10);
}

}  // namespace ksweep::plugin
