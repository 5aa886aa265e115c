#pragma once

#include "cli/command.hpp"
#include "session/session.hpp"
#include "space/binding.hpp"

namespace ksweep {

// What the words of `run` and `cases` name: suites, and options that add to them or stand alone.
struct Selection {
  std::vector<std::string> files;
  Suite suite;
  WalkText command_line;

  // Reads the suites. Throws UsageError.
  static Selection from(const std::vector<std::string>& words);
  // The walks of each backend. With no suite, a default that a backend declines gives way to a value that it accepts.
  // Throws UsageError.
  std::vector<std::vector<BoundWalk>> bind(const std::vector<const FunctionNames*>& backends,
                                           const std::vector<std::string>& other_flags) const;
};

inline constexpr const char* default_backend = "cpu_blas";

// As parse_backend_specs, but a library that is no plugin stands for the default backend with `library=` that.
std::vector<BackendSpec> backends_named(const std::vector<std::string>& texts,
                                        const std::string& otherwise = default_backend);
// Loads the families, and opens the backends that -b names, or the default one. They have no walks yet.
std::vector<Assignment> open_backends(const std::vector<std::string>& texts,
                                      const std::vector<std::string>& families = {});
Flag family_flag(std::vector<std::string>& families);
Flag after_flag(std::vector<std::string>& cases);
std::vector<const FunctionNames*> function_names_of(const std::vector<Assignment>& assignments);
std::vector<std::string> functions_in(const std::vector<BoundWalk>& walks);

inline constexpr std::string_view case_options_help =
    "Options of a function, such as --function sgemm --M 15,16,64 --N 64:512:64, may follow.\n"
    "`ksweep list BACKEND FUNCTION` shows them.";

}  // namespace ksweep
