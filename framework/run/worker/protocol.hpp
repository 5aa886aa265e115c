// The host sends a Greeting, and the worker answers with a BackendInfo. After that each message is a batch of cases,
// whose outcomes the worker appends to the shared Ledger before it answers with one byte.
#pragma once

#include <sys/types.h>

#include <array>
#include <atomic>
#include <span>

#include "backend/backend_info.hpp"
#include "backend/offering.hpp"
#include "results/records.hpp"
#include "run/settings.hpp"
#include "run/worker/wire.hpp"

namespace ksweep {

// A worker's files, with the numbers that they have in a process of its own.
struct WorkerFiles {
  int output = 1;  // what is printed goes to a file that the host reads when a case fails; -1 if it does not
  int socket = 3;
  int ledger = 4;
  int memory_lock = 5;  // held by the one worker that runs a huge case
};

struct Greeting {
  std::string plugin_path;
  std::map<std::string, std::string> settings;
};

// The call that a thread is making.
struct CallWatch {
  std::atomic<int64_t> deadline;  // on the steady clock, in nanoseconds; 0 for none
  std::atomic<double> limit;      // the seconds that the deadline allows
  std::atomic<bool> is_in_call;
  std::atomic<bool> is_query;  // the call only asks for the size of the workspace
};

// Memory that the two share, so that whatever was finished survives a crash and costs no system call.
struct Ledger : CallWatch {
  static constexpr size_t most_cases = 4096;
  static constexpr size_t capacity = size_t{64} << 20U;  // touched only as far as it is used

  std::atomic<size_t> used;
  // Where a fatal access went, written by the signal handler. The operand is empty unless it was in a guard.
  std::array<char, 256> fault;
  std::array<char, 32> fault_operand;
  std::array<char, 4096> frames;    // see backtrace.hpp
  std::array<char, 65536> company;  // the cases that other callers are running, a line each
  std::array<char, capacity> outcomes;
};

int64_t steady_nanoseconds();

// Both return false if the other side has gone.
bool send_message(int socket, std::string_view bytes);
bool receive_message(int socket, std::string& bytes);

// The end of what was written to a worker's output file since it was last rewound.
std::string recent_output(int file, off_t most_kept = 2000);

// Neighbouring cases differ in few options, so only the differences are sent.
void write_case(const Case& subject, const Case* previous, const Offering& offering, wire::Writer& writer);
// `subject` holds the previous case.
void read_case(wire::Reader& reader, const Offering& offering, Case& subject);

void members(auto& wire, Greeting& item) { wire(item.plugin_path, item.settings); }
void members(auto& wire, SettingInfo& item) { wire(item.key, item.help); }
void members(auto& wire, OptionInfo& item) {
  wire(item.name, item.kind, item.accepts, item.walk, item.default_value, item.help, item.unit);
}
void members(auto& wire, FunctionInfo& item) {
  wire(item.name, item.note, item.options, item.is_composed, item.has_own_operands);
}
void members(auto& wire, BackendInfo& item) {
  wire(item.plugin, item.description, item.settings, item.unavailable, item.is_misused, item.device, item.library,
       item.kernels, item.fallback, item.functions, item.traits, item.metrics, item.has_device_memory, item.is_model);
}
void members(auto& wire, Outcome& item) {
  wire(item.status, item.symptom, item.reason, item.printed, item.trait, item.operand, item.problem, item.digest,
       item.error, item.map, item.timing, item.sketch, item.metrics, item.backtrace, item.company, item.composed);
}

}  // namespace ksweep
