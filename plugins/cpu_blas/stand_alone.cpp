#include "cpu_blas/stand_alone.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "common/call_text.hpp"

namespace ksweep::plugin {
namespace {

// Faults follow the number of threads and the CPU kernel.
std::string environment_code() {
  std::string code;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const auto name = text.substr(0, text.find('='));
    if (name.ends_with("_NUM_THREADS") || name == "OPENBLAS_CORETYPE" || name == "BLIS_ARCH_TYPE")
      code += fmt::format("  setenv({}, {}, 1);\n", string_literal(name), string_literal(text.substr(name.size() + 1)));
  }
  return code;
}

}  // namespace

Program cpu_program(const CpuLibrary& library, const Signature& /*routine*/, const RoutineCall& prepared,
                    const Call& call) {
  const CpuLibrary::Entry& entry = prepared.entry();
  const ArgumentList& arguments = prepared.arguments();
  const CallText text(arguments);
  const auto setup = environment_code() + library.threads().code_for(call, library.path()) +
                     text.setup(SharedLibrary::file_of(entry.address), SharedLibrary::name_of(entry.address));
  return {library_code + run_call_code(call, false, setup, "    " + text.call() + ";\n", arguments.conjugated()),
          "-ldl"};
}

}  // namespace ksweep::plugin
