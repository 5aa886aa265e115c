#include "worker/executor.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <bit>
#include <cmath>
#include <limits>

#include "function/unchecked_function.hpp"
#include "protocol/printed.hpp"
#include "worker/huge_case_lock.hpp"

namespace ksweep {

Executor::Executor(const LoadedBackend& backend, const OfferedFunctions& offering, CallWatch& watch,
                   const FloatingPointState& host_state, const WorkerFiles& files)
    : backend_(&backend),
      offering_(&offering),
      watch_(&watch),
      host_state_(&host_state),
      files_(files),
      allowances_(Allowances::of(backend.info())),
      calls_(backend, watch, host_state),
      buffers_(calls_),
      problem_(*this) {
  lseek(files_.output, 0, SEEK_SET);  // what was printed while opening belongs to no case
}

void Executor::add_checks(const WorkerContext& worker) {
  for (const auto make : Registered<MakeConductCheck>::all()) checks_.push_back(make(worker));
}

void Executor::run(const Case& subject, const CaseSettings& settings, Outcome& outcome) {
  const auto& entry = offering_->entry_of(*subject.space);
  problem_.resolve(*entry.function, subject);
  const bool executes = !settings.estimate && entry.function->has_operands;
  std::string composed;
  try {
    if (auto declined = decline(entry, settings)) {
      outcome = std::move(*declined);
      if (executes) take_output(outcome);
      return;
    }
    if (settings.only_asks_workspace) {
      outcome = Outcome::of(Status::estimated, fmt::format("{} bytes", calls_.workspace_bytes(builder_.call())));
      return;
    }
    if (executes) composed = composition(entry);
    auto metrics = std::move(outcome.metrics);
    outcome = executes ? execute_if_it_fits(subject, settings) : Outcome{Status::estimated};
    metrics.clear();
    outcome.metrics = std::move(metrics);
    if (backend_->model() && is_executed(outcome.status) && !is_failure(outcome.status)) estimate(outcome);
  } catch (const PluginError& error) {
    outcome = error.as_failure();
  }
  if (is_executed(outcome.status) && !settings.estimate) outcome.problem = problem_.key();
  if (is_executed(outcome.status)) outcome.composed = std::move(composed);
  if (executes || is_failure(outcome.status)) take_output(outcome);
  for (const auto& check : checks_) {
    if (executes && is_executed(outcome.status)) check->after_case(subject, settings, outcome);
  }
}

// Looks at what the library printed during this case, and rewinds the file for the next.
void Executor::take_output(Outcome& outcome) const {
  const auto printed = read_printed(files_.output);
  if (printed.empty()) return;
  if (auto report = reported_error(printed, !is_failure(outcome.status))) {
    report->problem = outcome.problem;
    report->composed = std::move(outcome.composed);
    outcome = std::move(*report);
  } else if (is_failure(outcome.status)) {
    outcome.printed = excerpt_of(printed);
  }
  lseek(files_.output, 0, SEEK_SET);
}

std::optional<Outcome> Executor::decline(const OfferedFunctions::Entry& entry, const CaseSettings& settings) {
  if (!problem_.broken_rule().empty()) return Outcome::of(Status::invalid, problem_.broken_rule());
  const OptionSpace& space = entry.function->space;
  set_limits(settings.limit);
  if (!entry.place_in_plugin) {
    std::string reason;
    calls_.during([&] { reason = backend_->reason_for_lacking(space.function); });
    return Outcome::of(Status::unsupported, std::move(reason));
  }
  if (!entry.unusable.empty()) return Outcome::of(Status::unsupported, entry.unusable);
  for (size_t i = 0; i < space.options.size() && space.options[i].role != Role::backend; ++i) {
    const Option& option = space.options[i];
    if (option.is_opt_in && problem_.arguments()[i] != option.default_value) {
      return Outcome::of(Status::unsupported, fmt::format("the backend has no --{}", option.name));
    }
    if (option.accepted.contains(problem_.arguments()[i])) continue;
    return Outcome::of(Status::unsupported,
                       fmt::format("the backend takes only --{} {}", option.name, option.accepted.text()));
  }
  for (const auto& check : checks_) {
    if (const char* reason = check->why_unsupported(settings)) return Outcome::of(Status::unsupported, reason);
  }
  if (!backend_->model()) {
    if (settings.estimate)
      return Outcome::of(Status::unsupported, "the backend is not a model, so it gives no estimates");
    if (!entry.function->has_operands)
      return Outcome::of(Status::unsupported, "ksweep does not know what it means; load its family with --family");
  }

  builder_.build(problem_, *entry.place_in_plugin);
  try {
    calls_.call(backend_->abi().supports, &builder_.call());
  } catch (const PluginError& error) {
    if (error.status != KSWEEP_UNSUPPORTED && error.status != KSWEEP_INVALID) throw;
    return Outcome::of(error.status == KSWEEP_INVALID ? Status::invalid : Status::unsupported, error.what());
  }
  if (entry.function->describe == nullptr && entry.function->has_operands) {
    const ksweep_operand* const* operands = nullptr;
    double operations = 0;
    calls_.call(backend_->own_operands()->describe, &builder_.call(), &operands, &operations);
    if (auto reason = why_unusable(operands); !reason.empty())
      return Outcome::of(Status::unsupported, std::move(reason));
    describe_unchecked(problem_, operands, operations);
    builder_.build(problem_, *entry.place_in_plugin);
    set_limits(settings.limit);
  }
  return std::nullopt;
}

std::string Executor::composition(const OfferedFunctions::Entry& entry) {
  const char* how = nullptr;
  if (const auto& extension = backend_->composition()) calls_.call(extension->describe, &builder_.call(), &how);
  if (how != nullptr && *how != '\0') return how;
  const FunctionInfo& function = backend_->info().functions[*entry.place_in_plugin];
  if (!function.is_composed) return {};
  return function.note.empty() ? "other calls of the library" : function.note;
}

// The worker's own work gets a limit too. Making inputs and checking outputs costs at most the call's operations plus
// those of a product of its matrices.
void Executor::set_limits(const TimeLimit& limit) {
  constexpr double slowest_operations_per_second = 1e6;
  const double elements = memory_needed() / sizeof(double);
  limit_ = limit;
  calls_.allow(time_limit(limit));
  calls_.allow_between_calls(limit.own_seconds() +
                             (problem_.operations() + elements * std::sqrt(elements)) / slowest_operations_per_second);
}

double Executor::time_limit(const TimeLimit& limit) const {
  const bool may_compile = limit.allows_compiling && backend_->info().has_trait(KSWEEP_TRAIT_COMPILES_ON_FIRST_USE);
  const double rate = limit.slowest_operations_per_second;
  // Libraries often hang on input that has no defined result, so the wait for such a call is short. It is shorter still
  // once the function has returned here, since none of its code is then left to load.
  const bool is_short = problem_.has_undefined_result() && !limit.is_fixed();
  const double least = &problem_.function() == returned_function_ ? 0.15 : 0.3;
  // An iteration then runs to its limit, which may take 30 times the usual steps.
  const double iterating = rate > 0 ? 30 * problem_.operations() / rate : 0;
  const double seconds = is_short ? std::clamp(least + iterating, limit.seconds / 60, limit.seconds) : limit.seconds;
  return seconds + (may_compile ? compiling_seconds / (is_short ? 30 : 1) : 0) +
         (rate > 0 ? (problem_.operations() + memory_needed() / 8) / rate : 0);
}

void Executor::estimate(Outcome& outcome) {
  outcome.metrics.assign(backend_->info().metrics.size(), std::numeric_limits<double>::quiet_NaN());
  double seconds = 0;
  calls_.call(backend_->model()->estimate, &builder_.call(), &seconds, outcome.metrics.data());
  outcome.timing = with_work({.seconds = seconds, .clock = Clock::modelled});
}

double Executor::memory_needed() const {
  double bytes = 0;
  for (const auto& spec : problem_.operands()) {
    const OperandSpec& operand = spec.buffer_elements() > INT32_MAX ? buffers_.on_host(spec) : spec;
    // A device may share the host's memory.
    const auto copies = static_cast<double>(backend_->device_memory() ? operand.buffer_elements() : 0);
    bytes += operand.memory_needed() + copies * static_cast<double>(operand.type->bytes());
  }
  return bytes;
}

Outcome Executor::execute_if_it_fits(const Case& subject, const CaseSettings& settings) {
  const double bytes =
      settings.callers * memory_needed() + problem_.meaning()->memory_needed(problem_.operands(), problem_.data_kind());
  std::optional<HugeCaseLock> lock;
  if (bytes >= huge_case_bytes) {
    lock.emplace(files_.memory_lock, calls_);
    constexpr double gibibyte = 1U << 30U;
    constexpr double usable_share = 0.8;
    const auto available = static_cast<double>(available_memory());
    if (bytes > usable_share * available) {
      return Outcome::of(Status::skipped, fmt::format("it needs {:.3g} GiB of memory, and {:.0f} GiB are free",
                                                      bytes / gibibyte, available / gibibyte));
    }
  }
  Outcome outcome;
  try {
    outcome = execute(subject, settings);
  } catch (const std::bad_alloc&) {
    calls_.mark_family_code(false);
    outcome = Outcome::of(Status::skipped, "it needs more memory than this process may have");
  } catch (const PluginError& error) {
    outcome = error.as_failure();
  }
  buffers_.trim();
  return outcome;
}

std::optional<Outcome> Executor::prepare_operands(std::optional<uint64_t> seed) {
  specs_ = problem_.operands();
  const size_t workspace_bytes = calls_.workspace_bytes(builder_.call());
  if (workspace_bytes > 0) {
    // In elements of the compute type, so that it is aligned for them and its poison is their NaN.
    const ElementType& type = problem_.compute_type();
    const auto count = static_cast<int64_t>((workspace_bytes + type.bytes() - 1) / type.bytes());
    specs_.push_back(
        {workspace_operand, &type, {.shape = {.rows = count, .columns = 1, .is_vector = true}}, Access::write});
    builder_.add_workspace(specs_.back());
  }
  const auto align = backend_->device_memory() ? problem_.function().space.find(align_option) : std::nullopt;
  const auto* word = align ? std::get_if<Word>(&problem_.arguments()[*align]) : nullptr;
  try {
    const size_t alignment = word != nullptr ? std::strtoul(word->text().c_str(), nullptr, 10) : 1;
    buffers_.assign(specs_, problem_.guard(), std::bit_floor(std::clamp<size_t>(alignment, 1, 256)), builder_);
  } catch (const PluginError& error) {
    if (error.status != KSWEEP_OUT_OF_MEMORY) throw;
    return Outcome::of(Status::skipped, fmt::format("it needs more memory than the device has: {}", error.what()));
  }
  if (!seed) return std::nullopt;

  seed_ = *seed;
  DataSource source(RandomStream{seed_, problem_.key()}.next(), problem_.data_kind());
  calls_.mark_family_code(!problem_.function().family_path.empty());
  try {
    problem_.meaning()->fill(inputs(), source);
  } catch (const InputsUnavailable& error) {
    return Outcome::of(Status::skipped, error.what());
  }
  calls_.mark_family_code(false);
  for (const auto& check : checks_) check->after_fill(buffers_.inputs().first(problem_.operands().size()));
  return std::nullopt;
}

void Executor::call() {
  calls_.call(backend_->abi().run, &builder_.call());
  calls_.call(backend_->abi().wait);
}

void Executor::watched_call() {
  const auto end_watch = [](Executor* self) {
    for (const auto& check : self->checks_) check->after_call();
  };
  const std::unique_ptr<Executor, decltype(end_watch)> watch(this, end_watch);
  for (const auto& check : checks_) check->before_call();
  call();
}

Outcome Executor::execute(const Case& subject, const CaseSettings& settings) {
  if (auto skipped = prepare_operands(settings.seed)) return std::move(*skipped);
  for (const auto& check : checks_) {
    if (auto failure = check->try_first(settings)) return std::move(*failure);
  }
  double first_seconds = 0;
  Outcome outcome = call_and_judge(settings, [&] {
    buffers_.place();
    const int64_t start = steady_nanoseconds();
    calls_.call(backend_->abi().prepare, &builder_.call());
    watched_call();
    first_seconds = static_cast<double>(steady_nanoseconds() - start) / 1e9;
  });
  if (returned_function_ != &problem_.function() && has_work()) returned_function_ = &problem_.function();
  if (is_failure(outcome.status) || problem_.has_undefined_result()) return outcome;
  for (const auto& check : checks_) {
    if (outcome.status != Status::skipped && !is_failure(outcome.status)) check->after_pass(subject, settings, outcome);
  }
  if (settings.time && !backend_->model()) time(subject, settings, first_seconds, outcome);
  return outcome;
}

bool Executor::set_up(const Case& subject, uint64_t seed) {
  const auto& entry = offering_->entry_of(*subject.space);
  problem_.resolve(*entry.function, subject);
  return !decline(entry, {}) && !prepare_operands(seed);
}

}  // namespace ksweep
