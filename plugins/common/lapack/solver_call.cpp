#include "common/lapack/solver_call.hpp"

#include <cctype>
#include <sstream>

#include "common/element_size.hpp"

namespace ksweep::plugin {

std::string family_in(std::string_view real_family, ksweep_type type) {
  std::string name(real_family);
  if (is_complex(type) && (name.starts_with("syev") || name.starts_with("sygv"))) name.replace(0, 2, "he");
  if (is_complex(type) && name.starts_with("or")) name.replace(0, 2, "un");
  return name;
}

std::vector<std::string> words_for(std::string_view arguments, ksweep_type type) {
  std::vector<std::string> words;
  std::istringstream stream{std::string(arguments)};
  for (std::string word; stream >> word;) {
    if (word.starts_with(is_complex(type) ? "r:" : "c:")) continue;
    words.push_back(word.substr(word.find(':') + 1));
  }
  return words;
}

char letter_of_word(std::string_view word) { return static_cast<char>(std::toupper(word[0])); }

std::vector<Option> batch_options() { return {{.name = "batch"}, {.name = "batching"}}; }

int64_t member_bytes(const ksweep_operand& operand, int64_t member) {
  return operand.batch_offsets[member] * static_cast<int64_t>(element_size(operand.type));
}

}  // namespace ksweep::plugin
