// Other ways in which people write the names of functions, options and choices. Each is tried only for a name that is
// unknown as it stands, and is taken only if it has one meaning.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ksweep {

// A family registers one of these for the spellings of its field. Typed options and choices are in lower case, without
// what joins words.
struct Spellings {
  // The name of the function for which a library has this symbol.
  std::string (*plain_function_name)(std::string symbol);
  // Whether `typed` stands for `name`, which is one of `names`.
  bool (*means_option)(std::string_view typed, std::string_view name, const std::vector<std::string>& names);
  bool (*means_choice)(std::string_view typed, std::string_view choice);
};

// In lower case, and without any library's prefix or suffix.
std::string plain_function_name(std::string_view symbol);

// Which of `names` is meant, whatever the case of the letters, and whatever joins the words.
std::optional<size_t> option_meant(std::string_view typed, const std::vector<std::string>& names);

// The same for choices, where "yes" is also "true". With `takes_initials`, the first letter is enough.
std::optional<size_t> choice_meant(std::string_view typed, const std::vector<std::string>& choices,
                                   bool takes_initials);

}  // namespace ksweep
