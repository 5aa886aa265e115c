// A worker that is in trouble only lists its frames, a line each as "FILE OFFSET". The host finds their names.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace ksweep {

// For a signal handler: lists the frames that the signal interrupted, as far as `text` has room, and ends it with a
// null. With `is_in_call`, it stops where ksweep called the plugin.
void list_frames(std::span<char> text, bool is_in_call);
// A damaged stack can make `list_frames` itself fault. If this thread is inside it, this ends it with the frames so
// far, and does not return.
void abandon_listing();

// "sgemm_+0x5c at sgemm.f:310 (libblas.so.3+0x2a1c)" for each, as far as the files have symbols and lines.
std::string name_frames(std::string_view listed);

}  // namespace ksweep
