#include "tools/ktest/program.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "backend/call_builder.hpp"
#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "signatures/signature.hpp"

namespace ksweep {
namespace {

constexpr const char* operand_code =
#include "matrix.cpp.in.inc"
#include "operand.cpp.in.inc"
    ;
constexpr const char* verdict_code =
#include "verdict.cpp.in.inc"
    ;

struct Formula {
  std::string_view family;
  const char* on_left;
  const char* on_right = on_left;
  bool solves = false;  // so patterned data must make A solvable
};

// `a` is op(A), and the other letters are the operands as they were.
constexpr std::array<Formula, 7> formulas{{
    {"gemm", "alpha * (a * op(transB, b)) + beta * c"},
    {"trmm", "alpha * (a * b)", "alpha * (b * a)"},
    {"trsm", "solve(a, alpha, b)", "op('t', solve(op('t', a), alpha, op('t', b)))", true},
    {"syrk", "alpha * (a * op('t', a)) + beta * c"},
    {"syr2k", "alpha * (a * op('t', op(transA, b))) + alpha * (op(transA, b) * op('t', a)) + beta * c"},
    {"gemv", "a.columns == 0 ? y : alpha * (a * x) + beta * y"},
    {"symv", "alpha * (a * x) + beta * y"},
}};

// Null if there is none.
const Formula* formula_of(const Function& function) {
  const auto* found = std::ranges::find(formulas, function.family, &Formula::family);
  return found == formulas.end() ? nullptr : found;
}

std::string one_line(std::string text) {
  std::ranges::replace_if(
      text, [](char letter) { return letter == '\n' || letter == '\r' || letter == '\\'; }, ' ');
  return text;
}

class Writer {
 public:
  Writer(Problem& problem, const KtestSettings& settings)
      : problem_(&problem),
        settings_(&settings),
        is_on_right_(problem.has("side") && problem.is("side", "right")),
        solves_(formula_of(problem.function())->solves && problem.scalar("alpha") != 0.0) {}

  std::string constants(const BackendInfo& backend) const {
    const char* guard = backend.has_device_memory || problem_->guard() == Guard::none ? "margins"
                        : problem_->guard() == Guard::end                             ? "page_at_end"
                                                                                      : "page_at_start";
    const bool is_single = problem_->type().part_bytes == sizeof(float);
    const bool values_repeat = !settings_->pattern.empty() || problem_->data_kind() == DataKind::ties;
    return fmt::format(
        "using Real = {};\nconstexpr int parts = {};  // 2 if complex\n"
        "enum Guard {{ margins, page_at_end, page_at_start }};\nconstexpr Guard guard = {};\n"
        "constexpr unsigned long long seed = {};\nconstexpr bool values_repeat = {}, flushes_subnormals = {};\n"
        "const char* const kernel_file = {:?};\n\n",
        is_single ? "float" : "double", problem_->type().parts, guard, settings_->seed, values_repeat,
        is_single && backend.has_trait(KSWEEP_TRAIT_FLUSHES_SUBNORMALS), settings_->kernel_file);
  }

  std::string main_function() const {
    std::string code = "int main() {\n";
    for (const auto& [name, value] : settings_->environment)
      code += fmt::format("  setenv({:?}, {:?}, 1);\n", name, value);
    code += declarations() + (settings_->pattern.empty() ? listed_data() : patterned_data());
    std::vector<std::string> memories;
    std::vector<std::string> addresses;
    std::string inputs;
    for (const auto& operand : problem_->operands()) {
      const auto name = variable_of(operand);
      memories.push_back(name + ".memory");
      addresses.push_back("&" + name);
      inputs += name == "A" ? "  const Matrix a = op(transA, A.read());\n"
                            : fmt::format("  const Matrix {} = {}.read();\n", lower_case(name), name);
    }
    const auto call = fmt::format("  print_time(run_call({{{}}}));\n", fmt::join(memories, ", "));
    if (!settings_->checks) return code + call + "}\n";
    const auto& formula = *formula_of(problem_->function());
    return fmt::format("{}{}  Check check({{{}}}, {});\n{}  return check.finish({});\n}}\n", code, inputs,
                       fmt::join(addresses, ", "), variable_of(output()), call,
                       is_on_right_ ? formula.on_right : formula.on_left);
  }

 private:
  static std::string variable_of(const OperandSpec& operand) {
    return {static_cast<char>(std::toupper(operand.name[0]))};
  }

  const OperandSpec& output() const {
    return *std::ranges::find_if(problem_->operands(),
                                 [](const OperandSpec& operand) { return operand.access != Access::read; });
  }

