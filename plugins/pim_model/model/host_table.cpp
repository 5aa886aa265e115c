#include "pim_model/model/host_table.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "pim_model/model/rules.hpp"

namespace ksweep::pim {
namespace {

std::vector<std::string_view> fields_of(std::string_view text, char separator) {
  std::vector<std::string_view> fields;
  for (size_t start = 0; start <= text.size();) {
    auto field = text.substr(start, text.find(separator, start) - start);
    start += field.size() + 1;
    field.remove_prefix(std::min(field.size(), field.find_first_not_of(" \t")));
    fields.push_back(field.substr(0, field.find_last_not_of(" \t") + 1));
  }
  return fields;
}

template <class Number>
Number positive(const char* option, std::string_view text, const char* expected) {
  Number number{};
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), number);
  if (parsed.ptr != text.data() + text.size() || !(number > 0) || !std::isfinite(number))
    refuse_value(option, fmt::format("'{}' is not {} above 0", text, expected));
  return number;
}

}  // namespace

void HostTable::read(const char* option, std::string_view text, Labels labels) {
  if (text_ == text) return;
  text_.reset();
  entries_.clear();
  for (const auto entry : fields_of(text, '&')) {
    const auto fields = fields_of(entry, ':');
    if (fields.size() != 3 || fields[0].empty())
      refuse_value(option, fmt::format("'{}' is not LABEL:PEAK:FRACTION", entry));
    const auto label = labels == Labels::widths ? std::to_string(positive<int64_t>(option, fields[0], "a width"))
                                                : std::string(fields[0]);
    if (find(label)) refuse_value(option, fmt::format("the label {} comes twice", label));
    entries_.emplace_back(
        label, Rate{positive<double>(option, fields[1], "a peak"), positive<double>(option, fields[2], "a fraction")});
  }
  text_ = text;
}

std::optional<Rate> HostTable::find(std::string_view label) const {
  for (const auto& [known, rate] : entries_) {
    if (known == label) return rate;
  }
  return std::nullopt;
}

}  // namespace ksweep::pim
