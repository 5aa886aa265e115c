#include "worker/executor.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cmath>
#include <future>
#include <limits>

#include "base/text.hpp"
#include "function/sketch.hpp"
#include "function/unchecked_function.hpp"
#include "protocol/printed.hpp"
#include "worker/fault_handler.hpp"
#include "worker/launcher_complaint.hpp"
#include "worker/watched_heap.hpp"

namespace ksweep {
namespace {

constexpr double gibibyte = 1U << 30U;
// From here on a case is checked against the free memory, and no other worker runs one like it meanwhile.
constexpr double huge_bytes = gibibyte / 4;

class HugeCaseLock {
 public:
  // The wait has an end, since the holder may hang while the host is waiting for this worker alone.
  HugeCaseLock(int file, LibraryCalls& calls) : file_(file), is_held_(lockf(file, F_TLOCK, 0) == 0) {
    constexpr useconds_t between_tries = 2000;
    constexpr int most_tries = 300'000;
    for (int i = 0; i < most_tries && !is_held_ && (errno == EACCES || errno == EAGAIN); ++i) {
      calls.note_progress();
      usleep(between_tries);
      is_held_ = lockf(file, F_TLOCK, 0) == 0;
    }
  }
  HugeCaseLock(const HugeCaseLock&) = delete;
  HugeCaseLock& operator=(const HugeCaseLock&) = delete;
  ~HugeCaseLock() {
    if (is_held_) is_held_ = lockf(file_, F_ULOCK, 0) != 0;
  }

