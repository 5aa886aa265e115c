#pragma once

namespace ksweep {

// The hidden command that makes the program a worker.
inline constexpr const char* worker_command = "internal-worker";

// The life of a worker: loads the plugin, and runs batches until the host hangs up.
[[noreturn]] void serve();

}  // namespace ksweep
