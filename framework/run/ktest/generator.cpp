#include "run/ktest/generator.hpp"

#include <fmt/format.h>

#include "results/output_file.hpp"
#include "space/text.hpp"
#include "space/usage_error.hpp"

namespace ksweep {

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
  if (answer.outcome.status == Status::crash) process_.reset();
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
  std::vector<std::pair<std::string, std::string>> texts;
  if (program.kernel) texts.emplace_back(settings.kernel_file, *program.kernel);
  texts.emplace_back(settings.program_file, ktest_program(subject, problem, backend_->info(), program, settings));
  std::vector<OutputFile> files;
  for (const auto& [name, text] : texts) files.emplace_back(folder / name);
  std::vector<std::string> names;
  for (size_t i = 0; i < files.size(); ++i) {
    files[i].write(texts[i].second);
    files[i].flush();
    names.push_back(texts[i].first);
  }
  return names;
}

}  // namespace ksweep
