#include "cpu_blas/interfaces.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

namespace ksweep::plugin {
namespace {

// In the order of the enum.
constexpr std::array<std::string_view, 3> interface_words{"cblas", "fortran", "fortran-lowercase"};

}  // namespace

void add_interface_option(const Signature& routine, bool has_cblas, bool has_fortran, std::vector<Option>& options) {
  const bool has_letters = routine.takes(Parameter::Kind::flag);
  if (!has_fortran || (!has_cblas && !has_letters)) return;
  const std::string usual(interface_words[has_cblas ? 0 : 1]);
  std::string words = usual;
  if (has_cblas) words.append(",").append(interface_words[1]);
  if (has_letters) words.append(",").append(interface_words[2]);
  options.push_back({.name = "interface",
                     .kind = KSWEEP_OPTION_CHOICE,
                     .accepts = words,
                     .default_value = usual,
                     .help = "the library's symbol that is called, and for Fortran the case of the option letters",
                     .is_condition = true});
}

LibraryInterface interface_of(const Call& call, LibraryInterface usual) {
  const ksweep_argument* given = ksweep_find_argument(&call.abi(), "interface");
  if (given == nullptr) return usual;
  return static_cast<LibraryInterface>(std::ranges::find(interface_words, given->text) - interface_words.begin());
}

}  // namespace ksweep::plugin
