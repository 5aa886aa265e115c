#include "cpu_blas/lapack/solver_program.hpp"

#include <fmt/format.h>

#include "cpu_blas/illegal_argument.hpp"
#include "cpu_blas/stand_alone.hpp"
#include "cpu_blas/xerbla.hpp"

namespace ksweep::plugin {
namespace {

// The same as selectors.hpp.
std::string selector_in_c(Parameter::Kind kind, ksweep_type type, const std::string& integer) {
  const bool is_pencil = kind == Parameter::Kind::pencil_selector;
  const char* parameters = !is_pencil         ? "const {0} *a"
                           : is_complex(type) ? "const {0} *a, const {0} *b"
                                              : "const {0} *a, const {0} *unused, const {0} *b";
  const char* value = !is_pencil         ? "*a"
                      : is_complex(type) ? "(long double)a[0] * b[0] + (long double)a[1] * b[1]"
                                         : "(void)unused, (long double)*a * *b";
  return fmt::format("static {} is_selected({}) {{ return {} > 0; }}\n", integer,
                     fmt::format(fmt::runtime(parameters), real_type(type) == KSWEEP_TYPE_F32 ? "float" : "double"),
                     value);
}

class SolverText {
 public:
  SolverText(const LapackEntry& entry, const LapackCall& planned, const Call& call, CallInC& code)
      : entry_(&entry),
        planned_(&planned),
        call_(&call),
        code_(&code),
        text_(SharedLibrary::name_of(entry.address), planned.arguments(), code.integer, call.integer("batch")),
        query_(text_) {}

  void write() {
    const Signature& called = planned_->called();
    for (size_t place = 0; place < called.parameters.size(); ++place) add(place, called.parameters[place]);
    if (entry_->function->takes("C") && !entry_->routine->takes("C")) copy_a_to_c();

    std::string result = "void";
    std::string target;
    const bool has_info = entry_->routine->takes(Parameter::Kind::info);
    std::string info = has_info                                ? text_.first_of(call_->operand("info"))
                       : called.takes(Parameter::Kind::status) ? "info"
                                                               : "";
    if (called.result_type() != 0) {
      result = text_.part_type_of(called.result_type());
      target = text_.first_of(call_->operand("result")) + " = ";
    } else if (is_lapacke(entry_->interface)) {
      result = code_->integer;
      if (!has_info) info = "info";
      const bool is_used_before = !has_info && has_illegal_argument(*call_);
      if (is_used_before) before_ += fmt::format("  {} info;\n", result);
      target = fmt::format("{}{} = ", has_info || is_used_before ? "" : result + " ", info);
    }
    const auto refusal = info.empty()
                             ? ""
                             : fmt::format("  if ({0} {1} 0) {{ printf(\"info is %d\\n\", (int){0}); return 3; }}\n",
                                           info, has_info ? "<" : "!=");
    const auto query = after_query_.empty() ? "" : query_.statement("  ") + after_query_;
    const auto illegal = has_illegal_argument(*call_)
                             ? illegal_call_in_c(text_, called, planned_->arguments(), *call_, info, *code_)
                             : "";
    code_->declarations += text_.prototype(result);
    code_->statements += text_.constants() + text_.for_each_member(before_ + query + illegal +
                                                                   text_.statement("  " + target) + refusal + after_);
  }

 private:
  void pass(size_t place, const CCall::Argument& argument) {
    text_.pass(place, argument);
    query_.pass(place, argument);
  }

  void add(size_t place, const Parameter& parameter) {
    using enum Parameter::Kind;
    if (parameter.kind == second_half) {
      pass(place, {text_.argument(place).type, text_.address_of(call_->operand(parameter.name), call_->integer("N"))});
    } else if (parameter.kind == status) {
      before_ += fmt::format("  {} info = 0;\n", code_->integer);
      pass(place, {code_->integer + " *", "&info"});
    } else if (parameter.kind == selector || parameter.kind == pencil_selector) {
      code_->declarations += selector_in_c(parameter.kind, planned_->called().type, code_->integer);
      pass(place, {"__typeof__(is_selected) *", "is_selected"});
    } else if (parameter.kind == scratch) {
      add_workspace(place, parameter);
    } else if (parameter.is_matrix() && is_row_major(entry_->interface)) {
      add_transposed_copy(place, call_->operand(parameter.name));
    }
  }

  std::string allocation(const std::string& name, ksweep_type type, const std::string& count) const {
    return fmt::format("  {0} *{1} = allocate({2} * {3}sizeof({0}));\n", text_.part_type_of(type), name, count,
                       is_complex(type) ? "2 * " : "");
  }

