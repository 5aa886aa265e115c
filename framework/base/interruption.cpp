#include "base/interruption.hpp"

#include <unistd.h>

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
  action.sa_handler = [](int number) {
    is_interrupted() = true;
    if (number != SIGTERM) return;
    std::signal(SIGALRM, [](int) { std::raise(SIGTERM); });
    alarm(ending_seconds);
  };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  for (const int number : {SIGINT, SIGTERM}) sigaction(number, &action, nullptr);
}

bool was_interrupted() { return is_interrupted(); }

void throw_if_interrupted() {
  if (is_interrupted()) throw Interrupted();
}

}  // namespace ksweep
