// What a run produces. The results file has one line for each RunRecord, CaseRecord, Finding and EndRecord.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "function/input_revision.hpp"
#include "function/verdict.hpp"
#include "results/severity.hpp"
#include "results/shard.hpp"
#include "results/status.hpp"
#include "space/case.hpp"
#include "space/unreplayed_calls.hpp"

namespace ksweep {

inline constexpr int results_format = 1;

// Shared libraries, by path, with a key of each one's contents.
using LibraryKeys = std::map<std::string, std::string>;

// By function, its options that are sizes, with their defaults.
using SizeOptions = std::map<std::string, CountsByName, std::less<>>;

struct BackendRecord {
  std::string label;
  std::string plugin;
  std::string spec;  // what followed -b
  std::string device;
  std::string library;
  std::string kernels;
  std::vector<std::string> metrics{};  // the names for Outcome::metrics
  // Keys of the cases that it was given, and of the contents of its plugin and library. 0 if they are not known.
  uint64_t walk = 0;
  uint64_t files = 0;
  std::string fallback{};  // what computed in place of the plugin's first choice, and why
  LibraryKeys loaded{};    // what a worker had loaded once the backend was open
  CountsByName input_revisions = current_input_revisions();
  // In a merged file, where they differ from the run's.
  std::optional<uint64_t> seed{};
  std::optional<std::vector<std::string>> command{};
  std::vector<std::string> functions{};           // that it was to run; a run that is stopped has no case of some
  std::map<std::string, std::string> defaults{};  // of the plugin's own options

  // Whether the two are one library, with different sets of its kernels.
  bool differs_only_in_kernels(const BackendRecord& other) const {
    return plugin == other.plugin && library == other.library && device == other.device && kernels != other.kernels;
  }
};

struct RunRecord {
  std::string version = KSWEEP_VERSION;
  uint64_t seed = 0;
  std::vector<std::string> command{};  // the arguments for ksweep
  std::vector<BackendRecord> backends{};
  Shard shard{};
  std::vector<std::string> modes{};  // the flags that change what a case's record says, such as --strict
  SizeOptions sizes{};               // of the functions that families from outside have added
  UnreplayedCalls unreplayed{};
};

enum class Clock : uint8_t { measured, modelled };

struct Timing {
  double seconds = 0;  // for one call; the median, if measured
  Clock clock = Clock::measured;
  // The rest is for measured times.
  double spread = 0;         // the samples' interquartile range over their median
  double first_seconds = 0;  // the first call with its preparation, which includes any compiling
  uint32_t samples = 0;
  bool on_device_clock = false;
  bool cold_caches = false;
  // The work of one call, or 0 if that is not known.
  double operations = 0;
  double bytes = 0;
  double clock_share = 1;  // of its full speed, at which power or heat let the device run
};

// Stands for an operand's name where a call overran memory that it took from malloc. Baselines store it.
inline constexpr const char* heap_operand = "the heap";

// What a worker found out about one case.
struct Outcome {
  Status status = Status::pass;
  Symptom symptom = Symptom::none;
  std::string reason{};
  std::string printed{};  // by the library, if the case failed
  std::string trait{};
  std::string operand{};  // the one that a crash or stray write went outside
  uint64_t problem = 0;   // Problem::key; 0 if the case was not executed
  std::optional<uint64_t> digest{};
  std::optional<double> error{};
  std::optional<WrongMap> map{};
  std::optional<Timing> timing{};
  std::vector<double> sketch{};   // stands for inexact outputs when backends are compared
  std::vector<double> metrics{};  // NaN where one does not apply
  std::string backtrace{};        // of a crash or hang: a line for each frame, the innermost first
  // For a case that passed alone and then failed, the cases that other threads were running.
  std::vector<std::string> other_callers{};
  // How the plugin made the case out of other calls, as in "a loop over cblas_sgemm"; empty if it did not.
  std::string composed{};
  LibraryKeys loaded{};          // what its worker has loaded since its previous case
  bool has_lost_device = false;  // to a fault in an operand's guard, so the next case needs a new worker

  // A worker survives only one kind of crash: an access to the guard pages of an operand.
  bool ends_worker() const { return status == Status::crash && operand.empty(); }

  static Outcome of(Status status, std::string reason) { return {.status = status, .reason = std::move(reason)}; }
  static Outcome failure(Symptom symptom, std::string reason) {
    return {status_of(symptom), symptom, std::move(reason)};
  }
};

// A view, which lives only while a sink handles it.
struct CaseRecord {
  size_t backend;  // its place in RunRecord::backends
  uint64_t index;
  std::string_view function;
  const Outcome& outcome;
  const Case* subject = nullptr;  // null if the record was read from a file
  std::string_view stored_text{};
  bool is_resumed = false;  // an earlier run finished it

  std::string text() const { return subject != nullptr ? to_text(*subject) : std::string(stored_text); }
};

// A rule that a finding states.
struct StatedRule {
  std::vector<std::string> when;  // conditions, as a baseline spells them
  double share = 1;               // of the cases that meet them, about so many fail
};

// Failures of one function with one cause.
struct Finding {
  std::string backend;
  std::string function;
  Status status = Status::fail;
  std::string cause;    // "wrong value when K % 4 = 1"
  std::string summary;  // the function, the cause, the count and the smallest case, in one line
  uint64_t count = 0;
  uint64_t skipped = 0;  // cases that were not run because of it
  std::string smallest;
  std::string reason;  // what went wrong in the smallest case
  std::string printed;
  std::optional<WrongMap> map{};
  std::vector<std::string> replay{};
  bool is_known = false;  // the baseline expects it
  std::string backtrace{};
  std::string composed{};  // Outcome::composed of the smallest case
  Severity severity = Severity::wrong_answer;
  // The same for a library's findings that have one root cause, as in "zgemv-3fa9c1". It begins with the simplest of
  // their functions. Empty in older files.
  std::string root{};
  std::vector<StatedRule> rules{};
  static constexpr size_t most_indices = 50'000;
  std::vector<uint64_t> indices{};  // of its cases in the walk, in order
};

// A legitimate difference from reference BLAS that a backend showed.
struct TraitRecord {
  std::string backend;
  std::string trait;
  std::vector<std::string> functions;
  uint64_t count = 0;
  std::vector<std::string> replay{};
};

// A function of which a shard executed no case. Another shard may have.
struct IdleFunction {
  std::string backend;
  std::string function;
};

struct EndRecord {
  Totals totals;
  std::vector<TraitRecord> traits{};
  // Failures that the baseline expects, and what else differs from it.
  uint64_t known_failures = 0;
  std::vector<std::string> surprises{};
  // Why the results are not whole: a backend that did not open, or an interruption.
  std::vector<std::string> errors{};
  std::vector<IdleFunction> idle{};     // those that the baseline expects
  uint64_t resumed = 0;                 // cases that --resume took from the file
  bool is_cut_short = false;            // by a signal or an error; known only to a live run
  std::vector<IdleFunction> not_run{};  // those that were asked for; each may be a family or a group
  std::vector<std::string> notes{};     // on the baseline, that do not change the verdict
  uint64_t undecided_failures = 0;      // that it lacks, but that may be as old as it is

  ExitStatus exit_status() const {
    if (!errors.empty()) return ExitStatus::error;
    if (totals.failures() > known_failures + undecided_failures || !surprises.empty()) return ExitStatus::failure;
    return totals.executed() == 0 ? ExitStatus::error : ExitStatus::ok;
  }
};

}  // namespace ksweep
