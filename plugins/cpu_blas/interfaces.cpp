#include "cpu_blas/interfaces.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

namespace ksweep::plugin {
namespace {

// In the order of the enum.
constexpr std::array<std::string_view, 7> interface_words{"cblas",           "fortran",     "fortran-lowercase",
                                                          "lapacke-column",  "lapacke-row", "lapacke-work-column",
                                                          "lapacke-work-row"};

Option interface_option(std::string words) {
  const std::string usual = words.substr(0, words.find(','));
  return {.name = "interface",
          .kind = KSWEEP_OPTION_CHOICE,
          .accepts = std::move(words),
          .default_value = usual,
          .help = "the library's symbol that is called, and for Fortran the case of the option letters",
          .is_condition = true};
}

}  // namespace

void add_interface_option(const Signature& routine, bool has_cblas, bool has_fortran, std::vector<Option>& options) {
  const bool has_letters = routine.takes(Parameter::Kind::flag);
  if (!has_fortran || (!has_cblas && !has_letters)) return;
  std::string words(interface_words[has_cblas ? 0 : 1]);
  if (has_cblas) words.append(",").append(interface_words[1]);
  if (has_letters) words.append(",").append(interface_words[2]);
  options.push_back(interface_option(words));
}

Option solver_interface_option(bool walks_lapacke) {
  static const auto words = fmt::to_string(fmt::join(interface_words.begin() + 1, interface_words.end(), ","));
  Option option = interface_option(words);
  if (!walks_lapacke) option.walk = words.substr(0, words.find(",lapacke"));
  return option;
}

LibraryInterface interface_of(const Call& call, LibraryInterface usual) {
  const ksweep_argument* given = ksweep_find_argument(&call.abi(), "interface");
  if (given == nullptr) return usual;
  return static_cast<LibraryInterface>(std::ranges::find(interface_words, given->text) - interface_words.begin());
}

}  // namespace ksweep::plugin
