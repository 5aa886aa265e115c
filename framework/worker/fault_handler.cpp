#include "worker/fault_handler.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <utility>

#include "worker/backtrace.hpp"
#include "worker/library_list.hpp"

namespace ksweep {
namespace {

// A call that strays further than this is left to die.
constexpr size_t most_opened_pages = 16;

constexpr std::array fatal_signals{SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT};

struct FaultState {
  SharedState* shared = nullptr;
  std::array<std::atomic<const OperandsInUse*>, CaseSettings::most_callers + 1> callers{};  // one for asides
  size_t page_bytes = 0;
  std::atomic<size_t> fault_count = 0;
  std::atomic<bool> is_described = false;  // the first of them
  std::array<void*, most_opened_pages> opened{};
};

FaultState& fault_state() {
  static FaultState instance;
  return instance;
}

const char* access_in([[maybe_unused]] const ucontext_t& context) {
#ifdef __x86_64__
  constexpr greg_t write_bit = 2;
  return (context.uc_mcontext.gregs[REG_ERR] & write_bit) != 0 ? "write" : "read";
#else
  return "read or write";
#endif
}

// Formatting into a fixed array allocates nothing, so it is safe in a signal handler.
void describe(const Operand& operand, const std::byte* address, const char* access, SharedState& shared) {
  const OperandSpec& spec = operand.spec();
  const auto element_bytes = static_cast<ptrdiff_t>(spec.type->bytes());
  const std::byte* start = operand.buffer().data() + spec.layout.offset * element_bytes;
  const std::byte* end = operand.buffer().data() + operand.buffer().size();
  const ptrdiff_t elements =
      ((address >= end ? address - end + 1 : start - address) + element_bytes - 1) / element_bytes;
  *fmt::format_to_n(shared.fault.data(), shared.fault.size() - 1, "a {} {} element{} {} of {}", access, elements,
                    elements == 1 ? "" : "s", address >= end ? "past the end" : "before the start", spec.name)
       .out = '\0';
  *fmt::format_to_n(shared.fault_operand.data(), shared.fault_operand.size() - 1, "{}", spec.name).out = '\0';
}

// Calls visit(operand) if the address is in the guard of one, and returns whether it is.
template <class Visit>
bool with_operand_guarded_at(const std::byte* address, Visit visit) {
  bool is_found = false;
  for (const OperandsInUse* operands : fault_state().callers) {
    if (operands == nullptr) break;
    operands->for_each([&](const Operand& operand) {
      if (!operand.is_guarded_at(address)) return;
      is_found = true;
      visit(operand);
    });
  }
  return is_found;
}

void on_fault(int number, siginfo_t* info, void* context) {
  abandon_listing();
  FaultState& state = fault_state();
  SharedState& shared = *state.shared;
  // A signal that was sent, and not caused, has no address; nor has an access that the processor refuses as malformed.
  const bool has_address = (number == SIGSEGV || number == SIGBUS) && info->si_code > 0 && info->si_code != SI_KERNEL;
  auto* address = static_cast<std::byte*>(info->si_addr);
  const char* access = access_in(*static_cast<ucontext_t*>(context));
  const size_t place = state.fault_count++;
  const bool is_in_guard = has_address && with_operand_guarded_at(address, [&](const Operand& operand) {
                             if (place == 0) describe(operand, address, access, shared);
                           });
  if (place == 0) {
    if (has_address && !is_in_guard) {
      *fmt::format_to_n(shared.fault.data(), shared.fault.size() - 1, "a {} at {}, which is in no guard page", access,
                        info->si_addr)
           .out = '\0';
    }
    list_frames(shared.frames, shared.is_in_call);
    state.is_described = true;
  }
  if (is_in_guard && place < most_opened_pages) {
    void* page = state.opened.at(place) = address - reinterpret_cast<uintptr_t>(address) % state.page_bytes;
    if (mprotect(page, state.page_bytes, PROT_READ | PROT_WRITE) == 0) return;
  }
  if (place == 0) LibraryList::update();
  // Threads often fault together, and the second must not end the process while the first is writing.
  constexpr int most_milliseconds = 1000;
  for (int waited = 0; !state.is_described && waited < most_milliseconds; ++waited) poll(nullptr, 0, 1);
  std::signal(number, SIG_DFL);
  std::raise(number);
}

}  // namespace

FaultHandler::FaultHandler(SharedState& shared) : stack_(size_t{128} << 10U) {
  fault_state().shared = &shared;
  fault_state().page_bytes = sysconf(_SC_PAGESIZE);
  const stack_t stack{.ss_sp = stack_.data(), .ss_flags = 0, .ss_size = stack_.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action {};
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (const int number : fatal_signals) sigaction(number, &action, nullptr);
}

FaultHandler::~FaultHandler() {
  for (const int number : fatal_signals) std::signal(number, SIG_DFL);
  const stack_t none{.ss_sp = nullptr, .ss_flags = SS_DISABLE, .ss_size = 0};
  sigaltstack(&none, nullptr);
  watch_none();
}

void FaultHandler::watch_none() {
  for (auto& caller : fault_state().callers) caller = nullptr;
}

void FaultHandler::watch(const OperandsInUse& operands) {
  *std::ranges::find_if(fault_state().callers, [](const auto& caller) { return caller == nullptr; }) = &operands;
}

bool FaultHandler::has_survived_fault() { return fault_state().fault_count > 0; }

Outcome FaultHandler::take_survived_fault() {
  FaultState& state = fault_state();
  SharedState& shared = *state.shared;
  for (void*& page : state.opened) {
    if (page != nullptr) mprotect(std::exchange(page, nullptr), state.page_bytes, PROT_NONE);
  }
  auto outcome = Outcome::failure(Symptom::crash, fmt::format("SIGSEGV on {}", shared.fault.data()));
  outcome.operand = shared.fault_operand.data();
  outcome.backtrace = shared.frames.data();
  shared.fault[0] = shared.fault_operand[0] = shared.frames[0] = '\0';
  state.is_described = false;
  state.fault_count = 0;
  return outcome;
}

}  // namespace ksweep
