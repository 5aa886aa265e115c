#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ksweep {

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);
bool same_letters(std::string_view left, std::string_view right);  // ignoring case
// Trims each part, and keeps empty ones.
std::vector<std::string_view> split(std::string_view text, char separator);

// Splits a line as a shell would: at white space, minding quotes, up to a '#'. Throws UsageError at an open quote.
std::vector<std::string> shell_words(std::string_view line);
// Quotes a word only if a shell would otherwise change it.
std::string shell_quote(std::string_view word);
std::string shell_line(const std::vector<std::string>& words);

// Expands a leading "~/", and one after a colon as in a list of folders. A shell leaves those after `KEY=` alone.
std::string with_home(std::string_view path);

// "a", "a or b", "a, b or c".
std::string prose_list(const std::vector<std::string>& items, std::string_view last_joint);
// "a, b and c", or "a, b and 7 more" for a list of over `most` items.
std::string short_list(std::vector<std::string> items, size_t most);
// "3,254".
std::string with_commas(unsigned long long number);
// "1 case", "3,254 cases".
std::string counted(unsigned long long number, std::string_view noun);

}  // namespace ksweep
