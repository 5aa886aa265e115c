#include <fmt/format.h>

#include <iostream>

#include "cli/command.hpp"
#include "cli/family_loading.hpp"
#include "cli/selection.hpp"

namespace ksweep {
namespace {

ExitStatus cases_command(const Invocation& invocation) {
  std::string backend;
  std::vector<std::string> families;
  bool only_count = false;
  const std::vector<Flag> flags{
      {"-b,--backend", "NAME[:KEY=VALUE,...]", "needed only for a plugin's own options and functions", &backend},
      family_flag(families),
      {"--count", "", "print only how many cases there are", &only_count},
  };
  const auto selection = Selection::from(invocation.parse(
      fmt::format("Prints what `run` would run, one case on each line.\n{}", case_options_help), flags, true));

  if (backend.empty()) load_families(families, {});
  const auto opened = backend.empty() ? std::vector<Assignment>{} : open_backends({backend}, families);
  const OfferedFunctions standard;
  const FunctionNames& names = opened.empty() ? standard.names() : opened[0].backend->offering().names();
  const auto walk = product_of_each(std::move(selection.bind({&names}, names_of(flags))[0]));
  if (only_count) {
    std::cout << walk->size() << '\n';
    return ExitStatus::ok;
  }
  Case subject;
  for (uint64_t i = 0; i < walk->size() && std::cout; ++i) {
    walk->write_case(i, subject);
    std::cout << to_text(subject) << '\n';
  }
  return ExitStatus::ok;
}

const Command cases_entry(40, "cases", "print what `run` would run", cases_command,
                          "ksweep cases --function sgemv --M 15,16 --transA n,t\n"
                          "ksweep cases ktest --count");

}  // namespace
}  // namespace ksweep
