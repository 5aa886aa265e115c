#include "formats/text_file.hpp"

#include <fmt/format.h>

#include <array>
#include <fstream>
#include <iostream>
#include <system_error>

#include "base/usage_error.hpp"

namespace ksweep {

std::string read_whole_file(const std::string& path) {
  std::ifstream file;
  if (path != "-") file.open(path, std::ios::binary);
  std::istream& stream = path == "-" ? std::cin : file;
  std::string text;
  std::array<char, 1U << 16U> block{};
  while (stream.read(block.data(), block.size()) || stream.gcount() > 0) {
    text.append(block.data(), stream.gcount());
    if (text.size() > max_input_bytes) {
      throw UsageError(path, fmt::format("the file is larger than {} MiB, the limit", max_input_bytes >> 20U));
    }
  }
  if (!stream.eof()) throw UsageError(fmt::format("cannot read {}: {}", path, std::generic_category().message(errno)));
  return text;
}

std::string as_text(std::string text, const std::string& path) {
  if (text.find('\0') != std::string::npos) throw UsageError(path, "this is UTF-16 or not text; save it as UTF-8");
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
  // Some editors end lines with a carriage return alone.
  for (size_t at = text.find('\r'); at != std::string::npos; at = text.find('\r', at + 1)) {
    if (text[at + 1] != '\n') text[at] = '\n';
  }
  return text;
}

}  // namespace ksweep