  std::string declarations() const {
    std::string code;
    for (const char* name : {"transA", "transB"}) {
      const char letter = !problem_->has(name) || problem_->is(name, "n") ? 'n' : problem_->is(name, "t") ? 't' : 'c';
      code += fmt::format("  [[maybe_unused]] const char {} = '{}';\n", name, letter);
    }
    for (const char* name : {"alpha", "beta"}) {
      if (!problem_->has(name)) continue;
      const Scalar value = problem_->scalar(name);
      code += fmt::format("  [[maybe_unused]] const Number {}{{{:#}, {:#}}};\n", name, value.real(), value.imag());
    }
    code += "  // rows, columns; the first element, the steps of rows and of columns, the buffer's elements\n";
    CallBuilder builder;
    builder.build(*problem_, 0);
    for (size_t i = 0; i < problem_->operands().size(); ++i) {
      const OperandSpec& spec = problem_->operands()[i];
      const ksweep_operand& operand = *builder.call().operands[i];
      const Shape& shape = spec.layout.shape;
      code += fmt::format("  Operand {}{{\"{}\", {}, {}, {}, {}, {}, {}, {}}};\n", variable_of(spec), spec.name,
                          shape.rows, shape.columns, operand.offset + operand.origin, operand.strides[0],
                          operand.rank > 1 ? operand.strides[1] : 0, operand.buffer_elements, structure_of(shape));
    }
    return code;
  }

  static std::string structure_of(const Shape& shape) {
    std::string text = shape.is_vector ? "vector" : shape.is_full() ? "general" : shape.below == 0 ? "upper" : "lower";
    if (shape.unit_diagonal) text += " | unit_diagonal";
    if (shape.symmetry != Symmetry::none) text += " | symmetric";
    return shape.by_rows ? text + " | by_rows" : text;
  }

  std::string patterned_data() const {
    std::string code;
    for (const auto& operand : problem_->operands()) {
      if (operand.access == Access::write) continue;
      code += fmt::format("  {}.fill_{}();\n", variable_of(operand),
                          solves_ && operand.name[0] == 'A' ? "solvable" : settings_->pattern);
    }
    if (!solves_) return code;
    return code + (is_on_right_ ? "  B.write(B.read() * op(transA, A.read()));\n"
                                : "  B.write(op(transA, A.read()) * B.read());\n");
  }

  // The very values that a worker draws.
  std::string listed_data() const {
    constexpr double most_listed = 16e6;
    const auto& specs = problem_->operands();
    double count = 0;
    for (const auto& spec : specs) count += static_cast<double>(spec.buffer_elements()) * spec.type->parts;
    if (count > most_listed) throw UsageError("the operands are too large to list in the program; add --data random");

    std::vector<Operand> operands(specs.size());
    std::vector<Elements> inputs;
    for (size_t i = 0; i < specs.size(); ++i) {
      operands[i].assign(specs[i], i, Guard::none, 0);
      inputs.push_back(operands[i].input());
    }
    DataSource source(RandomStream{settings_->seed, problem_->key()}.next(), problem_->data_kind());
    problem_->meaning()->fill(inputs, source);
    std::string code;
    for (size_t i = 0; i < specs.size(); ++i) {
      if (specs[i].access != Access::write)
        code += fmt::format("  {}.fill_from(R\"(\n{})\");\n", variable_of(specs[i]), numbers_of(inputs[i]));
    }
    return code;
  }

  static std::string numbers_of(const Elements& elements) {
    constexpr size_t line_length = 100;
    std::string text;
    size_t line_start = 0;
    elements.for_each([&](int64_t, int64_t, Scalar value) {
      for (int part = 0; part < elements.type->parts; ++part) {
        const double number = part == 0 ? value.real() : value.imag();
        text += elements.type->part_bytes == sizeof(float) ? fmt::to_string(static_cast<float>(number))
                                                           : fmt::to_string(number);
        text += ' ';
      }
      if (text.size() - line_start < line_length) return;
      text.back() = '\n';
      line_start = text.size();
    });
    return text;
  }

  Problem* problem_;
  const KtestSettings* settings_;
  bool is_on_right_;
  bool solves_;
};

}  // namespace

// The mixed precisions of gemm have no signature.
bool is_ktest_function(const Function& function) {
  return formula_of(function) != nullptr && find_signature(function.space.function) != nullptr;
}

std::string ktest_program(const Case& subject, Problem& problem, const BackendInfo& backend, const BackendProgram& call,
                          const KtestSettings& settings) {
  const Writer writer(problem, settings);
  const auto header = fmt::format(
      "// One call, written by ksweep make-ktest. It exits with 1 if the result is wrong. The call is at the end.\n"
      "//   case:    {}\n//   backend: {}\n//   device:  {}\n//   build:   g++ {} {}\n\n",
      one_line(to_text(subject)), one_line(backend.library), one_line(backend.device),
      one_line(shell_quote(settings.program_file)), call.libraries);
  return header + writer.constants(backend) + operand_code + (settings.checks ? verdict_code : "") +
         "// ---- The call ----\n\n" + call.code + "\n" + writer.main_function();
}

}  // namespace ksweep
