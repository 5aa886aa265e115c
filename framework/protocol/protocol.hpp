// The host puts a request in shared memory, and the worker appends its replies there. Their socket carries the id of
// that memory, and after that only wakes the other side, so nothing that a library does to it can spoil a message.
#pragma once

#include <array>
#include <atomic>
#include <span>

#include "backend/backend_info.hpp"
#include "backend/offered_functions.hpp"
#include "protocol/settings.hpp"
#include "protocol/wire.hpp"
#include "results/records.hpp"

namespace ksweep {

// A worker's files, with the numbers that they have when its process starts.
struct WorkerFiles {
  int output = 1;  // what is printed goes to a file that the host reads when a case fails; -1 if it does not
  int socket = 3;
  int memory_lock = 4;  // held by the one worker that runs a huge case
};

// The first request names the worker's job, and lists the families that the host has added to its catalogue.
inline constexpr std::string_view serving_job = "serve";  // then a Greeting; the reply is a BackendInfo
inline constexpr std::string_view describe_family_job =
    "describe a family";  // then its path and plugin; the reply is a FamilyInfo
wire::Writer first_request(std::string_view job);

struct Greeting {
  std::string plugin_path;
  std::map<std::string, std::string> settings;
};

// Each later request starts with its name. This one goes on with CaseSettings and the cases; the replies are Outcomes.
inline constexpr std::string_view cases_request = "cases";

inline constexpr double opening_seconds = 120;
inline constexpr double compiling_seconds = 300;

// What a thread is doing, and by when it must have done it.
struct CallWatch {
  std::atomic<int64_t> deadline;  // on the steady clock, in nanoseconds
  std::atomic<double> limit;      // the seconds that the deadline allows
  std::atomic<bool> is_in_call;
  std::atomic<bool> is_query;      // the call only asks for the size of the workspace
  std::atomic<bool> is_in_family;  // the code of a family from outside is making inputs or judging outputs

  // Sets the deadline, counting from now.
  void allow(double seconds);
};

// Memory that the host and a worker share, so that whatever was finished survives a crash and costs no system call. It
// is touched only as far as it is used.
struct SharedState : CallWatch {
  static constexpr size_t most_cases = 4096;
  static constexpr size_t capacity = size_t{64} << 20U;

  std::atomic<bool> has_request;  // the host sets it, and the worker clears it after its last reply
  std::atomic<size_t> request_bytes;
  std::atomic<size_t> reply_bytes;
  std::atomic<size_t> library_bytes;
  // Unless it is 0, the reply that starts at this byte, counted from 1, is the last: the worker then has these seconds
  // to close its backend and exit.
  std::atomic<size_t> last_reply_at;
  std::atomic<double> exit_seconds;
  std::array<char, 64> circumstance;  // of the current call, if it is an unusual one
  // Where a fatal access went, written by the signal handler. The operand is empty unless it was in a guard.
  std::array<char, 256> fault;
  std::array<char, 32> fault_operand;
  std::array<char, 4096> frames;                 // see backtrace.hpp
  std::array<char, 65536> other_callers;         // the cases that other callers are running, a line each
  std::array<char, size_t{4} << 20U> libraries;  // the path of each that the worker has loaded, a line each
  std::array<char, capacity> messages;           // the request, and then the replies in its place
};

// What has leaked would burden the later cases.
inline bool needs_new_worker(const Outcome& outcome) {
  return outcome.ends_worker() || outcome.has_lost_device || outcome.symptom == Symptom::leak;
}

int64_t steady_nanoseconds();

// Wakes the other side, without waiting.
void wake(int socket);

// Neighbouring cases differ in few options, so only the differences are sent.
void write_case(const Case& subject, const Case* previous, const OfferedFunctions& offering, wire::Writer& writer);
// `subject` holds the previous case.
void read_case(wire::Reader& reader, const OfferedFunctions& offering, Case& subject);

void members(auto& wire, Greeting& item) { wire(item.plugin_path, item.settings); }
void members(auto& wire, SettingInfo& item) { wire(item.key, item.help); }
void members(auto& wire, OptionInfo& item) {
  wire(item.name, item.kind, item.accepts, item.walk, item.default_value, item.help, item.unit, item.is_condition);
}
void members(auto& wire, FunctionInfo& item) {
  wire(item.name, item.note, item.options, item.is_composed, item.has_own_operands, item.has_previous_options,
       item.may_be_own, item.limits);
}
void members(auto& wire, BackendInfo& item) {
  wire(item.plugin, item.description, item.settings, item.unavailable, item.is_misused, item.device, item.library,
       item.kernels, item.fallback, item.functions, item.traits, item.metrics, item.has_device_memory,
       item.has_device_timer, item.is_model, item.has_newer_abi, item.guarding);
}
void members(auto& wire, Outcome& item) {
  wire(item.status, item.symptom, item.reason, item.printed, item.trait, item.operand, item.problem, item.digest,
       item.error, item.map, item.timing, item.sketch, item.metrics, item.backtrace, item.other_callers, item.composed,
       item.has_lost_device);
}

}  // namespace ksweep