  void add_workspace(size_t place, const Parameter& parameter) {
    const std::string name = parameter.name;
    const bool is_pivots = name == "ipiv";
    const ksweep_type type = is_pivots ? KSWEEP_TYPE_I32 : planned_->called().type_of(parameter);
    const auto pointer = text_.part_type_of(type) + " *";
    pass(place, {pointer, name});
    const int64_t size = is_pivots ? call_->integer("N") : planned_->sizes()[place];
    if (size == 0 && planned_->called().description != nullptr) return add_empty_workspace(name, pointer);
    if (size >= 0) before_ += allocation(name, type, std::to_string(size));
    if (is_pivots) before_ += fmt::format("  for (int i = 0; i < {}; i++) ipiv[i] = i + 1;\n", size);
    if (size >= 0) return;

    query_.pass(place, {pointer, name + "_size"});
    before_ += fmt::format("  {} {}_size[4] = {{0}};", text_.part_type_of(type), name);
    const size_t length_place = planned_->sizes().length_of(place);
    const std::string length = length_place != place ? planned_->called().parameters[length_place].name : "";
    if (!length.empty()) {
      before_ += fmt::format(" {} {} = -1;", code_->integer, length);
      pass(length_place, {text_.argument(length_place).type, is_lapacke(entry_->interface) ? length : "&" + length});
    }
    before_ += "\n";
    after_query_ += allocation(
        name, type, length.empty() ? "(size_t)" + name + "_size[0]" : fmt::format("({} = {}_size[0])", length, name));
  }

  // As in the plugin, it has a margin that must stay as it is.
  void add_empty_workspace(const std::string& name, const std::string& pointer) {
    before_ += fmt::format("  {}{} = allocate(64);\n", pointer, name);
    after_ += fmt::format(
        "  for (int i = 0; i < 64; i++)\n"
        "    if (((signed char *){0})[i] != -1) {{ puts(\"{0} has no elements, but was written\"); return 1; }}\n",
        name);
  }

  std::string element_copy(const ksweep_operand& operand, const std::string& to, const std::string& from) const {
    if (!is_complex(operand.type)) return fmt::format("{} = {};\n", to, from);
    return fmt::format("memcpy(&{}, &{}, 2 * sizeof({}));\n", to, from, text_.part_type_of(operand.type));
  }

  std::string element(const ksweep_operand& operand, const std::string& array, const std::string& index) const {
    const bool is_plain = array.find(' ') == std::string::npos;
    return fmt::format("{}[{}]", is_plain ? array : "(" + array + ")",
                       is_complex(operand.type) ? "2 * (" + index + ")" : index);
  }

  void add_transposed_copy(size_t place, const ksweep_operand& operand) {
    const RowMajorCopy::Formulas copy = planned_->row_major_copy(place).formulas();
    const auto name = fmt::format("{}_by_rows", operand.name);
    const auto ours = element(operand, text_.address_of(operand), copy.by_columns);
    const auto theirs = element(operand, name, copy.by_rows);
    pass(place, {text_.argument(place).type, name});
    before_ += allocation(name, operand.type, std::to_string(copy.elements));
    if (copy.elements == 0) return;
    before_ += fmt::format("  {} {}", copy.loops, element_copy(operand, theirs, ours));
    if (operand.access != KSWEEP_READ)
      after_ += fmt::format("  {} {}", copy.loops, element_copy(operand, ours, theirs));
    if (copy.padding_loops.empty()) return;
    after_ += fmt::format("  {}\n    if (!isnan({})) {{ puts(\"the padding of {} was written\"); return 1; }}\n",
                          copy.padding_loops, theirs, name);
  }

  void copy_a_to_c() {
    const auto at = [&](const ksweep_operand& operand) {
      return element(operand, text_.address_of(operand), fmt::format("i + {} * j", operand.strides[1]));
    };
    const ksweep_operand& a = call_->operand("A");
    before_ += fmt::format("  for (int j = 0; j < {0}; j++) for (int i = 0; i < {0}; i++) {1}", call_->integer("N"),
                           element_copy(a, at(call_->operand("C")), at(a)));
  }

  const LapackEntry* entry_;
  const LapackCall* planned_;
  const Call* call_;
  CallInC* code_;
  CCall text_;
  CCall query_;
  std::string before_;
  std::string after_query_;
  std::string after_;
};

}  // namespace

Program solver_program(const LapackLibrary& library, const LapackEntry& entry, const Call& call) {
  if (entry.routine->facts.row_major != RowMajor::no_rule)
    throw Error(KSWEEP_UNSUPPORTED, "it is no call of the library, but is made of trsm and gemm");
  LapackCall planned(library.has_wide_integers());
  // Any workspace but the one that the query gives is written as a number.
  try {
    library.threads().apply(call);
    const XerblaWatch watch;
    planned.outline(entry, call, call.has("workspace") && call.text("workspace") != "queried");
  } catch (const Error&) {
    planned.outline(entry, call, false);
  }
  // A LAPACKE calls a LAPACK, and that a BLAS, and the program is to have the same ones.
  std::vector<const void*> symbols{entry.address, library.routine(entry.routine->name), library.blas_routine("dgemm")};
  CallInC code = surroundings_in_c(symbols, library.threads(), library.has_wide_integers(), call);
  SolverText(entry, planned, call, code).write();
  return {.code = "", .libraries = "", .in_c = code};
}

}  // namespace ksweep::plugin
