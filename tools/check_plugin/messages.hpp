#pragma once

#include <cstdint>
#include <string_view>

namespace ksweep {

// The jobs of a worker that checks a plugin. Each request goes on with a Greeting.
inline constexpr std::string_view structs_job = "check structs";
inline constexpr std::string_view bad_setting_job = "open with a bad setting";
inline constexpr std::string_view reopening_job = "reopen";

// The replies of a worker that checks a plugin. Each starts with one of these.
enum class MessageKind : uint8_t {
  stage,      // what it is about to do, and the fix if it dies of that
  complaint,  // what is wrong, and the fix
  version,    // of the plugin's ABI
  info,       // a BackendInfo
};

}  // namespace ksweep
