#include "run/interruption.hpp"

#include <atomic>
#include <csignal>

namespace ksweep {
namespace {

std::atomic<bool>& is_interrupted() {
  static constinit std::atomic<bool> flag = false;
  return flag;
}

}  // namespace

void catch_interruptions() {
  struct sigaction action {};
  action.sa_handler = [](int) { is_interrupted() = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  for (const int number : {SIGINT, SIGTERM}) sigaction(number, &action, nullptr);
  std::signal(SIGXFSZ, SIG_IGN);  // a limit on files' sizes is then reported like a full disk
}

bool was_interrupted() { return is_interrupted(); }

void throw_if_interrupted() {
  if (is_interrupted()) throw Interrupted();
}

}  // namespace ksweep
