// --calling read-only: a library that changes an input and puts it back gives right values, but crashes on a constant,
// and spoils the input for other threads. The inputs lose their write access, and the first write is caught.
#include <dlfcn.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <deque>

#include "base/text.hpp"
#include "checks/calling.hpp"
#include "worker/backtrace.hpp"

namespace ksweep {
namespace {

// While one exists, the inputs are read-only. A write to one is noted and then allowed, so that the call finishes.
class ProtectedInputs {
 public:
  struct Input {
    Input(const char* operand, std::span<std::byte> memory) : name(operand), pages(memory) {}

    const char* name;
    std::span<std::byte> pages;
    std::atomic<bool> is_written = false;
    std::array<char, 2048> frames{};  // of the first write
  };

  ProtectedInputs(std::span<const Operand> operands, std::deque<Input>& inputs) {
    const auto page_bytes = static_cast<uintptr_t>(sysconf(_SC_PAGESIZE));
    for (const Operand& operand : operands) {
      const auto region = operand.region();
      if (operand.spec().access != Access::read || region.empty()) continue;
      // No two operands share a page.
      const size_t before = reinterpret_cast<uintptr_t>(region.data()) % page_bytes;
      const size_t bytes = (before + region.size() + page_bytes - 1) / page_bytes * page_bytes;
      inputs.emplace_back(operand.spec().name, std::span(region.data() - before, bytes));
    }
    current = &inputs;
    struct sigaction action {};
    action.sa_sigaction = on_write;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
    sigaction(SIGSEGV, &action, &usual_action);
    for (const auto& input : inputs) mprotect(input.pages.data(), input.pages.size(), PROT_READ);
  }
  ProtectedInputs(const ProtectedInputs&) = delete;
  ProtectedInputs& operator=(const ProtectedInputs&) = delete;
  ~ProtectedInputs() {
    for (const auto& input : *current) mprotect(input.pages.data(), input.pages.size(), PROT_READ | PROT_WRITE);
    sigaction(SIGSEGV, &usual_action, nullptr);
  }

 private:
  static void on_write(int number, siginfo_t* info, void* context) {
    abandon_listing();
    const auto* address = static_cast<const std::byte*>(info->si_addr);
    for (auto& input : *current) {
      if (address < input.pages.data() || address >= input.pages.data() + input.pages.size()) continue;
      if (!input.is_written.exchange(true)) list_frames(input.frames, true);
      mprotect(input.pages.data(), input.pages.size(), PROT_READ | PROT_WRITE);
      return;
    }
    if ((usual_action.sa_flags & SA_SIGINFO) != 0) return usual_action.sa_sigaction(number, info, context);
    sigaction(SIGSEGV, &usual_action, nullptr);  // the access is made again, and faults again
  }

  static inline std::deque<Input>* current = nullptr;
  static inline struct sigaction usual_action {};
};

class ReadOnlyInputs : public CallingCheck {
 public:
  explicit ReadOnlyInputs(const WorkerContext& worker) : CallingCheck(worker, calling::read_only) {}

 private:
  void check(const CaseSettings& settings, Outcome& outcome) override {
    std::deque<ProtectedInputs::Input> inputs;
    passes_again(settings, "when the call was repeated on read-only inputs", outcome, [&] {
      const ProtectedInputs protection(executor().operands().get(), inputs);
      executor().call();
    });
    for (const auto& input : inputs) {
      if (!input.is_written || is_by_plugin(input.frames.data())) continue;
      outcome = Outcome::failure(
          Symptom::stray_write,
          fmt::format("the library writes to the input {} during the call, so it crashes if {} is read-only",
                      input.name, input.name));
      outcome.operand = input.name;
      outcome.backtrace = input.frames.data();
      return;
    }
  }

  // A plugin may change an input for the length of a call, to suit its library, as by conjugating it.
  bool is_by_plugin(std::string_view frames) const {
    Dl_info plugin{};
    dladdr(reinterpret_cast<void*>(executor().calls().backend().abi().run), &plugin);
    for (const auto frame : split(frames, '\n')) {
      const auto file = frame.substr(0, frame.rfind(' '));
      const bool is_memcpy = file.find("/libc.so") != std::string_view::npos ||
                             file.find("san.so") != std::string_view::npos ||
                             file.find("/vgpreload") != std::string_view::npos;
      if (!is_memcpy) return plugin.dli_fname != nullptr && file == plugin.dli_fname;
    }
    return false;
  }
};

const Registered<MakeConductCheck> read_only_inputs_entry(24, make_check<ReadOnlyInputs>);

}  // namespace
}  // namespace ksweep
