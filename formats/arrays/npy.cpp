// NumPy's format: a magic string, a version, the length of a header, the header as a Python dict, and the elements.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "formats/arrays/array.hpp"

namespace ksweep {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";

// What follows the key and its colon.
std::string_view npy_entry(std::string_view header, std::string_view key, const std::string& path) {
  const size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) throw UsageError(path, fmt::format("its header has no {}", key));
  return trim(header.substr(colon + 1));
}

class NpyElements {
 public:
  // `entry` starts as in '<f8'.
  NpyElements(std::string_view entry, const std::string& path) {
    const auto type = entry.substr(0, entry.find_first_of("'\"", 1) + 1);
    const auto digits = type.size() >= 5 ? type.substr(3, type.size() - 4) : "";
    for (const size_t size : {1, 2, 4, 8, 16}) bytes_ = digits == fmt::to_string(size) ? size : bytes_;
    kind_ = bytes_ > 0 ? type[2] : '?';
    part_bytes_ = kind_ == 'c' ? bytes_ / 2 : bytes_;
    const bool is_float = (kind_ == 'f' || kind_ == 'c') && part_bytes_ >= 2;
    if (part_bytes_ > sizeof(double) || !(is_float || kind_ == 'i' || kind_ == 'u' || kind_ == 'b')) {
      throw UsageError(path, fmt::format("its elements are {}; save it with .astype(float) or .astype(complex)",
                                         entry.starts_with('[') ? "records" : fmt::format("of the type {}", type)));
    }
    is_big_endian_ = type[1] == '>';
  }

  size_t bytes() const { return bytes_; }
  Scalar read(const char* element) const { return {part(element), kind_ == 'c' ? part(element + part_bytes_) : 0}; }

 private:
  double part(const char* from) const {
    uint64_t bits = 0;
    for (size_t i = 0; i < part_bytes_; ++i)
      bits = bits << 8U | static_cast<unsigned char>(from[is_big_endian_ ? i : part_bytes_ - 1 - i]);
    const size_t unused_bits = 64 - 8 * part_bytes_;
    if (kind_ == 'i') return static_cast<double>(static_cast<int64_t>(bits << unused_bits) >> unused_bits);
    if (kind_ == 'u' || kind_ == 'b') return static_cast<double>(bits);
    if (part_bytes_ == 2) return static_cast<double>(std::bit_cast<Float16>(static_cast<uint16_t>(bits)));
    return part_bytes_ == 4 ? std::bit_cast<float>(static_cast<uint32_t>(bits)) : std::bit_cast<double>(bits);
  }

  char kind_;
  size_t bytes_ = 0;
  size_t part_bytes_;
  bool is_big_endian_;
};

std::vector<int64_t> npy_shape(std::string_view entry, const std::string& path) try {
  std::vector<int64_t> extents;
  if (!entry.starts_with('(')) throw UsageError("it is no tuple");
  for (auto item : split(entry.substr(1, entry.find(')') - 1), ',')) {
    if (item.ends_with('L')) item.remove_suffix(1);  // from Python 2
    if (!item.empty() && extents.emplace_back(parse_integer(item)) < 0) throw UsageError("it is negative");
  }
  return extents;
} catch (const UsageError& error) {
  throw UsageError(path, fmt::format("the shape in its header: {}", error.what()));
}

}  // namespace

Array parse_npy(std::string_view bytes, const std::string& path) {
  const size_t length_at = npy_magic.size() + 2;
  const size_t header_at = length_at + (bytes.size() > length_at && bytes[npy_magic.size()] == 1 ? 2 : 4);
  size_t length = 0;
  for (size_t at = std::min(header_at, bytes.size()); at-- > length_at;)
    length = length << 8U | static_cast<unsigned char>(bytes[at]);
  if (header_at + length > bytes.size()) throw UsageError(path, "the file ends within its header");
  const auto header = bytes.substr(header_at, length);
  const auto data = bytes.substr(header_at + length);
  const NpyElements elements(npy_entry(header, "descr", path), path);
  const bool is_by_columns = npy_entry(header, "fortran_order", path).starts_with("True");
  Array array = Array::of(npy_shape(npy_entry(header, "shape", path), path), path);
  if (data.size() < array.values.size() * elements.bytes()) {
    throw UsageError(path, fmt::format("the file ends after {} of its {}", data.size() / elements.bytes(),
                                       counted(array.values.size(), "element")));
  }
  if (data.size() > array.values.size() * elements.bytes()) array.remark = "only its first array was read";

  for (size_t at = 0; at < array.values.size(); ++at) {
    size_t place = is_by_columns ? 0 : at;
    size_t rest = at;
    for (size_t mode = array.extents.size(); is_by_columns && mode-- > 0; rest /= array.extents[mode])
      place = place * array.extents[mode] + rest % array.extents[mode];
    array.values[at] = elements.read(&data[place * elements.bytes()]);
  }
  return array;
}

std::string npy_of(const Array& array, const ElementType& type) {
  constexpr size_t alignment = 64;
  const ElementType& stored = type.abi == KSWEEP_TYPE_BF16 ? element_type(KSWEEP_TYPE_F32) : type;
  auto header = fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                            std::endian::native == std::endian::little ? '<' : '>',
                            stored.is_integer     ? 'i'
                            : stored.is_complex() ? 'c'
                                                  : 'f',
                            stored.bytes(), fmt::join(array.extents, ", "), array.extents.size() == 1 ? "," : "");
  const size_t header_at = npy_magic.size() + 4;
  header.append(alignment - 1 - (header_at + header.size()) % alignment, ' ').append("\n");
  std::string bytes(npy_magic);
  bytes.append({1, 0, static_cast<char>(header.size() % 256), static_cast<char>(header.size() / 256)}).append(header);
  const size_t data_at = bytes.size();
  bytes.resize(data_at + array.values.size() * stored.bytes());
  for (size_t at = 0; at < array.values.size(); ++at)
    stored.write(array.values[at], &bytes[data_at + at * stored.bytes()]);
  return bytes;
}

}  // namespace ksweep
