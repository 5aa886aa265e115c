#include "tools/reproduce/c/program.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/text.hpp"
#include "tools/reproduce/c/conduct.hpp"
#include "tools/reproduce/c/operands.hpp"
#include "tools/reproduce/c/value_checks.hpp"

namespace ksweep {
namespace {

// What reproducer.h promises to a backend that writes its call in C++.
constexpr const char* cpp_prologue = R"(#include <array>
#include <chrono>
#include <complex>
#include <cstdio>
#include <cstring>
#include <map>
#include <string>
#include <vector>

struct Memory { unsigned char *buffer; size_t bytes, margin; };
[[noreturn]] void stop(const std::string &reason) { fprintf(stderr, "%s\n", reason.c_str()); exit(2); }
template <class Call> double seconds_of(Call call) { call(); return 0; }
)";

struct Header {
  const char* name = "";
  const char* signs = "";  // of its use
  bool is_standard = true;
};

constexpr std::array<Header, 13> headers{{
    {"complex.h", "complex Number|complex *|complex a0"},
    {"fenv.h", "fegetround", false},
    {"malloc.h", "mallinfo", false},
    {"math.h", "NAN|INFINITY|fabs|cos(|isnan|isfinite|ldexp|hypot"},
    {"pthread.h", "pthread_", false},
    {"stdio.h", "puts("},
    {"stdlib.h", "alloc(|exit(|abs(pivot|getenv(|rand("},
    {"string.h", "memcpy(|memset(|memcmp("},
    {"sys/mman.h", "mmap(", false},
    {"sys/stat.h", "struct stat", false},
    {"sys/wait.h", "wait(&", false},
    {"time.h", "time(NULL"},
    {"unistd.h", "alarm(|execv(|fork(|dup(|_exit(", false},
}};

std::string includes_for(const std::string& code, bool is_in_c) {
  std::string text;
  bool is_standard = true;
  for (const Header& header : headers) {
    const auto signs = split(header.signs, '|');
    if (std::ranges::none_of(signs, [&](std::string_view sign) { return mentions(code, sign); })) continue;
    text += fmt::format("#include <{}>\n", header.name);
    is_standard &= header.is_standard;
  }
  return (is_standard || !is_in_c ? "" : "#define _GNU_SOURCE\n") + text;
}

std::string call_statements(const CaseInC& subject) {
  if (subject.call.is_in_c()) return subject.call.c_statements;
  std::vector<std::string> memories;
  for (const auto& spec : subject.values.specs) {
    memories.insert(memories.end(), spec.second_name != nullptr ? 2 : 1,
                    fmt::format("{{(unsigned char *){}, {}, {}}}", spec.name,
                                spec.buffer_elements() * spec.type->bytes(), allocated_margin));
  }
  return fmt::format("  run_call({{{}}});\n", fmt::join(memories, ", "));
}

// Calls that differ may still share a paragraph, which C lets a program define only once.
std::vector<std::string> paragraphs_of(const std::string& text) {
  std::vector<std::string> paragraphs;
  for (size_t start = 0; start < text.size(); start += paragraphs.back().size() + 1)
    paragraphs.push_back(text.substr(start, std::min(text.find("\n\n", start), text.size()) + 1 - start));
  return paragraphs;
}

std::vector<std::string> call_definitions(const BackendProgram& call) {
  if (call.is_in_c()) return paragraphs_of(call.c_declarations);
  const auto kernel =
      call.kernel ? fmt::format("std::string kernel_source() {{ return R\"kernel({})kernel\"; }}\n", *call.kernel) : "";
  return {cpp_prologue + kernel + call.code};
}

std::string expectation_for(const Outcome& fault) {
  switch (fault.symptom) {
    case Symptom::stray_write: return "a call that writes only to its outputs";
    case Symptom::refusal: return "that the call is made, since its arguments are legal";
    case Symptom::hang: return "a call that returns";
    case Symptom::leak: return "calls that give back what they take";
    case Symptom::changed_modes: return "floating-point modes that stay as they were";
    case Symptom::crash:
      return fault.operand.empty() ? "a call that returns" : "a call that touches nothing outside " + fault.operand;
    case Symptom::none:
    case Symptom::wrong_value: return "a call that returns, and keeps to its operands; no value is checked";
    default: return "that xerbla is told of the illegal argument, and nothing is computed";
  }
}

// A library reads its variables when it loads, which is before main, so the program starts itself again.
std::string environment_statements(const ProgramPlan& plan, const ProgramStyle& style) {
  std::vector<std::string> missing;
  std::string settings;
  for (const auto& [name, value] : plan.environment) {
    if (style.needless_variables.contains(name)) continue;
    missing.push_back(fmt::format("!getenv({:?})", name));
    settings += fmt::format("setenv({:?}, {:?}, 0); ", name, value);
  }
  if (missing.empty()) return "";
  return fmt::format(
      "  if (argc > 0 && ({})) {{  // the library reads this when it loads\n    {}execv(\"/proc/self/exe\", argv);\n  "
      "}}\n",
      fmt::join(missing, " || "), settings);
}

class Assembly {
 public:
  Assembly(const ProgramPlan& plan, const ProgramStyle& style) : plan_(&plan), style_(&style) {}

