// How stand-alone programs spell types, numbers and lists in C. The host and the plugins each write a part of those.
#pragma once

#include <string>
#include <vector>

#include "ksweep/element_type.hpp"

namespace ksweep {

// Of one part. A 16-bit float is given by its bits, since C99 has no such type.
inline std::string c_type_of(const ElementType& type) {
  if (type.is_integer) return type.part_bytes == 1 ? "signed char" : type.part_bytes == 4 ? "int" : "long long";
  return type.part_bytes == 2 ? "unsigned short" : type.part_bytes == 4 ? "float" : "double";
}

// A literal with exactly this value.
inline std::string c_number(const ElementType& type, double part) {
  if (!type.is_integer && type.part_bytes == 2) {
    uint16_t bits = 0;
    type.write(part, &bits);
    return std::to_string(bits);
  }
  if (std::isnan(part)) return "NAN";
  if (std::isinf(part)) return part > 0 ? "INFINITY" : "-INFINITY";
  if (type.is_integer) return std::to_string(static_cast<int64_t>(part));
  std::string text = type.real().text_of(part);
  if (part == std::trunc(part) && std::abs(part) < 0x1p24 && text != "-0") return text;
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return type.part_bytes == sizeof(float) ? text + "f" : text;
}

// `start`, the items with commas between them, and `end`, on as many lines as they need.
inline std::string c_list(const std::string& start, const std::vector<std::string>& items, const std::string& end) {
  constexpr size_t line_length = 116;
  const std::string next_line = "\n" + std::string(start.find_first_not_of(' ') + 4, ' ');
  std::string text = start;
  size_t line_start = 0;
  for (size_t i = 0; i < items.size(); ++i) {
    const std::string item = items[i] + (i + 1 < items.size() ? "," : "");
    if (text.size() - line_start + item.size() >= line_length) {
      line_start = text.size() + 1;
      text += next_line;
    } else if (i > 0) {
      text += ' ';
    }
    text += item;
  }
  return text + end;
}

}  // namespace ksweep
