#include "run/worker/fault_handler.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/mman.h>
#include <ucontext.h>

#include <csignal>
#include <utility>

#include "run/worker/backtrace.hpp"

namespace ksweep {
namespace {

// A call that strays further than this is left to die.
constexpr size_t most_opened_pages = 16;

constexpr std::array fatal_signals{SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT};

struct FaultState {
  Ledger* ledger = nullptr;
  std::vector<const std::span<const Operand>*> callers;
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
void describe(const Operand& operand, const std::byte* address, const char* access, Ledger& ledger) {
  const OperandSpec& spec = operand.spec();
  const auto element_bytes = static_cast<ptrdiff_t>(spec.type->bytes());
  const std::byte* start = operand.buffer().data() + spec.layout.offset * element_bytes;
  const std::byte* end = operand.buffer().data() + operand.buffer().size();
  const ptrdiff_t elements =
      ((address >= end ? address - end + 1 : start - address) + element_bytes - 1) / element_bytes;
  *fmt::format_to_n(ledger.fault.data(), ledger.fault.size() - 1, "a {} {} element{} {} of {}", access, elements,
                    elements == 1 ? "" : "s", address >= end ? "past the end" : "before the start", spec.name)
       .out = '\0';
  *fmt::format_to_n(ledger.fault_operand.data(), ledger.fault_operand.size() - 1, "{}", spec.name).out = '\0';
}

const Operand* operand_guarded_at(const std::byte* address) {
  for (const auto* operands : fault_state().callers) {
    const auto found =
        std::ranges::find_if(*operands, [&](const Operand& operand) { return operand.is_guarded_at(address); });
    if (found != operands->end()) return &*found;
  }
  return nullptr;
}

void on_fault(int number, siginfo_t* info, void* context) {
  abandon_listing();
  FaultState& state = fault_state();
  Ledger& ledger = *state.ledger;
  // A signal that was sent, and not caused, has no address; nor has an access that the processor refuses as malformed.
  const bool has_address = (number == SIGSEGV || number == SIGBUS) && info->si_code > 0 && info->si_code != SI_KERNEL;
  auto* address = static_cast<std::byte*>(info->si_addr);
  const Operand* operand = has_address ? operand_guarded_at(address) : nullptr;
  const size_t place = state.fault_count++;
  if (place == 0) {
    const char* access = access_in(*static_cast<ucontext_t*>(context));
    if (operand != nullptr) {
      describe(*operand, address, access, ledger);
    } else if (has_address) {
      *fmt::format_to_n(ledger.fault.data(), ledger.fault.size() - 1, "a {} at {}, which is in no guard page", access,
                        info->si_addr)
           .out = '\0';
    }
    list_frames(ledger.frames, ledger.is_in_call);
    state.is_described = true;
  }
  if (operand != nullptr && place < most_opened_pages) {
    void* page = state.opened.at(place) = address - reinterpret_cast<uintptr_t>(address) % state.page_bytes;
    if (mprotect(page, state.page_bytes, PROT_READ | PROT_WRITE) == 0) return;
  }
  // Threads often fault together, and the second must not end the process while the first is writing.
  constexpr int most_milliseconds = 1000;
  for (int waited = 0; !state.is_described && waited < most_milliseconds; ++waited) poll(nullptr, 0, 1);
  std::signal(number, SIG_DFL);
  std::raise(number);
}

}  // namespace

FaultHandler::FaultHandler(Ledger& ledger) : stack_(size_t{128} << 10U) {
  fault_state().ledger = &ledger;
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
  fault_state().callers.clear();
}

void FaultHandler::watch(const std::span<const Operand>& operands) { fault_state().callers.push_back(&operands); }

bool FaultHandler::has_survived_fault() { return fault_state().fault_count > 0; }

Outcome FaultHandler::take_survived_fault() {
  FaultState& state = fault_state();
  Ledger& ledger = *state.ledger;
  for (void*& page : state.opened) {
    if (page != nullptr) mprotect(std::exchange(page, nullptr), state.page_bytes, PROT_NONE);
  }
  auto outcome = Outcome::failure(Symptom::crash, fmt::format("SIGSEGV on {}", ledger.fault.data()));
  outcome.operand = ledger.fault_operand.data();
  outcome.backtrace = ledger.frames.data();
  ledger.fault[0] = ledger.fault_operand[0] = ledger.frames[0] = '\0';
  state.is_described = false;
  state.fault_count = 0;
  return outcome;
}

}  // namespace ksweep
