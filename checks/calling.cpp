// Which values of --calling suit a backend, and which cases of a sweep get them.
#include "checks/calling.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <link.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "sweep/condition_chooser.hpp"

namespace ksweep {
namespace {

constexpr std::string_view calling_option = "calling";

constexpr std::array calling_values{calling::once,           calling::twice,         calling::repeatedly,
                                    calling::watching_modes, calling::after_loading, calling::read_only,
                                    calling::concurrently,   calling::after_fork,    calling::on_small_stack,
                                    calling::then_exit,      calling::on_real_data,  calling::far_apart};

bool has_gnu_openmp() {
  const auto is_libgomp = [](dl_phdr_info* file, size_t /*size*/, void* /*state*/) {
    return std::string_view(file->dlpi_name).find("/libgomp") != std::string_view::npos ? 1 : 0;
  };
  return dl_iterate_phdr(is_libgomp, nullptr) != 0;
}

// Null if a failure under this value would be the backend's fault.
const char* why_unsuitable(std::string_view value, const BackendInfo& backend) {
  const bool needs_process = value == calling::after_fork || value == calling::then_exit;
  if (needs_process && syscall(SYS_gettid) != getpid()) return "with --in-process, the worker is not a process";
  if (value == calling::after_fork && has_gnu_openmp()) return "GNU OpenMP is known not to work after fork";
  if (backend.has_device_memory) {
    if (value == calling::repeatedly) return "a device's driver frees its memory when it chooses";
    if (value == calling::read_only) return "a device's memory cannot be made read-only";
    if (value == calling::after_fork) return "a device cannot be used after fork";
    if (value == calling::on_small_stack) return "a device's driver may compile on the caller's stack";
  }
  if (value == calling::far_apart && backend.guarding != KSWEEP_GUARDING_MAPPED)
    return "only a device with guard pages can take such matrices without a copy of them";
  const bool leaves_thread =
      value == calling::concurrently || value == calling::after_fork || value == calling::on_small_stack;
  if (leaves_thread && !backend.has_trait(KSWEEP_TRAIT_CONCURRENT_CALLERS))
    return "the backend does not say that it allows concurrent callers";
  return nullptr;
}

std::optional<OptionInfo> calling_option_for(const BackendInfo& backend) {
  if (backend.is_model) return std::nullopt;
  std::vector<std::string_view> suitable;
  for (const auto value : calling_values) {
    if (why_unsuitable(value, backend) == nullptr) suitable.push_back(value);
  }
  return OptionInfo{.name = std::string(calling_option),
                    .kind = KSWEEP_OPTION_CHOICE,
                    .accepts = fmt::to_string(fmt::join(calling_values, ",")),
                    .walk = fmt::to_string(fmt::join(suitable, ",")),
                    .default_value = std::string(calling::once),
                    .help = "how the library's conduct is tested once the call has passed",
                    .is_condition = true};
}

class SuitableCalling : public ConductCheck {
 public:
  explicit SuitableCalling(const WorkerContext& worker) : executor_(&worker.executor) {}

  const char* why_unsupported(const CaseSettings& /*settings*/) override {
    const auto value = calling_of(executor_->problem());
    if (value == calling::once) return nullptr;
    if (executor_->problem().has_undefined_result()) return "a call that has no defined result is made only once";
    return why_unsuitable(value, executor_->calls().backend().info());
  }

