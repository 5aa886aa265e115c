#include "common/provider.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>

namespace ksweep::plugin {

size_t choose_device(const std::vector<std::string>& names, const std::string& wanted) {
  for (size_t i = 0; i < names.size(); ++i) {
    if (wanted == fmt::to_string(i)) return i;
  }
  // One or two digits are an index even if a name holds them; "4090" is a name.
  const bool is_index = wanted.size() <= 2 && wanted.find_first_not_of("0123456789") == std::string::npos;
  std::vector<std::string> listed;
  for (size_t i = 0; i < names.size(); ++i) {
    if (!is_index && boost::icontains(names[i], wanted)) return i;
    listed.push_back(fmt::format("{}: {}", i, names[i]));
  }
  throw Error(KSWEEP_UNSUPPORTED, fmt::format("no device matches '{}' (devices: {})", wanted, fmt::join(listed, "; ")));
}

std::optional<std::string> chosen_word(const Settings& settings, std::string_view key,
                                       const std::vector<std::string>& known) {
  auto name = settings.get(key);
  if (!name || std::ranges::count(known, *name) > 0) return name;
  throw Error(KSWEEP_INVALID, fmt::format("unknown {} '{}' (choices: {})", key, *name, fmt::join(known, ", ")));
}

}  // namespace ksweep::plugin
