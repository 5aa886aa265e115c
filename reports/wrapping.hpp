// Breaks text into lines of a given width.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ksweep {

// The columns that UTF-8 text takes on a terminal. Colour codes take none.
size_t width_of(std::string_view text);
// The least width at which `wrapped` keeps every word whole, and every flag with its value.
size_t widest_phrase(std::string_view text);
// The least width at which `wrapped` breaks words only after punctuation.
size_t widest_word_part(std::string_view text);

// Breaks at spaces, but not between a flag and its value. A word that is too long is broken after punctuation if it has
// any. The lines after the first are `indent` narrower, to leave room for that many spaces.
std::vector<std::string> wrapped(std::string_view text, size_t width, size_t indent = 0);

// `lead` and a command for a shell, in lines that can be pasted: all but the last end in a backslash. No word is
// broken, so a line is too long if one of its words is.
std::vector<std::string> wrapped_command(std::string_view lead, std::string_view command, size_t width);

}  // namespace ksweep