  ProgramText text() {
    const Outcome& fault = plan_->fault;
    const BackendProgram& call = plan_->subject.call;
    const bool may_be_refusal = fault.symptom == Symptom::refusal || mentions(fault.reason, "exit");
    const auto has_handler = [](const CaseInC& other) { return mentions(other.call.c_declarations, "void xerbla_("); };
    if ((may_be_refusal || style_->goes_on_after_refusal) && std::ranges::none_of(plan_->earlier, has_handler))
      definitions_.push_back(may_be_refusal ? call.c_on_refusal : without_exit(call.c_on_refusal));

    std::string earlier;
    for (const CaseInC& other : plan_->earlier)
      earlier += "  {\n" + indented(body_of(other, operands_in_c(other, {}, {}))) + "  }\n";
    ValueChecks checks = value_checks();
    CodeParts parts = operands_in_c(plan_->subject, *style_, fault);
    parts.add(checks.code);
    if (style_->watches_heap) parts.add(watched_heap_in_c());
    std::string body = body_of(plan_->subject, parts);
    if (style_->fills_stack) fill_stack_in(body, parts);
    const bool needs_nan = mentions(earlier + parts.before_call, "allocate(") || mentions(call.c_statements, "isnan(");
    if (style_->takes_workspace_from_calloc && !needs_nan) body = replaced(body, "allocate(", "calloc(1, ");

    const Conduct conduct = conduct_in_c(plan_->calling, fault, *style_, plan_->are_concurrent);
    const bool allocates = mentions(earlier + body, "allocate(");
    const bool reuses = !conduct.statements.empty() && !mentions(earlier + body, "member++");
    if (allocates) definitions_.insert(definitions_.begin(), allocator_in_c(style_->guard, reuses));
    std::string statements = earlier + body;
    if (!conduct.statements.empty()) {
      const auto define = [&](const char* name, const std::string& lines) {
        definitions_.push_back(fmt::format("static int {}(void) {{\n{}{}  return 0;\n}}\n", name,
                                           allocates && reuses ? "  taken = 0;\n" : "", lines));
      };
      if (plan_->are_concurrent) define("other_call", earlier);
      define("call", plan_->are_concurrent ? body : statements);
      definitions_.insert(definitions_.end(), conduct.definitions.begin(), conduct.definitions.end());
      statements = conduct.statements;
    }
    if (fault.symptom == Symptom::hang) statements.insert(0, fmt::format("  alarm({});\n", plan_->hang_seconds));
    if (fault.symptom == Symptom::crash && mentions(fault.reason, "exit status 0")) {
      definitions_.emplace_back("static int is_finished;\nstatic void at_exit(void) { if (!is_finished) _exit(1); }\n");
      statements = "  atexit(at_exit);\n" + statements + "  is_finished = 1;\n";
    }

    const auto environment = environment_statements(*plan_, *style_);
    const auto code = fmt::format("{}int main({}) {{\n{}{}  puts(\"passed\");\n}}\n", joined_definitions(),
                                  environment.empty() ? "void" : "int argc, char **argv", environment, statements);
    const auto libraries = call.is_in_c() ? call.c_libraries : call.libraries;
    return {includes_for(code, call.is_in_c()) + "\n" + code,
            checks.expectation.empty() ? expectation_for(fault) : checks.expectation,
            call.is_in_c() ? "cc" : "c++ -std=c++17 -x c++",
            libraries + (mentions(code, "pthread_create") ? " -pthread -lm" : " -lm")};
  }

