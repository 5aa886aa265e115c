// What the parts of the page's data share. page/report.d.ts describes that data.
#pragma once

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "function/verdict.hpp"

namespace ksweep {

using PageJson = nlohmann::ordered_json;

// No "<" is left, so nothing in it can end its script element.
inline std::string script_text(const PageJson& json) {
  return boost::replace_all_copy(json.dump(-1, ' ', false, PageJson::error_handler_t::replace), "<", "\\u003c");
}

// Six digits keep the page small. What is not finite becomes null.
inline double six_digits(double value) { return std::strtod(fmt::format("{:.6g}", value).c_str(), nullptr); }

inline PageJson map_json(const WrongMap& map) {
  return {{"rows", map.rows}, {"columns", map.columns}, {"cells", map.cells}};
}

}  // namespace ksweep
