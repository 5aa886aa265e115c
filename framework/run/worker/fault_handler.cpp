#include "run/worker/fault_handler.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <ucontext.h>

#include <csignal>

namespace ksweep {
namespace {

// A call that strays further than this is left to die.
constexpr size_t most_opened_pages = 16;

struct Watch {
  Ledger* ledger;
  const std::span<const Operand>* operands;
  size_t page_bytes;
  std::atomic<size_t> opened_count;
  std::array<void*, most_opened_pages> opened;
};

Watch& watch() {
  static constinit Watch instance{};
  return instance;
}

const char* access_in([[maybe_unused]] const ucontext_t& context) {
#ifdef __x86_64__
  constexpr greg_t write_bit = 2;
  return (context.uc_mcontext.gregs[REG_ERR] & write_bit) != 0 ? "write" : "read";
#else
  return "access";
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

void on_fault(int number, siginfo_t* info, void* context) {
  Watch& state = watch();
  auto* address = static_cast<std::byte*>(info->si_addr);
  for (const Operand& operand : *state.operands) {
    if (!operand.is_guarded_at(address)) continue;
    const size_t place = state.opened_count++;
    if (place == 0) describe(operand, address, access_in(*static_cast<ucontext_t*>(context)), *state.ledger);
    if (place >= most_opened_pages) break;
    void* page = state.opened.at(place) = address - reinterpret_cast<uintptr_t>(address) % state.page_bytes;
    if (mprotect(page, state.page_bytes, PROT_READ | PROT_WRITE) == 0) return;
  }
  std::signal(number, SIG_DFL);
  std::raise(number);
}

}  // namespace

void explain_faults(Ledger& ledger, const std::span<const Operand>& operands) {
  watch().ledger = &ledger;
  watch().operands = &operands;
  watch().page_bytes = sysconf(_SC_PAGESIZE);
  struct sigaction action {};
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGSEGV, &action, nullptr);
}

std::optional<Outcome> take_survived_fault() {
  Watch& state = watch();
  if (state.opened_count == 0) return std::nullopt;
  for (void* page : std::span(state.opened).first(state.opened_count.exchange(0)))
    mprotect(page, state.page_bytes, PROT_NONE);
  auto outcome = Outcome::failure(Symptom::crash, fmt::format("SIGSEGV on {}", state.ledger->fault.data()));
  outcome.operand = state.ledger->fault_operand.data();
  state.ledger->fault[0] = state.ledger->fault_operand[0] = '\0';
  return outcome;
}

}  // namespace ksweep
