#include "run/worker/fault_handler.hpp"

#include <fmt/format.h>
#include <ucontext.h>

#include <csignal>

namespace ksweep {
namespace {

struct Watched {
  Ledger* ledger;
  const std::span<const Operand>* operands;
};

Watched& watched() {
  static Watched instance{};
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

// Formatting into a fixed array allocates nothing, so it is safe here.
void on_fault(int number, siginfo_t* info, void* context) {
  const auto address = reinterpret_cast<intptr_t>(info->si_addr);
  Ledger& ledger = *watched().ledger;
  auto nearest = static_cast<intptr_t>(Arena::guard_bytes);
  for (const Operand& operand : *watched().operands) {
    const OperandSpec& spec = operand.spec();
    const auto element_bytes = static_cast<intptr_t>(spec.type->bytes());
    const auto buffer = reinterpret_cast<intptr_t>(operand.buffer().data());
    const intptr_t start = buffer + spec.layout.offset * element_bytes;
    const intptr_t end = buffer + static_cast<intptr_t>(operand.buffer().size());
    const intptr_t distance = address >= end ? address - end + 1 : start - address;
    if (distance <= 0 || distance > nearest) continue;
    nearest = distance;
    const intptr_t elements = (distance + element_bytes - 1) / element_bytes;
    *fmt::format_to_n(ledger.fault.data(), ledger.fault.size() - 1, "a {} {} element{} {} of {}",
                      access_in(*static_cast<ucontext_t*>(context)), elements, elements == 1 ? "" : "s",
                      address >= end ? "past the end" : "before the start", spec.name)
         .out = '\0';
    *fmt::format_to_n(ledger.fault_operand.data(), ledger.fault_operand.size() - 1, "{}", spec.name).out = '\0';
  }
  std::signal(number, SIG_DFL);
  std::raise(number);
}

}  // namespace

void explain_faults(Ledger& ledger, const std::span<const Operand>& operands) {
  watched() = {&ledger, &operands};
  struct sigaction action {};
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO;
  for (const int number : {SIGSEGV, SIGBUS}) sigaction(number, &action, nullptr);
}

}  // namespace ksweep
