#include "cpu_blas/stand_alone.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <unistd.h>

#include "common/call_text.hpp"
#include "common/element_size.hpp"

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

Program cpu_program(const CpuLibrary::Entry& entry, const BlasRoutine& routine, const Call& call) {
  Dl_info found{};
  if (dladdr(entry.address, &found) == 0 || found.dli_sname == nullptr)
    throw Error(KSWEEP_FAILED, "the routine's symbol cannot be named");
  BlasCall blas;
  blas.read(routine, call);
  const bool is_fortran = entry.is_fortran;
  const auto conjugated = is_fortran ? blas.make_column_major() : std::vector<const ksweep_operand*>{};
  CallText text;
  if (!is_fortran) text.add_integer("order", static_cast<int>(blas.order()));
  int letters = 0;
  for (const auto& [name, value] : blas.arguments()) {
    if (const auto* flag = std::get_if<BlasFlag>(&value); flag != nullptr && is_fortran) {
      text.add_letter(name, letter_of(*flag));
      ++letters;
    } else if (flag != nullptr) {
      text.add_integer(name, static_cast<int>(*flag));
    }
    if (const auto* integer = std::get_if<int64_t>(&value)) text.add_integer(name, *integer, is_fortran);
    if (const auto* scalar = std::get_if<BlasScalar>(&value))
      text.add_scalar(name, *scalar, is_fortran || is_complex(scalar->type));
    if (const auto* operand = std::get_if<const ksweep_operand*>(&value)) text.add_pointer(**operand);
  }
  for (int i = 0; i < letters; ++i) text.add("1L");  // the lengths of Fortran's strings
  const auto setup = environment_code() + text.setup(SharedLibrary::file_of(entry.address), found.dli_sname);
  return {library_code + run_call_code(call, false, setup, "    " + text.call() + ";\n", conjugated), "-ldl"};
}

}  // namespace ksweep::plugin
