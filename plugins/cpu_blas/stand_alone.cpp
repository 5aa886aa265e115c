#include "cpu_blas/stand_alone.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <map>

#include "common/call_text.hpp"
#include "cpu_blas/illegal_argument.hpp"

namespace ksweep::plugin {
namespace {

// Faults follow the number of threads and the CPU kernel.
std::map<std::string, std::string> variables_that_matter() {
  std::map<std::string, std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const auto name = text.substr(0, text.find('='));
    if (name.ends_with("_NUM_THREADS") || name == "OPENBLAS_CORETYPE" || name == "BLIS_ARCH_TYPE")
      variables.emplace(name, text.substr(name.size() + 1));
  }
  return variables;
}

// A library with a prefix or a suffix has those on its xerbla too.
std::string xerbla_definitions(const std::string& symbol, const std::string& body) {
  const char* prefix = symbol.starts_with("scipy_") ? "scipy_" : "";
  const bool is_wide = symbol.ends_with("64_");
  auto text = fmt::format("void {}xerbla_{}(const char *name, const int *place, int length) {{\n  {}\n}}\n", prefix,
                          is_wide ? "64_" : "", body);
  if (symbol.find("cblas_") == std::string::npos) return text;
  return text + fmt::format("void cblas_xerbla{}(int place, const char *name) {{ {}xerbla_{}(name, &place, 32); }}\n",
                            is_wide ? "64_" : "", prefix, is_wide ? "64_" : "");
}

// What stores the value that a routine returns.
std::pair<std::string, std::string> result_type_and_target(CCall& text, const RoutineCall& prepared) {
  const ksweep_operand* result = prepared.arguments().returned();
  if (result == nullptr) return {"void", ""};
  const auto target = text.first_of(*result) + " = ";
  if (result->type == KSWEEP_TYPE_I64) return {text.part_type_of(KSWEEP_TYPE_I32), target};
  const auto type = text.part_type_of(result->type);
  if (is_complex(result->type))
    return {type + " _Complex", fmt::format("*({} _Complex *)({}) = ", type, text.address_of(*result))};
  return {prepared.returns_a_double() ? "double" : type, target};
}

CallInC blas_in_c(const CpuLibrary& library, const Signature& routine, const RoutineCall& prepared, const Call& call) {
  const ArgumentList& arguments = prepared.arguments();
  void* function = prepared.entry().address;
  CallInC code = surroundings_in_c({function}, library.threads(), library.has_wide_integers(), call);
  CCall text(SharedLibrary::name_of(function), arguments, code.integer,
             prepared.form() == BatchForm::loop ? arguments.members() : 1);
  const auto [type, target] = result_type_and_target(text, prepared);
  std::string lines = text.statement("  " + target);
  if (routine.result_type() == KSWEEP_TYPE_I64 && prepared.entry().is_fortran()) {
    lines += fmt::format("  if ({0} > 0) {0} -= 1;  // to count from 0\n", target.substr(0, target.size() - 3));
  }
  code.declarations += text.prototype(type);
  const auto conjugation = conjugation_in_c(arguments.conjugated());
  code.statements += text.constants();
  if (has_illegal_argument(call)) lines.insert(0, illegal_call_in_c(text, routine, arguments, call, "", code));
  code.statements += conjugation + text.for_each_member(lines) + conjugation;
  return code;
}

// For make-ktest, which times a routine on matrices.
std::string blas_in_cpp(const CpuLibrary& library, const RoutineCall& prepared, const Call& call) {
  const ArgumentList& arguments = prepared.arguments();
  const CallText text(arguments);
  std::string setup;
  for (const auto& [name, value] : variables_that_matter())
    setup += fmt::format("  setenv({}, {}, 1);\n", string_literal(name), string_literal(value));
  const void* function = prepared.entry().address;
  setup += library.threads().code_for(call, library.path()) +
           text.setup(SharedLibrary::file_of(function), SharedLibrary::name_of(function));
  return library_code + run_call_code(call, false, setup, "    " + text.call() + ";\n", arguments.conjugated());
}

}  // namespace

Program cpu_program(const CpuLibrary& library, const Signature& routine, const RoutineCall& prepared,
                    const Call& call) {
  return {.code = has_cpp_form(routine, prepared.form()) ? blas_in_cpp(library, prepared, call) : "",
          .libraries = "-ldl",
          .in_c = blas_in_c(library, routine, prepared, call)};
}

