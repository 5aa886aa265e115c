// Writes the man page from the commands' own descriptions.
#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <iostream>

#include "cli/help.hpp"

namespace ksweep {
namespace {

constexpr std::string_view manual_opening = R"(.SH NAME
ksweep \- test numerical libraries and kernels
.SH SYNOPSIS
.B ksweep
.I COMMAND
.RI [ ARGUMENTS ]
.br
.B ksweep \-\-version
.SH DESCRIPTION
ksweep loads a backend as a plugin, walks the functions and options that it offers, checks every result, and reduces
what fails to a few small cases.
.SH COMMANDS
)";

constexpr std::string_view manual_closing = R"(.SH ENVIRONMENT
.TP
.B KSWEEP_BACKEND
the backend to use without \-b
.TP
.B KSWEEP_PLUGIN_PATH
further folders to search for plugins, separated by colons
.TP
.B COLUMNS
the width to which output is wrapped when it does not go to a terminal
.TP
.B NO_COLOR
if set, the output has no colour
.SH EXIT STATUS
.TP
.B 0
nothing unexpected
.TP
.B 1
a failure, crash, timeout or disagreement
.TP
.B 2
bad usage or input, an unavailable backend, incomplete results, or no case executed
.SH EXAMPLES
.nf
ksweep run ktest \-b cpu_blas \-b opencl_blas \-\-time \-\-out report.html
ksweep sweep \-b cpu_blas:library=./libmyblas.so \-\-out results.jsonl \-\-resume
.fi
.SH SEE ALSO
The whole manual is in
.I share/doc/ksweep
under the prefix of the installation.
)";

std::string roff(std::string_view plain) {
  std::string text = "\\&" + boost::replace_all_copy(std::string(plain), "\\", "\\e");
  boost::replace_all(text, "-", "\\-");
  boost::replace_all(text, "`", "\\(ga");
  boost::replace_all(text, "\n", "\n\\&");
  return text;
}

std::string section_of(const Command& command) {
  const CommandHelp help = help_of(command);
  if (!help.own_text.empty())
    return fmt::format(".SS \"ksweep {}\"\n.nf\n{}\n.fi\n", roff(command.name), roff(help.own_text));
  std::string text = fmt::format(".SS \"{}\"\n{}\n", roff(synopsis_of(command.name, help)), roff(help.description));
  for (const auto& [heading, flags] : grouped_flags(help)) {
    text += fmt::format(".PP\n{}:\n", roff(heading));
    for (const Flag* flag : flags)
      text += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(spellings_of(*flag)), roff(flag->value_name),
                          roff(flag->help));
  }
  if (!command.examples.empty())
    text += fmt::format(".PP\nExamples:\n.RS\n.nf\n{}\n.fi\n.RE\n", roff(command.examples));
  return text;
}

ExitStatus manual_command(const Invocation& invocation) {
  invocation.parse("Prints the man page.", {});
  std::cout << ".TH KSWEEP 1 \"\" \"ksweep " KSWEEP_VERSION "\"\n" << manual_opening;
  for (const auto* command : Command::all()) {
    if (command->is_listed()) std::cout << section_of(*command);
  }
  std::cout << manual_closing;
  return ExitStatus::ok;
}

const Command manual_entry(900, "manual", "", manual_command);

}  // namespace
}  // namespace ksweep
