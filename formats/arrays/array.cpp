#include "formats/arrays/array.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <cstdlib>

#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "formats/text_file.hpp"

namespace ksweep {
namespace {

constexpr std::array<std::pair<std::string_view, const char*>, 4> foreign_arrays{{
    {"\x1F\x8B", "it is compressed; unpack it first"},
    {"PK\x03\x04", "it is a zip file, such as .npz or .xlsx; save the matrix alone, as .npy or CSV"},
    {"MATLAB ", "it is a .mat file; save the matrix as CSV, with writematrix"},
    {"\x89HDF", "it is an HDF5 file; save the matrix as .npy or CSV"},
}};

}  // namespace

Array Array::of(std::vector<int64_t> extents, std::string_view place) {
  double count = 1;
  for (const int64_t extent : extents) count *= static_cast<double>(std::max<int64_t>(1, extent));
  if (count > most_elements) {
    throw UsageError(place, fmt::format("{} is too large; the limit is {} elements, zeros included",
                                        fmt::join(extents, " x "), with_commas(most_elements)));
  }
  const bool is_empty = std::ranges::count(extents, 0) > 0;
  return {std::move(extents), std::vector<Scalar>(is_empty ? 0 : static_cast<size_t>(count))};
}

Array read_array(const std::string& path) {
  std::string bytes = read_whole_file(path);
  if (bytes.starts_with("\x93NUMPY")) return parse_npy(bytes, path);
  for (const auto& [start, advice] : foreign_arrays) {
    if (bytes.starts_with(start)) throw UsageError(path, advice);
  }
  const std::string text = as_text(std::move(bytes), path);
  const auto first_line = lower_case(trim(text).substr(0, 20));
  const bool is_matrix_market = first_line.find("%matrixmarket") != std::string::npos;
  if (!is_matrix_market && lower_case(path).ends_with(".mtx"))
    throw UsageError(path + ":1", "a Matrix Market file starts as in: %%MatrixMarket matrix coordinate real general");
  return is_matrix_market ? parse_matrix_market(text, path) : parse_table(text, path);
}

std::optional<Scalar> number_in(std::string_view text) {
  text = trim(text);
  // NumPy puts a complex number in brackets. A real one there may be an accountant's negative number.
  if (text.starts_with('(') && text.ends_with("j)")) text = text.substr(1, text.size() - 2);
  std::string plain = lower_case(trim(text));
  constexpr std::string_view minus_sign = "\xE2\x88\x92";
  for (size_t at = plain.find(minus_sign); at != std::string::npos; at = plain.find(minus_sign, at))
    plain.replace(at, minus_sign.size(), "-");
  if (plain.find('x') == std::string::npos) std::ranges::replace(plain, 'd', 'e');

  const char* next = plain.c_str();
  const auto read = [&]() -> std::optional<double> {
    char* end = nullptr;
    errno = 0;
    const double number = std::strtod(next, &end);
    if (end == next || (errno == ERANGE && std::isinf(number))) return std::nullopt;
    next = end;
    return number;
  };
  const auto is_at_unit = [&] {
    const std::string_view rest = trim(next + (*next == '*' ? 1 : 0));
    return rest == "i" || rest == "j" || rest == "im";
  };
  const auto first = read();
  if (!first) return std::nullopt;
  if (*next == '\0') return *first;
  if (is_at_unit()) return Scalar(0, *first);
  while (*next == ' ') ++next;
  if (*next != '+' && *next != '-') return std::nullopt;
  const double sign = *next++ == '-' ? -1 : 1;
  const auto second = read();
  return second && is_at_unit() ? std::optional(Scalar(*first, sign * *second)) : std::nullopt;
}

}  // namespace ksweep