CallInC surroundings_in_c(const std::vector<const void*>& symbols, const ThreadOption& threads, bool has_wide_integers,
                          const Call& call) {
  std::vector<std::string> files;
  for (const void* symbol : symbols) {
    if (symbol != nullptr) files.push_back(SharedLibrary::file_of(symbol));
  }
  CallInC code{.on_refusal = xerbla_definitions(
                   SharedLibrary::name_of(symbols[0]),
                   R"(printf("%.*s calls its argument %d illegal\n", length, name, *place); exit(3);)"),
               .libraries = link_words_for(files),
               .integer = has_wide_integers ? "long long" : "int"};
  auto variables = variables_that_matter();
  const auto count = threads.changed_count(call);
  if (count && threads.control()) {
    // It is weak, so that the program links to another library too.
    const auto setter = SharedLibrary::name_of(reinterpret_cast<const void*>(threads.control()->set_count));
    code.declarations =
        fmt::format("__attribute__((weak)) void {}({});\n", setter, setter.starts_with("bli_") ? "long" : "int");
    code.statements = fmt::format("  if ({0}) {0}({1});\n", setter, *count);
  } else if (count) {
    for (const char* name : thread_variables) variables[name] = std::to_string(*count);
  }
  // Each library falls back on OpenMP's variable.
  const auto general = variables.find("OMP_NUM_THREADS");
  for (const auto& [name, value] : variables) {
    const bool is_implied = general != variables.end() && name != general->first && name.ends_with("_NUM_THREADS") &&
                            value == general->second;
    if (!is_implied) code.environment += fmt::format("{}={}\n", name, value);
  }
  return code;
}

// Only Fortran's numbers are defined, so some latitude is allowed, as in illegal_argument.cpp.
std::string illegal_call_in_c(CCall text, const Signature& routine, const ArgumentList& arguments, const Call& call,
                              const std::string& info, CallInC& code) {
  const auto [place, value, stale_letter] = illegal_argument_of(call, routine, arguments);
  const PassedArgument& argument = arguments.arguments()[place];
  const std::string type = text.argument(place).type;
  if (argument.kind == PassedArgument::Kind::letter) {
    text.pass(place, {type, argument.by_address ? "\"/\"" : "'/'"});
  } else {
    text.pass(place,
              {type, argument.by_address ? fmt::format("&({}){{{}}}", code.integer, value) : std::to_string(value)});
  }
  const bool returns_info = is_lapacke(interface_of(call, LibraryInterface::fortran));
  const bool has_order = std::string_view(arguments.arguments()[0].name) == "order";
  const std::string told = info.empty() ? "told" : fmt::format("-{}", info);
  const auto is_wrong = returns_info || (has_order && call.text("order") == "row")
                            ? told + (returns_info ? " <= 0" : " == -1")
                        : has_order ? fmt::format("told != {} && told != {}", place, place + 1)
                                    : fmt::format("{} != {}", told, place + 1);
  code.on_refusal.clear();
  code.declarations += "\nstatic int told;\n" +
                       xerbla_definitions(text.symbol(), "(void)name, (void)length;\n  if (told == -1) told = *place;");
  std::string copies = "  told = -1;\n";
  std::string changes;
  for (const auto* const* each = call.abi().operands; *each != nullptr && !returns_info; ++each) {
    const ksweep_operand& operand = **each;
    if (operand.access == KSWEEP_READ || operand.buffer_elements == 0 || element_type(operand.type).is_integer)
      continue;
    copies += fmt::format("  void *old_{0} = memcpy(malloc({1}), {0}, {1});\n", operand.name, bytes_in_c(operand));
    changes +=
        fmt::format("  if (memcmp({0}, old_{0}, {1}) != 0) {{ puts(\"the illegal call changed {0}\"); return 1; }}\n",
                    operand.name, bytes_in_c(operand));
  }
  if (stale_letter != 0) {
    code.declarations += fmt::format(
        "\n// As an earlier call may, for a routine that goes on without setting its own copy of a flag.\n"
        "__attribute__((noinline)) static void leave_on_stack(char letter) {{\n"
        "  volatile char stack[{0}];\n  for (int i = 0; i < {0}; i++) stack[i] = letter;\n  (void)stack;\n}}\n",
        stale_stack_bytes);
    copies += text.statement("  ") + fmt::format("  leave_on_stack('{}');\n", stale_letter);
  }
  return fmt::format("{}{}  if ({}) {{ printf(\"{} is illegal, but {} %d\\n\", (int){}); return 1; }}\n{}", copies,
                     text.statement(returns_info ? "  " + info + " = " : "  "), is_wrong, argument.name,
                     info.empty() ? "the place that xerbla heard is" : "info is", info.empty() ? told : info, changes);
}

}  // namespace ksweep::plugin
