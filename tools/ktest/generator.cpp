#include "tools/ktest/generator.hpp"

#include <fmt/format.h>

#include <deque>

#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "base/word_list.hpp"
#include "reports/output_file.hpp"
#include "tools/common/stamp.hpp"

namespace ksweep {
namespace {

constexpr std::string_view line_comment = "//";
constexpr std::string_view kernel_comment = "// The kernel's file:";

// `is_ours` says whether an earlier run wrote the file as it is now.
void check_replaceable(const std::string& name, const std::string& earlier, bool is_ours, std::string_view flag) {
  if (earlier.empty() || is_ours) return;
  throw UsageError(fmt::format(
      "{} would be replaced, but make-ktest did not write it, or it has been edited since; move it, or name another "
      "file with {}",
      name, flag));
}

void check_kernel_is_replaceable(const std::string& name, const std::string& earlier, const std::string& kernel,
                                 const std::string& earlier_program) {
  const bool is_stamped = has_valid_stamp(earlier, line_comment);
  if (is_stamped && kernel.find(earlier.substr(earlier.rfind(line_comment))) != std::string::npos)
    throw UsageError(fmt::format("{} is the kernel's own source; name another file with --cl", name));
  const bool is_recorded = earlier_program.find(stamp_of(earlier, kernel_comment)) != std::string::npos;
  check_replaceable(name, earlier, is_stamped || is_recorded, "--cl");
}

}  // namespace

Reproduction KtestGenerator::reproduce(const Case& subject) {
  const Function& function = function_of(subject);
  if (!is_ktest_function(function))
    return {Outcome::of(Status::unsupported, "ktest has no " + function.space.function)};
  Problem problem;
  problem.resolve(function, subject);
  if (!problem.broken_rule().empty()) return {Outcome::of(Status::invalid, problem.broken_rule())};
  for (const auto& [index, value] : subject.settings) {
    const Option& option = function.space.options[index];
    if (option.role == Role::extra && value != option.default_value)
      return {Outcome::of(Status::unsupported, "a stand-alone program cannot have --" + option.name)};
  }

  if (process_ == nullptr) process_ = backend_->start_process();
  auto answer = ask_for_program(*process_, backend_->offering(), subject);
  if (answer.outcome.status == Status::crash || answer.outcome.status == Status::timeout) process_.reset();
  if (answer.program.kernel && trim(*answer.program.kernel).empty())
    return {Outcome::failure(Symptom::refusal, "the kernel is empty")};
  return answer;
}

std::vector<std::string> KtestGenerator::write(const Case& subject, const BackendProgram& program,
                                               KtestSettings settings, const std::filesystem::path& folder) const {
  const Function& function = function_of(subject);
  if (settings.kernel_file.empty() && program.kernel)
    settings.kernel_file = function.family + "." + program.kernel_extension;
  settings.environment = backend_->spec().environment;
  const auto place_of = [&](const std::string& name) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(folder / name));
  };
  if (program.kernel && place_of(settings.kernel_file) == place_of(settings.program_file))
    throw UsageError("the kernel and the program cannot be the same file");

  Problem problem;
  problem.resolve(function, subject);
  const auto earlier_program = contents_at_risk(folder / settings.program_file);
  auto program_text = ktest_program(subject, problem, backend_->info(), program, settings);
  std::vector<std::pair<std::string, std::string>> texts;
  if (program.kernel) {
    check_kernel_is_replaceable(settings.kernel_file, contents_at_risk(folder / settings.kernel_file), *program.kernel,
                                earlier_program);
    // A kernel in a language whose comments are unknown has its stamp in the program.
    const bool has_comments = is_listed("cl hip cu c cpp", program.kernel_extension);
    if (!has_comments) program_text += stamp_of(*program.kernel, kernel_comment);
    texts.emplace_back(settings.kernel_file, has_comments ? stamped(*program.kernel, line_comment) : *program.kernel);
  }
  check_replaceable(settings.program_file, earlier_program, has_valid_stamp(earlier_program, line_comment), "--cpp");
  texts.emplace_back(settings.program_file, stamped(program_text, line_comment));

  std::deque<OutputFile> files;
  std::vector<std::string> names;
  for (const auto& [name, text] : texts) {
    files.emplace_back(folder / name).write(text);
    names.push_back(name);
  }
  for (auto& file : files) file.commit();
  return names;
}

}  // namespace ksweep
