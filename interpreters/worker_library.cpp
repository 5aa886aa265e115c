// The entry points of the library that an interpreter loads in order to become a worker.
#include "forking/fork_server.hpp"
#include "worker/serve.hpp"

extern "C" [[gnu::visibility("default")]] void ksweep_serve(int (* /*fork_interpreter*/)()) { ksweep::serve(); }

extern "C" [[gnu::visibility("default")]] void ksweep_fork_workers(int (*fork_interpreter)()) {
  ksweep::fork_workers(fork_interpreter);
  ksweep::serve();
}
