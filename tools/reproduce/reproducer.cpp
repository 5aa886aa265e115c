#include "tools/reproduce/reproducer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <tuple>
#include <utility>

#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "function/problem.hpp"
#include "space/binding.hpp"
#include "supervisor/launch.hpp"
#include "supervisor/replay.hpp"
#include "supervisor/worker.hpp"
#include "tools/reproduce/c/operands.hpp"
#include "tools/reproduce/capture.hpp"
#include "tools/reproduce/scratch_folder.hpp"

namespace ksweep {
namespace {

std::string word_of_option(const Case& subject, std::string_view option, const char* otherwise) {
  const auto place = subject.space->find(option);
  const auto* word = place ? std::get_if<Word>(&subject.get(*place)) : nullptr;
  return word != nullptr ? word->text() : otherwise;
}

CaseInC case_in_c(Backend& backend, const Case& subject, const CaseSettings& settings, Capture depth) {
  Reproduction written = ask_for_program(*backend.start_process(), backend.offering(), subject);
  if (written.outcome.status != Status::pass) throw std::runtime_error(written.outcome.reason);
  Problem problem;
  problem.resolve(*backend.offering().entry_of(*subject.space).function, subject);
  CaseInC result{capture(backend, subject, settings, depth), std::move(written.program), problem.function().family,
                 word_of_option(subject, "uplo", "") == "upper", problem.operations()};
  for (size_t i = 0;
       i < result.values.specs.size() && problem.function().group == "solvers" && !problem.has_undefined_result();
       ++i) {
    const Elements input = result.values.input(i);
    for (int64_t at = 0; result.values.has_input(i) && at < total_count(input); ++at)
      result.marks_unread_inputs |= std::isnan(input.get(at).real());
  }
  // A library may refuse input that has no defined result. The program then says so, and goes on to its checks.
  if (problem.has_undefined_result()) {
    BackendProgram& call = result.call;
    call.c_statements = replaced(call.c_statements, " return 3;", "");
    call.c_declarations += without_exit(std::exchange(call.c_on_refusal, ""));
  }
  return result;
}

// The paths are in the build line, and without its path a further library that has no version says nothing.
std::string names_and_versions(std::string text) {
  for (size_t open = text.find(" ["); open != std::string::npos; open = text.find(" [", open))
    text.erase(open, std::min(text.find(']', open), text.size()) + 1 - open);
  std::string kept;
  for (const auto part : split(text, ';')) {
    if (kept.empty() || part.find_first_of("0123456789") != std::string_view::npos)
      kept.append(kept.empty() ? "" : "; ").append(part);
  }
  return kept;
}

ProgramPlan plan_for(const CaseToReproduce& request, const Outcome& outcome) {
  Backend& backend = *request.backend;
  const bool needs_outputs = !is_failure(outcome.status) || outcome.symptom == Symptom::wrong_value;
  ProgramPlan plan{
      case_in_c(backend, request.subject, request.settings, needs_outputs ? Capture::formulas : Capture::inputs),
      outcome};
  plan.calling = word_of_option(request.subject, "calling", "once");
  plan.are_concurrent = request.settings.callers > 1 || plan.calling == "concurrently";
  for (const Case& earlier : request.prelude)
    plan.earlier.push_back(case_in_c(backend, earlier, request.settings, Capture::inputs));
  if (plan.are_concurrent && plan.earlier.empty()) {
    // With the same data, scratch memory that two calls wrongly share would still hold the right values.
    CaseSettings other = request.settings;
    ++other.seed;
    plan.earlier.push_back(case_in_c(backend, request.subject, other, Capture::inputs));
  }

  const TimeLimit usual;
  const bool may_compile = backend.info().has_trait(KSWEEP_TRAIT_COMPILES_ON_FIRST_USE);
  plan.hang_seconds = static_cast<int>((may_compile ? usual.seconds : 3) +
                                       plan.subject.operations / usual.slowest_operations_per_second);
  if (request.settings.limit.is_fixed())
    plan.hang_seconds = static_cast<int>(std::ceil(std::min(request.settings.limit.seconds, 500.0)));
  plan.environment = backend.spec().environment;
  for (const auto line : split(plan.subject.call.c_environment, '\n')) {
    const size_t equals = line.find('=');
    if (equals != std::string::npos) plan.environment.emplace(line.substr(0, equals), line.substr(equals + 1));
  }
  const BackendInfo& info = backend.info();
  plan.function = request.subject.space->function;
  plan.library = fmt::format("{}{} on {}", names_and_versions(info.library),
                             info.kernels.empty() ? "" : " (" + info.kernels + " kernels)", info.device);
  plan.command =
      "ksweep " + shell_line(replay_arguments(backend.spec(), request.settings, request.subject, request.prelude));
  return plan;
}

// What the outcome alone says that the program needs.
ProgramStyle least_style(const ProgramPlan& plan) {
  const Outcome& fault = plan.fault;
  ProgramStyle style{.watches_heap = fault.operand == heap_operand};
  const bool is_outside_workspace =
      !fault.operand.empty() && !style.watches_heap && !plan.subject.values.find(fault.operand);
  const bool writes_read_only = fault.symptom == Symptom::stray_write && mentions(fault.reason, "is read-only");
  if ((fault.symptom == Symptom::crash && !fault.operand.empty()) || is_outside_workspace || writes_read_only) {
    style.guard = writes_read_only || mentions(fault.reason, "before the start") ? Guard::start : Guard::end;
    style.guarded_operand = fault.operand;
  }
  return style;
}

// The plainest first. The first that lists its inputs is the one to keep if none can be confirmed.
std::vector<ProgramStyle> styles_for(const ProgramPlan& plan, const CaseToReproduce& request) {
  const Symptom symptom = plan.fault.symptom;
  const CaseValues& values = plan.subject.values;
  ProgramStyle style = least_style(plan);
  const Guard own_guard = word_of_option(request.subject, "guard", "end") == "start" ? Guard::start : Guard::end;
  const bool has_guards = !request.backend->info().has_device_memory && plan.subject.call.is_in_c();
  if (!is_failure(plan.fault.status)) {
    style.repeats = request.has_failed_before;
    if (plan.fault.status == Status::unchecked && has_guards) style.guard = own_guard;
    if (!style.repeats) return {style};
    ProgramStyle varying = style;
    varying.fills_stack = true;
    return {style, varying};
  }

  std::vector<ProgramStyle> styles;
  const bool may_need_values =
      symptom == Symptom::wrong_value || symptom == Symptom::hang || symptom == Symptom::refusal;
  if (has_long_input(values) && (!may_need_values || (symptom != Symptom::wrong_value && !can_list_inputs(values))))
    styles.emplace_back(style).computes_inputs = true;
  if (!can_list_inputs(values)) return styles;
  styles.push_back(style);
  if (plan.subject.marks_unread_inputs) styles.emplace_back(style).keeps_unread_nan = true;
  if (symptom == Symptom::hang || plan.are_concurrent) return styles;
  if (symptom != Symptom::refusal) styles.emplace_back(style).goes_on_after_refusal = true;
  if (symptom == Symptom::stray_write && style.guard == Guard::none && !style.watches_heap) {
    styles.emplace_back(style).marks_with_signalling_nan = true;
    styles.emplace_back(ProgramStyle(styles.back())).surrounds_all_with_nan = true;
  } else if (has_guards && symptom != Symptom::stray_write) {
    // The same addresses, and NaN in the same places, as in ksweep.
    if (style.guard == Guard::none) style.guard = own_guard;
    style.guarded_operand.clear();
    styles.push_back(style);
    styles.emplace_back(style).watches_heap = true;
  }
  if (symptom == Symptom::wrong_value) styles.emplace_back(style).compares_with_wrong_outputs = true;
  styles.emplace_back(least_style(plan)).fills_stack = true;
  // A loop over a batch takes new workspaces for each member, so repeating it would run out of memory.
  if (mentions(plan.subject.call.c_statements, "member++")) return styles;
  styles.emplace_back(least_style(plan)).repeats = true;
  styles.emplace_back(ProgramStyle(styles.back())).fills_stack = true;
  return styles;
}

// A program that fails in another way than the case did has met another fault, or has one of its own.
bool is_like(const std::string& ending, const Outcome& fault) {
  const bool is_signal = !ending.starts_with("exit status");
  switch (fault.symptom) {
    case Symptom::none: return true;
    case Symptom::refusal: return ending == "exit status 3";
    case Symptom::hang: return ending == "SIGALRM" || ending == "exit status 1";
    case Symptom::crash: return ending != "exit status 3" || mentions(fault.reason, "exit");
    case Symptom::stray_write: return ending == "exit status 1" || is_signal;
    default: return ending == "exit status 1";
  }
}

// It runs without the plan's variables, so that it shows whether it needs them.
Trial try_program(const ProgramPlan& plan, const ProgramText& program) {
  const ScratchFolder folder;
  std::ofstream(folder.path() + "/program.c") << program.code;
  const auto built = folder.run(program.build_line("program.c"));
  if (!built.is_success()) return {Trial::Result::not_built, built.how, built.printed};
  std::vector<std::string> words{"exec", "env"};
  for (const auto& [name, value] : plan.environment) words.insert(words.end(), {"-u", name});
  const auto ran = folder.run(fmt::format("{} {} ./a.out", shell_line(words), chosen_launch().launcher));
  // The loader ends with 127, and a program that finds no device with 2.
  const bool has_started = ran.how != "exit status 127" && ran.how != "exit status 2";
  using enum Trial::Result;
  return {ran.is_success()               ? passed
          : !has_started                 ? not_built
          : is_like(ran.how, plan.fault) ? failed
                                         : failed_otherwise,
          ran.how, ran.printed};
}

// Leaves out what a confirmed program turns out not to need.
void simplify(Reproducer& best, ProgramStyle style) {
  const auto keep_if_alike = [&](const ProgramStyle& plainer) {
    ProgramText program = program_in_c(best.plan, plainer);
    if (program.code == best.program.code) return;
    Trial trial = try_program(best.plan, program);
    if (trial.ending != best.trial.ending) return;
    best.program = std::move(program);
    best.trial = std::move(trial);
    style = plainer;
  };
  for (const auto& [name, value] : best.plan.environment) {
    ProgramStyle plainer = style;
    plainer.needless_variables.insert(name);
    keep_if_alike(plainer);
  }
  const bool calls_once =
      !style.repeats && !style.fills_stack && best.plan.calling == "once" && !best.plan.are_concurrent;
  if (!is_failure(best.plan.fault.status) || style.guard != Guard::none || style.watches_heap || !calls_once) return;
  ProgramStyle plainer = style;
  plainer.takes_workspace_from_calloc = true;
  keep_if_alike(plainer);
}

Reproducer plainest_reproducer(ProgramPlan plan, const CaseToReproduce& request) {
  Reproducer best{std::move(plan), {}, {}};
  const auto styles = styles_for(best.plan, request);
  if (styles.empty() || (!styles[0].computes_inputs && !can_list_inputs(best.plan.subject.values)))
    throw std::runtime_error("its inputs have over two million numbers, which is too many to list; try smaller sizes");
  bool has_fallback = false;
  for (const ProgramStyle& style : styles) {
    const ProgramText program = program_in_c(best.plan, style);
    if (program.code == best.program.code) continue;
    const Trial trial = try_program(best.plan, program);
    if (trial.result == Trial::Result::failed || !has_fallback)
      std::tie(best.program, best.trial) = std::tie(program, trial);
    has_fallback |= !style.computes_inputs;
    const bool is_done = request.has_failed_before ? trial.result == Trial::Result::failed : best.is_confirmed();
    if (is_done) simplify(best, style);
    if (is_done || (has_fallback && trial.result == Trial::Result::not_built)) break;
  }
  return best;
}

}  // namespace

Outcome CaseToReproduce::run() const {
  std::vector<Case> cases = prelude;
  cases.push_back(subject);
  CaseSettings own = settings;
  own.share_concurrent_time_among(cases.size());
  auto outcome = Worker(*backend).run(cases, own);
  if (!outcome) throw std::runtime_error("a case of --after ended the worker");
  return std::move(*outcome);
}

std::vector<Case> cases_of_lines(const std::vector<std::string>& lines, const Backend& backend) {
  if (lines.empty()) return {};
  Suite suite;
  for (const auto& line : lines) suite.push_back(parse_case_words(shell_words(line), "--after"));
  const auto walk = product_of_each(std::move(bind_suite(suite, {}, {&backend.offering().names()})[0]));
  if (walk->size() > SharedState::most_cases) throw UsageError("--after names too many cases for a program");
  std::vector<Case> cases(walk->size());
  for (size_t i = 0; i < cases.size(); ++i) walk->write_case(i, cases[i]);
  return cases;
}

bool Reproducer::is_confirmed() const {
  return trial.result == (is_failure(plan.fault.status) ? Trial::Result::failed : Trial::Result::passed);
}

std::string Reproducer::remark() const {
  if (trial.result == Trial::Result::not_built) {
    const auto lines = split(trial.printed, '\n');
    const auto error = std::ranges::find_if(lines, [](std::string_view line) { return mentions(line, "error"); });
    return fmt::format("it could not be built and run here: {}", error != lines.end() ? *error : lines[0]);
  }
  const bool has_fault = is_failure(plan.fault.status);
  if (trial.result == Trial::Result::passed)
    return has_fault ? "it passes here, so it does not show the fault" : "it passes here, as the case does";
  if (trial.result == Trial::Result::failed_otherwise)
    return fmt::format("it fails here with {}, which is not how the case failed", trial.ending);
  return fmt::format("it fails here{}, with {}", has_fault ? "" : ", though the case passed", trial.ending);
}

Reproducer make_reproducer(const CaseToReproduce& request, const Outcome& outcome) {
  if (!is_executed(outcome.status) || outcome.status == Status::estimated)
    throw std::runtime_error(fmt::format("the case is {}: {}", name_of(outcome.status), outcome.reason));
  ProgramPlan plan = plan_for(request, outcome);
  Reproducer plain = plainest_reproducer(plan, request);
  BackendProgram& call = plan.subject.call;
  const bool has_other_form =
      request.backend->info().has_device_memory && call.is_in_c() && !call.code.empty() && plan.earlier.empty();
  if (plain.is_confirmed() || !has_other_form) return plain;
  // The longer form, in C++, puts the margins of each operand on the device too.
  call.c_statements.clear();
  Reproducer with_margins = plainest_reproducer(std::move(plan), request);
  return with_margins.is_confirmed() ? with_margins : plain;
}

}  // namespace ksweep