 private:
  Executor* executor_;
};

// A plugin may set a condition, such as the number of threads, for the whole process, which other callers would undo.
bool has_other_conditions(const Problem& problem) {
  const auto& options = problem.function().space.options;
  for (size_t i = 0; i < options.size(); ++i) {
    if (options[i].role == Role::condition && problem.arguments()[i] != options[i].default_value) return true;
  }
  return false;
}

// The more a value costs, the fewer cases get it.
std::string_view draw_calling(const Problem& problem, const ConditionChooser::Place& place, RandomStream& rng) {
  if (problem.has_undefined_result()) return calling::once;
  // A fault of the whole process would otherwise be found once for each function. By the end of a sweep, the workers
  // have called them all. Several cases are given each value, since one may be illegal or fail.
  if (place.is_in_last_function && place.index < place.count && place.count - place.index <= 6)
    return (place.count - place.index) % 2 == 0 ? calling::after_loading : calling::then_exit;
  if (place.index == 0) return calling::watching_modes;  // a library may set the modes only in its first call
  if (place.index <= 2) return calling::repeatedly;      // before a leak has used up what there is

  double elements = 0;
  for (const auto& operand : problem.operands())
    elements += static_cast<double>(operand.layout.shape.count() * operand.batch.count);
  const bool has_work = problem.operations() >= 64 || elements >= 64;
  // About where libraries start threads of their own, and where scratch memory outgrows a stack.
  const bool is_large = problem.operations() >= 5e5 || elements >= 2e4;
  const bool is_slow = problem.operations() >= 5e8 || elements >= 2e6;
  // What needs a thread or a process costs as much as tens of small cases, so each function gets only so many of those.
  const auto is_one_of = [&](uint64_t small_cases, uint64_t one_large_in) {
    return is_large ? rng.one_in(one_large_in * (1 + place.count / 4000))
                    : has_work && rng.below(std::max(place.count, 16 * small_cases)) < small_cases;
  };
  if (is_one_of(12, 24)) return calling::on_small_stack;
  if (is_slow) return calling::once;
  // Very short calls seldom overlap.
  const bool is_sampled = problem.function().sweep.most_cases > 0;
  const bool is_solver = problem.function().sweep.element_cost > 1;  // whose calls are longer
  const uint64_t small_cases = is_sampled ? 2 : elements < 256 ? 8 : is_solver ? 16 : 100;
  if (is_one_of(small_cases, is_sampled ? 40 : is_solver ? 100 : 12) && !has_other_conditions(problem))
    return calling::concurrently;
  if (is_one_of(2, 32)) return calling::after_fork;
  if (rng.one_in(is_large ? 64 : 24)) return calling::twice;
  if (rng.one_in(96)) return calling::read_only;
  if (rng.one_in(128)) return calling::repeatedly;
  return rng.one_in(128) ? calling::watching_modes : calling::once;
}

// Only a backend with a device of its own is given far-apart cases. Its threads are also far more likely to race.
std::string_view draw_further_calling(const Problem& problem, const ConditionChooser::Place& place, bool is_gpu,
                                      RandomStream& rng) {
  if (problem.has_undefined_result() || problem.data_kind() != DataKind::exact) return calling::once;
  const double operations = problem.operations();
  const bool is_large = operations >= 2e5 || std::ranges::any_of(problem.operands(), [](const OperandSpec& operand) {
                          return operand.layout.shape.count() >= 10'000;
                        });
  // Real data takes longer to check.
  if (is_large && operations < 3e7 && rng.one_in((is_gpu ? 12 : 120) * (1 + place.count / 4000)))
    return calling::on_real_data;
  const bool has_lines = std::ranges::all_of(problem.operands(), [](const OperandSpec& operand) {
    return operand.batch.count == 1 && (operand.layout.shape.is_vector || operand.layout.shape.lines() >= 4);
  });
  constexpr uint64_t far_cases = 16;
  return !is_large && has_lines && rng.below(std::max(place.count, 16 * far_cases)) < far_cases ? calling::far_apart
                                                                                                : calling::once;
}

Value choose_calling(const Option& option, const Problem& problem, const ConditionChooser::Place& place,
                     RandomStream& rng) {
  const auto find = [&](std::string_view drawn) {
    return std::ranges::find_if(option.walk, [&](const Value& value) {
      return std::holds_alternative<Word>(value) && std::get<Word>(value).text() == drawn;
    });
  };
  const auto drawn = draw_calling(problem, place, rng);
  auto suitable = find(drawn);
  if (drawn == calling::once || suitable == option.walk.end())
    suitable = find(draw_further_calling(problem, place, find(calling::far_apart) != option.walk.end(), rng));
  return suitable != option.walk.end() ? *suitable : option.default_value;
}

// While one exists, the host adds this to the reason for a crash or hang: "in the child of a fork".
class Circumstance {
 public:
  Circumstance(SharedState& shared, std::string_view text) : shared_(&shared) {
    shared.circumstance.at(text.copy(shared.circumstance.data(), shared.circumstance.size() - 1)) = '\0';
  }
  Circumstance(const Circumstance&) = delete;
  Circumstance& operator=(const Circumstance&) = delete;
  ~Circumstance() { shared_->circumstance[0] = '\0'; }

 private:
  SharedState* shared_;
};

const Registered<AddedOption> calling_option_entry(0, {calling_option_for});
const Registered<ConditionChooser> calling_chooser_entry(0, {calling_option, choose_calling});
const Registered<MakeConductCheck> suitable_calling_entry(10, make_check<SuitableCalling>);

}  // namespace

// The option is added last. A plugin's own option of this name takes its place.
std::string_view calling_of(const Problem& problem) {
  const auto& options = problem.function().space.options;
  if (options.empty() || options.back().role != Role::condition || options.back().name != calling_option)
    return calling::once;
  const auto* word = std::get_if<Word>(&problem.arguments().back());
  return word != nullptr ? std::string_view(word->text()) : calling::once;
}

bool CallingCheck::passes_again(const CaseSettings& settings, std::string_view when, Outcome& outcome,
                                const std::function<void()>& calls) const {
  const Circumstance noted(worker_.shared, when);
  auto failure = executor().call_again(settings, digest_of(executor().written_outputs()), calls);
  if (!failure) return true;
  outcome = std::move(*failure);
  outcome.reason += fmt::format(" ({})", when);
  return false;
}

void CallingCheck::compare_with_another_call(const CaseSettings& settings, Outcome& outcome) const {
  const uint64_t first = digest_of(executor().written_outputs());
  // Watched like the first, or scratch memory would be aligned differently, which may change the rounding.
  if (!passes_again(settings, "when the same call was made again", outcome, [&] { executor().watched_call(); })) return;
  if (!outcome.trait.empty() || digest_of(executor().written_outputs()) == first) return;
  if (settings.strict) outcome = Outcome::failure(Symptom::wrong_value, other_bits_trait);
  outcome.trait = other_bits_trait;
}

Outcome CallingCheck::run_variant(const Case& variant, CaseSettings settings, std::string_view how,
                                  Outcome& outcome) const {
  const Circumstance noted(worker_.shared, how);
  settings.time = false;
  Outcome other;
  executor().run(variant, settings, other);
  if (!is_failure(other.status)) return other;
  other.problem = outcome.problem;
  other.reason += fmt::format(" ({})", how);
  return outcome = other;
}

}  // namespace ksweep
