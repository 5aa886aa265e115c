#include "reports/csv_cell.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <charconv>
#include <cmath>

#include "base/text.hpp"
#include "reports/wording.hpp"

namespace ksweep {
namespace {

bool is_number(std::string_view text) {
  double number = 0;
  return std::from_chars(text.begin(), text.end(), number).ptr == text.end() && std::isfinite(number);
}

}  // namespace

// A spreadsheet would run text that starts like a formula, unless an apostrophe comes first.
std::string csv_cell(std::string_view text) {
  std::string safe = printable(text);
  if (trim(safe).find_first_of("=+-@") == 0 && !is_number(safe)) safe.insert(0, 1, '\'');
  if (safe.find_first_of(",;\"\n\t") == std::string::npos) return safe;
  return '"' + boost::replace_all_copy(safe, "\"", "\"\"") + '"';
}

}  // namespace ksweep
