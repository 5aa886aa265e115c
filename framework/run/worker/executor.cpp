#include "run/worker/executor.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <limits>

namespace ksweep {
namespace {

constexpr double gibibyte = 1U << 30U;
// From here on a case is checked against the free memory, and no other worker runs one like it meanwhile.
constexpr double huge_bytes = gibibyte / 4;

class HugeCaseLock {
 public:
  HugeCaseLock() : is_held_(lockf(worker_memory_lock, F_LOCK, 0) == 0) {}
  HugeCaseLock(const HugeCaseLock&) = delete;
  HugeCaseLock& operator=(const HugeCaseLock&) = delete;
  ~HugeCaseLock() {
    if (is_held_) is_held_ = lockf(worker_memory_lock, F_ULOCK, 0) != 0;
  }

 private:
  bool is_held_;
};

}  // namespace

Executor::Executor(const LoadedBackend& backend, const Offering& offering, Ledger& ledger,
                   const FloatingPointState& host_state)
    : backend_(&backend),
      offering_(&offering),
      allowances_{backend.info().has_trait(KSWEEP_TRAIT_ANY_TIE),
                  backend.info().has_trait(KSWEEP_TRAIT_FLUSHES_SUBNORMALS)},
      calls_(backend, ledger, host_state),
      stage_(calls_) {}

void Executor::run(const Case& subject, const CaseSettings& settings, Outcome& outcome) {
  const auto& entry = offering_->entry_of(*subject.space);
  problem_.resolve(*entry.function, subject);
  const bool executes = !settings.estimate && entry.function->describe != nullptr;
  if (executes) lseek(STDOUT_FILENO, 0, SEEK_SET);  // so that what is printed from here on is this case's
  try {
    if (auto declined = decline(entry, settings)) {
      outcome = std::move(*declined);
      return;
    }
    auto metrics = std::move(outcome.metrics);
    outcome = executes ? execute_if_it_fits(settings) : Outcome{Status::estimated};
    metrics.clear();
    outcome.metrics = std::move(metrics);
    if (backend_->model() && (outcome.status == Status::pass || !executes)) estimate(outcome);
  } catch (const PluginError& error) {
    outcome = Outcome::failure(Symptom::refusal, fmt::format("a legal call was refused: {}", error.what()));
  }
  if (is_executed(outcome.status) && !settings.estimate) outcome.problem = problem_.key();
  if (is_failure(outcome.status)) outcome.printed = recent_output(STDOUT_FILENO);
}

std::optional<Outcome> Executor::decline(const Offering::Entry& entry, const CaseSettings& settings) {
  if (!problem_.broken_rule().empty()) return Outcome::of(Status::invalid, problem_.broken_rule());
  const OptionSpace& space = entry.function->space;
  if (!entry.place_in_plugin)
    return Outcome::of(Status::unsupported, fmt::format("the backend has no {}", space.function));
  for (size_t i = 0; i < space.options.size() && space.options[i].role != Role::backend; ++i) {
    const Option& option = space.options[i];
    if (option.accepted.contains(problem_.arguments()[i])) continue;
    return Outcome::of(Status::unsupported,
                       fmt::format("the backend takes only --{} {}", option.name, option.accepted.text()));
  }
  if (!backend_->model()) {
    if (settings.estimate)
      return Outcome::of(Status::unsupported, "the backend is not a model, so it gives no estimates");
    if (entry.function->describe == nullptr)
      return Outcome::of(Status::unsupported, "the host does not know the function's operands");
  }

  builder_.build(problem_, *entry.place_in_plugin);
  calls_.allow(time_limit(settings.limit));
  try {
    calls_.call(backend_->abi().supports, &builder_.call());
  } catch (const PluginError& error) {
    if (error.status != KSWEEP_UNSUPPORTED && error.status != KSWEEP_INVALID) throw;
    return Outcome::of(error.status == KSWEEP_INVALID ? Status::invalid : Status::unsupported, error.what());
  }
  return std::nullopt;
}

double Executor::time_limit(const TimeLimit& limit) const {
  constexpr double compiling_seconds = 300;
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

Outcome Executor::execute_if_it_fits(const CaseSettings& settings) {
  const double bytes = memory_needed() + problem_.meaning()->memory_needed(problem_.operands(), problem_.data_kind());
  std::optional<HugeCaseLock> lock;
  if (bytes >= huge_bytes) {
    lock.emplace();
    constexpr double usable_share = 0.8;
    const auto available = static_cast<double>(available_memory());
    if (bytes > usable_share * available) {
      return Outcome::of(Status::skipped, fmt::format("it needs {:.3g} GiB of memory, and {:.0f} GiB are free",
                                                      bytes / gibibyte, available / gibibyte));
    }
  }
  Outcome outcome;
  try {
    outcome = execute(settings);
  } catch (const std::bad_alloc&) {
    outcome = Outcome::of(Status::skipped, "it needs more memory than this process may have");
  }
  stage_.trim();
  return outcome;
}

Outcome Executor::execute(const CaseSettings& settings) {
  const ksweep_backend& abi = backend_->abi();
  const ksweep_call* call = &builder_.call();
  specs_ = problem_.operands();
  size_t workspace_bytes = 0;
  calls_.call(abi.workspace, call, &workspace_bytes);
  if (workspace_bytes > 0) {
    // In elements of the problem's type, so that it is aligned for them and its poison is their NaN.
    const auto count = static_cast<int64_t>((workspace_bytes + problem_.type().bytes() - 1) / problem_.type().bytes());
    specs_.push_back(
        {"workspace", &problem_.type(), {.shape = {.rows = count, .columns = 1, .is_vector = true}}, Access::write});
    builder_.add_workspace(specs_.back());
  }
  try {
    stage_.assign(specs_, problem_.guard(), builder_);
  } catch (const PluginError& error) {
    if (error.status != KSWEEP_OUT_OF_MEMORY) throw;
    return Outcome::of(Status::skipped, fmt::format("it needs more memory than the device has: {}", error.what()));
  }

  DataSource source(Dice{settings.seed, problem_.key()}.next(), problem_.data_kind());
  problem_.meaning()->fill(stage_.inputs().first(problem_.operands().size()), source);
  std::optional<PluginError> refusal;
  try {
    stage_.place();
    calls_.call(abi.prepare, call);
    calls_.call(abi.run, call);
    calls_.call(abi.wait);
  } catch (const PluginError& error) {
    refusal = error;
  }
  try {
    stage_.fetch();
  } catch (const PluginError& error) {
    return Outcome::failure(Symptom::crash, fmt::format("the device was lost: {}", refusal.value_or(error).what()));
  }
  if (refusal) throw PluginError(*refusal);
  return judge(settings);
}

Outcome Executor::judge(const CaseSettings& settings) {
  if (auto stray = stage_.collect()) {
    auto outcome = Outcome::failure(Symptom::stray_write, std::move(stray->description));
    outcome.operand = std::move(stray->operand);
    return outcome;
  }
  const size_t count = problem_.operands().size();
  Allowances allowances = allowances_;
  allowances.flushes_subnormals &= problem_.type().part_bytes <= sizeof(float);
  Verdict verdict = problem_.meaning()->check(stage_.inputs().first(count), stage_.outputs().first(count), allowances);

  Outcome outcome;
  if (!verdict.holds()) {
    outcome = Outcome::failure(Symptom::wrong_value, std::move(verdict.wrong));
  } else if (!verdict.trait.empty()) {
    if (settings.strict)
      outcome = Outcome::failure(Symptom::wrong_value, fmt::format("not strictly BLAS: {}", verdict.trait));
    outcome.trait = verdict.trait;
  }
  outcome.error = verdict.error;
  outcome.map = verdict.map;
  if (!verdict.error && outcome.trait.empty()) {
    std::vector<Elements> written;
    for (size_t i = 0; i < count; ++i) {
      if (specs_[i].access != Access::read) written.push_back(stage_.outputs()[i]);
    }
    outcome.digest = digest_of(written);
  }
  return outcome;
}

}  // namespace ksweep