 private:
  int file_;
  bool is_held_;
};

}  // namespace

Executor::Executor(const LoadedBackend& backend, const OfferedFunctions& offering, CallWatch& watch,
                   const FloatingPointState& host_state, const WorkerFiles& files)
    : backend_(&backend),
      offering_(&offering),
      files_(files),
      allowances_(Allowances::of(backend.info())),
      calls_(backend, watch, host_state),
      buffers_(calls_) {
  lseek(files_.output, 0, SEEK_SET);  // what was printed while opening is no case's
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
}

// Afterwards, whatever is printed is the next case's.
void Executor::take_output(Outcome& outcome) const {
  const auto printed = read_printed(files_.output);
  if (printed.empty()) return;
  auto report = sanitizer_report(printed);
  if (!report && !is_failure(outcome.status)) report = launcher_complaint(printed);
  if (report) {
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
  if (settings.callers > 1 && other_callers_ == nullptr)
    return Outcome::of(Status::unsupported, "the backend does not say that it allows concurrent callers");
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

// Making inputs and checking outputs takes at most the call's operations, or those of a product of its matrices.
void Executor::set_limits(const TimeLimit& limit) {
  constexpr double slowest_operations_per_second = 1e6;
  const double elements = memory_needed() / sizeof(double);
  calls_.allow(time_limit(limit));
  calls_.allow_between_calls(limit.own_seconds() +
                             (problem_.operations() + elements * std::sqrt(elements)) / slowest_operations_per_second);
}

double Executor::time_limit(const TimeLimit& limit) const {
  const bool may_compile = limit.allows_compiling && backend_->info().has_trait(KSWEEP_TRAIT_COMPILES_ON_FIRST_USE);
  const double rate = limit.slowest_operations_per_second;
  return limit.seconds + (may_compile ? compiling_seconds : 0) +
         (rate > 0 ? (problem_.operations() + memory_needed() / 8) / rate : 0);
}

void Executor::estimate(Outcome& outcome) {
  outcome.metrics.assign(backend_->info().metrics.size(), std::numeric_limits<double>::quiet_NaN());
  double seconds = 0;
  calls_.call(backend_->model()->estimate, &builder_.call(), &seconds, outcome.metrics.data());
  outcome.timing = Timing{.seconds = seconds, .clock = Clock::modelled};
}

double Executor::memory_needed() const {
  double bytes = 0;
  for (const auto& operand : problem_.operands()) {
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
  if (bytes >= huge_bytes) {
    lock.emplace(files_.memory_lock, calls_);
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

std::optional<Outcome> Executor::prepare_operands(uint64_t seed) {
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
  try {
    buffers_.assign(specs_, problem_.guard(), builder_);
  } catch (const PluginError& error) {
    if (error.status != KSWEEP_OUT_OF_MEMORY) throw;
    return Outcome::of(Status::skipped, fmt::format("it needs more memory than the device has: {}", error.what()));
  }

  DataSource source(RandomStream{seed, problem_.key()}.next(), problem_.data_kind());
  calls_.mark_family_code(!problem_.function().family_path.empty());
  problem_.meaning()->fill(buffers_.inputs().first(problem_.operands().size()), source);
  calls_.mark_family_code(false);
  return std::nullopt;
}

void Executor::call() {
  calls_.call(backend_->abi().run, &builder_.call());
  calls_.call(backend_->abi().wait);
}

Outcome Executor::execute(const Case& subject, const CaseSettings& settings) {
  if (auto skipped = prepare_operands(settings.seed)) return std::move(*skipped);
  double first_seconds = 0;
  Outcome outcome = call_and_judge(settings, [&] {
    buffers_.place();
    const int64_t start = steady_nanoseconds();
    calls_.call(backend_->abi().prepare, &builder_.call());
    // A device's driver allocates far more than a library's scratch memory.
    const auto watch = backend_->device_memory() ? nullptr : std::make_unique<WatchedHeap>();
    call();
    first_seconds = static_cast<double>(steady_nanoseconds() - start) / 1e9;
  });
  if (is_failure(outcome.status)) return outcome;
  if (settings.time && !backend_->model()) time(settings, first_seconds, outcome);
  if (settings.callers > 1) repeat_concurrently(subject, settings, outcome);
  return outcome;
}

Outcome Executor::call_and_judge(const CaseSettings& settings, const std::function<void()>& calls) {
  auto failure = call_and_collect(calls);
  return failure ? std::move(*failure) : judge(settings);
}

std::optional<Outcome> Executor::call_and_collect(const std::function<void()>& calls) {
  std::optional<PluginError> refusal;
  try {
    calls();
  } catch (const PluginError& error) {
    refusal = error;
  }
  const auto overrun = WatchedHeap::take_overrun();
  if (FaultHandler::has_survived_fault()) {
    if (other_callers_ != nullptr) calls_.during([&] { other_callers_->stop(); });
    return FaultHandler::take_survived_fault();
  }
  try {
    buffers_.fetch();
  } catch (const PluginError& error) {
    return Outcome::failure(Symptom::crash, fmt::format("the device was lost: {}", refusal.value_or(error).what()));
  }
  if (refusal) throw PluginError(*refusal);
  if (const auto stray = overrun ? OperandBuffers::StrayWrite{heap_operand, *overrun} : buffers_.collect()) {
    auto outcome = Outcome::failure(Symptom::stray_write, stray->description);
    outcome.operand = stray->operand;
    return outcome;
  }
  return std::nullopt;
}

std::vector<Elements> Executor::written_outputs() const {
  std::vector<Elements> written;
  for (size_t i = 0; i < problem_.operands().size(); ++i) {
    if (specs_[i].access != Access::read) written.push_back(buffers_.outputs()[i]);
  }
  return written;
}

std::optional<Outcome> Executor::find_unwritten() {
  for (size_t i = 0; i < problem_.operands().size(); ++i) {
    if (specs_[i].access != Access::write) continue;
    Operand& operand = buffers_.operand(i);
    auto unwritten = operand.still_poisoned();
    if (specs_[i].type->is_integer && std::ranges::count(unwritten, 1) > 0) {
      operand.invert_poison();
      auto failure = call_and_collect([&] {
        buffers_.place();
        call();
      });
      if (failure) return failure;
      const auto again = operand.still_poisoned();
      std::transform(again.begin(), again.end(), unwritten.begin(), unwritten.begin(), std::logical_and());
    }
    const auto count = std::count(unwritten.begin(), unwritten.end(), 1);
    if (count == 0) continue;
    const auto first = std::find(unwritten.begin(), unwritten.end(), 1) - unwritten.begin();
    return Outcome::failure(
        Symptom::wrong_value,
        fmt::format("{} was not written, or was computed from what it held before; {} of {} elements",
                    operand.output().name_at(first), with_commas(count), with_commas(unwritten.size())));
  }
  return std::nullopt;
}

Outcome Executor::judge(const CaseSettings& settings) {
  if (!settings.checks_values) return {.status = Status::unchecked, .digest = digest_of(written_outputs())};
  const size_t count = problem_.operands().size();
  const Allowances allowances = count > 0 ? allowances_.for_inputs_of(*specs_[0].type) : allowances_;
  const auto written = written_outputs();
  // A digest takes one thread, and for a huge output as long as the check takes on all the others.
  std::future<uint64_t> early_digest;
  if (problem_.data_kind() == DataKind::exact && memory_needed() >= huge_bytes)
    early_digest = std::async(std::launch::async, [&] { return digest_of(written); });
  calls_.mark_family_code(!problem_.function().family_path.empty());
  Verdict verdict =
      problem_.meaning()->check(buffers_.inputs().first(count), buffers_.outputs().first(count), allowances);
  calls_.mark_family_code(false);
  if (verdict.holds() && !problem_.meaning()->notices_unwritten_outputs()) {
    if (early_digest.valid()) early_digest.wait();  // the search may call the backend again
    if (auto failure = find_unwritten()) return std::move(*failure);
  }

  Outcome outcome{verdict.is_judged ? Status::pass : Status::unchecked};
  if (!verdict.holds()) {
    if (const auto source = buffers_.source_of(verdict.got)) verdict.wrong += "; the NaN came " + *source;
    if (const auto change = calls_.changed_modes(); !change.empty())
      verdict.wrong += fmt::format("; the library has {} in the calling thread", change);
    outcome = Outcome::failure(Symptom::wrong_value, std::move(verdict.wrong));
  } else if (!verdict.trait.empty()) {
    if (settings.strict)
      outcome = Outcome::failure(Symptom::wrong_value, fmt::format("not strictly BLAS: {}", verdict.trait));
    outcome.trait = verdict.trait;
  }
  outcome.error = verdict.error;
  outcome.map = verdict.map;
  if (!outcome.trait.empty()) return outcome;

  if (verdict.is_judged && !verdict.error) {
    outcome.digest = early_digest.valid() ? early_digest.get() : digest_of(written);
  } else if (problem_.data_kind() <= DataKind::real &&
             (!verdict.is_judged || (outcome.status == Status::pass && verdict.squared_bounds))) {
    outcome.sketch = sketch_of(written, verdict.squared_bounds);
  }
  return outcome;
}

}  // namespace ksweep
