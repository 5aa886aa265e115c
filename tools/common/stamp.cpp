#include "tools/common/stamp.hpp"

#include <fmt/format.h>

#include <fstream>
#include <span>
#include <sstream>

#include "base/usage_error.hpp"
#include "operands/elements.hpp"

namespace ksweep {

std::string stamp_of(std::string_view text, std::string_view comment) {
  return fmt::format("{} Written by ksweep, which replaces this file only if it is unchanged: {:016x}\n", comment,
                     hash_of(std::as_bytes(std::span(text)), 0));
}

std::string stamped(const std::string& text, std::string_view comment) { return text + "\n" + stamp_of(text, comment); }

bool has_valid_stamp(std::string_view text, std::string_view comment) {
  const size_t added = 1 + stamp_of("", comment).size();
  return text.size() >= added && text == stamped(std::string(text.substr(0, text.size() - added)), comment);
}

std::string contents_at_risk(const std::filesystem::path& path) {
  std::error_code absent;
  if (!is_regular_file(path, absent)) return "";
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw UsageError(fmt::format("cannot read {}, so it is not replaced", path.string()));
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

}  // namespace ksweep
