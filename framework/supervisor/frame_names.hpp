#pragma once

#include <string>
#include <string_view>

namespace ksweep {

// Takes the frames that a worker has listed, as backtrace.hpp describes. Gives
// "sgemm_+0x5c at sgemm.f:310 (libblas.so.3+0x2a1c)" for each, as far as the files have symbols and lines.
std::string name_frames(std::string_view listed);

}  // namespace ksweep