 private:
  ValueChecks value_checks() const {
    const Symptom symptom = plan_->fault.symptom;
    if (symptom != Symptom::wrong_value && symptom != Symptom::none) return {};
    const CaseValues& values = plan_->subject.values;
    ValueChecks checks = style_->compares_with_wrong_outputs ? ValueChecks{} : value_checks_in_c(plan_->subject);
    const bool knows_wrong_outputs = is_failure(values.outcome.status) && !values.outputs.empty();
    return checks.expectation.empty() && knows_wrong_outputs ? wrong_outputs_in_c(plan_->subject) : checks;
  }

  std::string body_of(const CaseInC& subject, const CodeParts& parts) {
    std::ranges::move(call_definitions(subject.call), std::back_inserter(definitions_));
    definitions_.insert(definitions_.end(), parts.definitions.begin(), parts.definitions.end());
    return parts.before_call + call_statements(subject) + parts.after_call;
  }

  // Just before the call, since malloc uses the stack too.
  void fill_stack_in(std::string& body, const CodeParts& parts) {
    const CodeParts filling = filled_stack_in_c(style_->repeats);
    definitions_.push_back(filling.definitions[0]);
    const size_t allocation = body.rfind("allocate(", body.size() - parts.after_call.size());
    const size_t after_it = allocation == std::string::npos ? 0 : body.find('\n', allocation) + 1;
    body.insert(std::max(after_it, parts.before_call.size()), filling.before_call);
  }

  static std::string indented(const std::string& lines) {
    std::string text;
    for (size_t start = 0; start < lines.size(); start = lines.find('\n', start) + 1)
      text += "  " + lines.substr(start, lines.find('\n', start) + 1 - start);
    return text;
  }

  std::string joined_definitions() const {
    std::set<std::string> seen{""};
    std::string text;
    for (const auto& definition : definitions_) {
      if (seen.insert(definition).second) text += definition + "\n";
    }
    return text;
  }

  const ProgramPlan* plan_;
  const ProgramStyle* style_;
  std::vector<std::string> definitions_;
};

// A backslash at the end of a line would carry the comment on.
std::string comment_lines(std::string_view label, std::string text, bool wraps = true) {
  constexpr size_t width = 104;
  std::ranges::replace_if(
      text, [](char letter) { return letter == '\n' || letter == '\r'; }, ' ');
  std::string lines;
  while (!text.empty()) {
    const size_t cut = text.size() <= width || !wraps ? text.size() : std::min(text.find(' ', width - 12), text.size());
    const auto line = text.substr(0, cut);
    lines += fmt::format("// {:<10}{}{}\n", std::exchange(label, ""), line,
                         line.ends_with('\\') || line.ends_with("?/") ? "." : "");
    text.erase(0, cut + 1);
  }
  return lines;
}

}  // namespace

std::string ProgramText::build_line(const std::string& file) const {
  return fmt::format("{} {} {}{}", compiler, shell_quote(file), compiler == "cc" ? "" : "-x none ", libraries);
}

ProgramText program_in_c(const ProgramPlan& plan, const ProgramStyle& style) {
  if (!plan.subject.call.is_in_c() && !plan.earlier.empty())
    throw std::runtime_error("this backend writes only programs of a single call");
  return Assembly(plan, style).text();
}

std::string heading_in_c(const ProgramPlan& plan, const ProgramText& program, const std::string& file) {
  const bool has_fault = is_failure(plan.fault.status);
  return fmt::format("// A call of {}. The exit status is not 0 {}.\n", plan.function,
                     has_fault ? "while the fault is there" : "if it goes wrong") +
         comment_lines("Library:", plan.library) + comment_lines("Expected:", program.expectation) +
         comment_lines("Got:", has_fault ? plan.fault.reason : "") +
         comment_lines("Build:", program.build_line(file), false) + comment_lines("From:", plan.command, false);
}

}  // namespace ksweep
