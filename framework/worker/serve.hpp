#pragma once

namespace ksweep {

struct WorkerFiles;

// The hidden command that makes the program a worker.
inline constexpr const char* worker_command = "internal-worker";

// A worker's main function: loads the plugin, and runs batches until the host hangs up.
[[noreturn]] void serve();
// The same in a thread of the host.
void serve_in_process(const WorkerFiles& files);

}  // namespace ksweep
