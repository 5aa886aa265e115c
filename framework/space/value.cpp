#include "space/value.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <cmath>
#include <mutex>
#include <optional>
#include <set>

#include "base/text.hpp"
#include "base/usage_error.hpp"

namespace ksweep {
namespace {

template <class Number>
std::optional<Number> read_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc::result_out_of_range) throw UsageError(fmt::format("'{}' is out of range", text));
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(number)) return std::nullopt;
  return number;
}

// Takes 1e3 and 4096.0 too, but not 4.000, which may be four thousand.
std::optional<int64_t> read_integer(std::string_view text) {
  if (const auto plain = read_number<int64_t>(text)) return plain;
  constexpr double largest_exact = 0x1p53;
  const auto real = text.ends_with(".000") ? std::nullopt : read_number<double>(text);
  if (!real || *real != std::trunc(*real) || std::abs(*real) >= largest_exact) return std::nullopt;
  return static_cast<int64_t>(*real);
}

std::optional<Scalar> read_scalar(std::string_view text) {
  if (!text.ends_with('i') && !text.ends_with('j')) return read_number<double>(text);
  text.remove_suffix(1);
  size_t sign = text.find_last_of("+-");
  if (sign != std::string_view::npos && sign > 0 && (text[sign - 1] == 'e' || text[sign - 1] == 'E')) {
    sign = text.find_last_of("+-", sign - 1);
  }
  if (sign == std::string_view::npos) sign = 0;
  std::string imaginary_text(text.substr(sign));
  if (imaginary_text.empty() || imaginary_text == "+" || imaginary_text == "-") imaginary_text += '1';
  const auto real = sign == 0 ? 0.0 : read_number<double>(text.substr(0, sign));
  const auto imaginary = read_number<double>(imaginary_text);
  if (!real || !imaginary) return std::nullopt;
  return Scalar(*real, *imaginary);
}

template <class Number>
Number required(std::optional<Number> number, std::string_view text, std::string_view expected) {
  if (!number) throw UsageError(fmt::format("'{}' is not {}", text, expected));
  return *number;
}

template <class Item, class View>
std::shared_ptr<const Item> intern(const View& view) {
  constexpr size_t most_kept = 4096;
  static std::set<Item, std::less<>> pool;
  static std::mutex mutex;  // concurrent callers resolve their problems at once
  const std::lock_guard lock(mutex);
  auto found = pool.find(view);
  if (found == pool.end()) {
    if (pool.size() == most_kept) return std::make_shared<const Item>(view);
    found = pool.emplace(view).first;
  }
  return {std::shared_ptr<void>(), &*found};  // it has no owner, so its copies count nothing
}

}  // namespace

Word::Word(std::string_view text) : Interned(intern<std::string>(text)) {}

IntegerList::IntegerList(const std::vector<int64_t>& items) : Interned(intern<std::vector<int64_t>>(items)) {}

void append_text(std::string& text, const Value& value) {
  const auto out = std::back_inserter(text);
  if (const auto* integer = std::get_if<int64_t>(&value)) {
    const fmt::format_int digits(*integer);
    text.append(digits.data(), digits.size());
  } else if (const auto* word = std::get_if<Word>(&value)) {
    text += word->text();
  } else if (const auto* list = std::get_if<IntegerList>(&value)) {
    fmt::format_to(out, "{}", fmt::join(list->items(), ","));
  } else if (const auto* scalar = std::get_if<Scalar>(&value)) {
    fmt::format_to(out, "{}", scalar->real());
    if (scalar->imag() != 0) fmt::format_to(out, "{:+}i", scalar->imag());
  }
}

std::string to_text(const Value& value) {
  std::string text;
  append_text(text, value);
  return text;
}

int64_t parse_integer(std::string_view text) { return required(read_integer(trim(text)), text, "an integer"); }

double parse_real(std::string_view text) { return required(read_number<double>(trim(text)), text, "a finite number"); }

Scalar parse_scalar(std::string_view text) {
  std::string compact(text);
  std::erase(compact, ' ');
  const bool spaces_are_harmless =
      compact.size() == trim(text).size() || compact.ends_with('i') || compact.ends_with('j');
  return required(spaces_are_harmless ? read_scalar(compact) : std::nullopt, text,
                  "a finite number such as 2, -0.5 or 1-2i");
}

}  // namespace ksweep
