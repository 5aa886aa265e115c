// A worker that is in trouble only lists its frames, a line each as "FILE OFFSET". The host finds their names.
#pragma once

#include <span>

namespace ksweep {

// For a signal handler: lists the frames that the signal interrupted, as far as `text` has room, and ends it with a
// null. With `is_in_call`, it stops where ksweep called the plugin.
void list_frames(std::span<char> text, bool is_in_call);
// A damaged stack can make `list_frames` itself fault. If this thread is inside it, this ends it with the frames so
// far, and does not return.
void abandon_listing();

}  // namespace ksweep
