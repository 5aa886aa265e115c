#include "common/lapack/solver_call.hpp"

#include <cctype>
#include <sstream>

#include "common/element_size.hpp"

namespace ksweep::plugin {

std::string family_in(std::string_view real_family, ksweep_type type) {
  // How the names of real routines start, and those of their complex twins.
  constexpr std::array<std::pair<std::string_view, std::string_view>, 3> twins{
      {{"syev", "heev"}, {"sygv", "hegv"}, {"or", "un"}}};
  std::string name(real_family);
  for (const auto& [real, complex] : twins) {
    if (is_complex(type) && real_family.starts_with(real)) name.replace(0, real.size(), complex);
  }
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
