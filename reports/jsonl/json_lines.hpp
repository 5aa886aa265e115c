// Reads a file of JSON objects, one on each line. Few files include this, since simdjson is slow to compile.
#pragma once

#include <fmt/format.h>
#include <simdjson.h>

#include <charconv>
#include <cmath>
#include <fstream>
#include <optional>
#include <system_error>
#include <vector>

#include "base/text.hpp"
#include "base/usage_error.hpp"

namespace ksweep::json {

// A named value. Each accessor throws UsageError, naming it, if it is of another kind.
struct Field {
  std::string_view name;
  simdjson::dom::element value;

  std::string_view text() const { return as<std::string_view>("text"); }
  uint64_t count() const {
    double real = 0;  // data frames write 3 back as 3.0
    if (value.is_double() && value.get(real) == simdjson::SUCCESS && real >= 0 && real < 0x1p53 &&
        real == std::floor(real))
      return static_cast<uint64_t>(real);
    return as<uint64_t>("a whole number, 0 or more");
  }
  bool truth() const { return as<bool>("true or false"); }
  double number() const { return value.is_string() ? parsed<double>("a number") : as<double>("a number"); }
  uint64_t hexadecimal() const { return parsed<uint64_t>("up to 16 hexadecimal digits", 16); }

  std::vector<Field> items() const {
    std::vector<Field> found;
    for (const auto item : as<simdjson::dom::array>("an array")) found.push_back({name, item});
    return found;
  }
  std::vector<std::string> texts() const {
    std::vector<std::string> found;
    for (const auto& item : items()) found.emplace_back(item.text());
    return found;
  }
  // A member that is null counts as absent.
  template <class Take>
  void each_member(Take take) const {
    for (const auto member : as<simdjson::dom::object>("an object")) {
      if (!member.value.is_null()) take(Field{member.key, member.value});
    }
  }
  std::optional<Field> find(std::string_view key) const {
    simdjson::dom::element member;
    if (as<simdjson::dom::object>("an object")[key].get(member) != simdjson::SUCCESS || member.is_null())
      return std::nullopt;
    return Field{key, member};
  }
  Field operator[](std::string_view key) const {
    if (const auto member = find(key)) return *member;
    throw UsageError(fmt::format("'{}' is missing", key));
  }
  std::string text_or_empty(std::string_view key) const {
    const auto member = find(key);
    return member ? std::string(member->text()) : "";
  }
  uint64_t count_or_zero(std::string_view key) const {
    const auto member = find(key);
    return member ? member->count() : 0;
  }
  uint64_t hexadecimal_or_zero(std::string_view key) const {
    const auto member = find(key);
    return member ? member->hexadecimal() : 0;
  }
  std::vector<Field> items_or_none(std::string_view key) const {
    const auto member = find(key);
    return member ? member->items() : std::vector<Field>{};
  }
  std::vector<std::string> texts_or_none(std::string_view key) const {
    const auto member = find(key);
    return member ? member->texts() : std::vector<std::string>{};
  }

  [[noreturn]] void refuse(std::string_view wanted) const {
    constexpr size_t most_shown = 60;
    throw UsageError(
        fmt::format("'{}' must be {}, not {}", name, wanted, simdjson::minify(value).substr(0, most_shown)));
  }

 private:
  template <class Value>
  Value as(std::string_view wanted) const {
    Value result{};
    if (value.get(result) != simdjson::SUCCESS) refuse(wanted);
    return result;
  }
  template <class Value, class... Base>
  Value parsed(std::string_view wanted, Base... base) const {
    const auto digits = as<std::string_view>(wanted);
    Value result{};
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), result, base...);
    if (error != std::errc() || end != digits.end()) refuse(wanted);
    return result;
  }
};

class Lines {
 public:
  static constexpr size_t most_line_bytes = size_t{4} << 20U;

  explicit Lines(const std::string& path) : stream_(path == "-" ? "/dev/stdin" : path, std::ios::binary) {
    if (!stream_.is_open() || (stream_.peek() == EOF && stream_.bad()))
      throw UsageError(fmt::format("cannot read {}: {}", path, std::generic_category().message(errno)));
  }

  size_t number() const { return number_; }
  uint64_t bytes_read() const { return bytes_read_; }
  // Whether the file ended within the latest line.
  bool is_cut() const { return stream_.eof(); }

  // The next line that is not blank; nothing at the end, or after a line that was too long.
  std::optional<std::string_view> next() {
    while (stream_.good()) {
      stream_.getline(buffer_.data(), most_line_bytes);
      ++number_;
      bytes_read_ += stream_.gcount();
      if (stream_.bad()) throw UsageError("the file cannot be read any further");
      if (stream_.fail() && !stream_.eof())
        throw UsageError(fmt::format("the line is longer than {} MiB, the limit", most_line_bytes >> 20U));
      std::string_view line(buffer_.data(), stream_.gcount() - (stream_.eof() ? 0 : 1));
      constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
      if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
      if (!trim(line).empty()) return line;
    }
    return std::nullopt;
  }

  // For the latest line. It lives until the next is parsed.
  Field parse(std::string_view line) {
    simdjson::dom::element value;
    const auto error = parser_.parse(line.data(), line.size(), false).get(value);
    if (error == simdjson::SUCCESS && value.is_object()) return {"the line", value};
    if (error == simdjson::UTF8_ERROR || line.find('\0') != std::string_view::npos)
      throw UsageError("this is not UTF-8 text; save the file as UTF-8");
    throw UsageError("the line is not one whole JSON object");
  }

 private:
  std::ifstream stream_;
  std::vector<char> buffer_ = std::vector<char>(most_line_bytes + simdjson::SIMDJSON_PADDING);
  simdjson::dom::parser parser_;
  size_t number_ = 0;
  uint64_t bytes_read_ = 0;
};

}  // namespace ksweep::json
