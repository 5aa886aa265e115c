// Vectors and matrices in users' files.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ksweep/element_type.hpp"
#include "space/value.hpp"

namespace ksweep {

struct Array {
  static constexpr int64_t most_elements = int64_t{1} << 24U;

  std::vector<int64_t> extents;
  std::vector<Scalar> values{};  // the last index varies fastest
  std::string remark{};          // what the reader left out, such as a line of headings

  // Full of zeros. Throws UsageError, naming `place`, beyond the limit.
  static Array of(std::vector<int64_t> extents, std::string_view place);
};

// A .npy, Matrix Market or CSV file, whatever its name is. Throws UsageError, as do the readers of each.
Array read_array(const std::string& path);

Array parse_npy(std::string_view bytes, const std::string& path);
Array parse_matrix_market(std::string_view text, const std::string& path);
Array parse_table(std::string_view text, const std::string& path);

// The contents of a .npy file. NumPy has no bfloat16, so that is widened.
std::string npy_of(const Array& array, const ElementType& type);

// As programs print numbers: "1.5", "1.5D+03", "-Inf", "(1+2j)", "1 - 2im".
std::optional<Scalar> number_in(std::string_view text);

}  // namespace ksweep
