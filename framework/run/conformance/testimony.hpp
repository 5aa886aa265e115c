#pragma once

#include <cstdint>

namespace ksweep {

// The replies of a worker that examines a plugin. Each starts with one of these.
enum class Testimony : uint8_t {
  stage,      // what it is about to do, and the fix if it dies of that
  complaint,  // what is wrong, and the fix
  version,    // of the plugin's ABI
  info,       // a BackendInfo
};

}  // namespace ksweep
