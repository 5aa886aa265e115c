#include "cpu_blas/lapack/solver_program.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cpu_blas/stand_alone.hpp"

namespace ksweep::plugin {

Program solver_program(const LapackLibrary& library, const LapackEntry& entry, const Call& call) {
  using Kind = Parameter::Kind;
  const Signature& routine = *entry.routine;
  if (entry.function != entry.routine)
    throw Error(KSWEEP_UNSUPPORTED, "it is no call of the library, but is made of " + routine.name);
  const auto all = routine.parameters;
  std::vector<int64_t> sizes;
  for (const Parameter& parameter : all) sizes.push_back(parameter.size != nullptr ? parameter.size(call) : -1);
  const bool is_lowercase = interface_of(call, LibraryInterface::fortran) == LibraryInterface::lowercase_fortran;
  ArgumentList arguments;
  arguments.read(is_lowercase ? conventions::lowercase_fortran : conventions::fortran, routine, call, sizes);
  CallInC code = surroundings_in_c(entry.address, library.threads(), library.has_wide_integers(), call);
  if (call.integer("batch") > 1) throw Error(KSWEEP_UNSUPPORTED, "its batch is a loop; name a case with --batch 1");
  CCall text(SharedLibrary::name_of(entry.address), arguments, code.integer);
  CCall query = text;
  std::string before;
  std::string after_query;
  std::string refusal;
  for (size_t i = 0; i < all.size(); ++i) {
    const Parameter& parameter = all[i];
    const std::string name = parameter.name;
    const auto pass = [&](const CCall::Argument& argument) {
      text.pass(i, argument);
      query.pass(i, argument);
    };
    if (parameter.kind == Kind::second_half)
      pass({text.argument(i).type, text.address_of(call.operand(parameter.name), call.integer("N"))});
    if (parameter.kind == Kind::status) {
      before += fmt::format("  {} info[] = {{0}};\n", code.integer);
      pass({code.integer + " *", "info"});
    }
    if (parameter.kind == Kind::status || parameter.kind == Kind::info)
      refusal = fmt::format("  if (info[0] {} 0) {{ printf(\"info is %d\\n\", (int)info[0]); return 1; }}\n",
                            parameter.kind == Kind::info ? "<" : "!=");
    if (parameter.kind == Kind::scratch_size && parameter.size == nullptr) pass({text.argument(i).type, "&" + name});
    if (parameter.kind != Kind::scratch) continue;
    const auto type = text.part_type_of(routine.type_of(parameter));
    const auto length = std::ranges::find_if(all, [&](const Parameter& other) {
      return other.kind == Kind::scratch_size && other.size == nullptr && other.element == parameter.element;
    });
    const auto allocation = [&](const std::string& count) {
      return fmt::format("  {0} *{1} = allocate({2} * {3}sizeof({0}));\n", type, name, count,
                         is_complex(routine.type_of(parameter)) ? "2 * " : "");
    };
    pass({type + " *", name});
    if (parameter.size != nullptr) {
      before += allocation(std::to_string(sizes[i]));
      continue;
    }
    query.pass(i, {type + " *", name + "_size"});
    before += fmt::format("  {} {}_size[2] = {{0}};", type, name);
    before += length != all.end() ? fmt::format(" {} {} = -1;\n", code.integer, length->name) : "\n";
    if (length != all.end()) after_query += fmt::format("  {} = {}_size[0];\n", length->name, name);
    after_query += allocation(length != all.end() ? std::string(length->name) : "(size_t)" + name + "_size[0]");
  }
  code.declarations += text.prototype("void");
  code.statements += text.constants() + before + (after_query.empty() ? "" : query.statement("  ") + after_query) +
                     text.statement("  ") + refusal;
  return {.code = "", .libraries = "", .in_c = code};
}

}  // namespace ksweep::plugin
