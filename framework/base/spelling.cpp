#include "base/spelling.hpp"

#include <algorithm>
#include <cctype>

#include "base/registry.hpp"
#include "base/text.hpp"

namespace ksweep {
namespace {

bool is_alphabetic(char letter) { return std::isalpha(static_cast<unsigned char>(letter)) != 0; }

// In lower case, and without what joins words. A number keeps its sign.
std::string letters_alone(std::string_view text) {
  auto letters = lower_case(text);
  if (!letters.empty() && is_alphabetic(letters[0]))
    std::erase_if(letters, [](char letter) { return letter == '-' || letter == '_' || letter == ' '; });
  return letters;
}

template <class Fits>
std::optional<size_t> the_only(const std::vector<std::string>& words, Fits fits) {
  if (std::ranges::count_if(words, fits) != 1) return std::nullopt;
  return std::ranges::find_if(words, fits) - words.begin();
}

}  // namespace

std::string plain_function_name(std::string_view symbol) {
  auto name = lower_case(symbol);
  for (const auto& family : Registered<Spellings>::all()) name = family.plain_function_name(name);
  return name;
}

std::optional<size_t> option_meant(std::string_view typed, const std::vector<std::string>& names) {
  const auto letters = letters_alone(typed);
  return the_only(names, [&](const std::string& name) {
    const auto means_it = [&](const Spellings& family) { return family.means_option(letters, name, names); };
    return letters_alone(name) == letters || std::ranges::any_of(Registered<Spellings>::all(), means_it);
  });
}

std::optional<size_t> choice_meant(std::string_view typed, const std::vector<std::string>& choices,
                                   bool takes_initials) {
  const auto letters = letters_alone(typed);
  const auto meant = the_only(choices, [&](const std::string& choice) {
    const auto means_it = [&](const Spellings& family) { return family.means_choice(letters, choice); };
    return letters_alone(choice) == letters || std::ranges::any_of(Registered<Spellings>::all(), means_it) ||
           (choice == "true" && (letters == "1" || letters == "yes" || letters == "on")) ||
           (choice == "false" && (letters == "0" || letters == "no" || letters == "off"));
  });
  if (meant || !takes_initials || letters.size() != 1 || !is_alphabetic(letters[0])) return meant;
  return the_only(choices, [&](const std::string& choice) { return same_letters(choice.substr(0, 1), letters); });
}

}  // namespace ksweep
