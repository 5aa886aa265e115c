#include "worker/backtrace.hpp"

#include <fmt/format.h>
#include <link.h>
#include <unwind.h>

#include <cerrno>
#include <csetjmp>

namespace ksweep {
namespace {

constexpr int most_frames = 24;

constinit thread_local sigjmp_buf* end_of_listing = nullptr;

struct Listing {
  char* next = nullptr;
  char* end = nullptr;
  bool is_in_call = false;
  int count = 0;
  char* own_frame = nullptr;  // the previous line, if it is in ksweep itself
};

// The loaded file that holds an address.
struct FileSearch {
  uintptr_t address = 0;
  const char* name = nullptr;
  uintptr_t base = 0;
};

int try_file(dl_phdr_info* file, size_t /*size*/, void* state) {
  FileSearch& search = *static_cast<FileSearch*>(state);
  for (const auto& segment : std::span(file->dlpi_phdr, file->dlpi_phnum)) {
    if (segment.p_type != PT_LOAD || search.address - file->dlpi_addr - segment.p_vaddr >= segment.p_memsz) continue;
    search.name = file->dlpi_name;
    search.base = file->dlpi_addr;
    return 1;
  }
  return 0;
}

// Allocates nothing. The loader's lock is one that a thread may take twice.
_Unwind_Reason_Code list_frame(_Unwind_Context* context, void* state) {
  Listing& listing = *static_cast<Listing*>(state);
  int was_interrupted = 0;
  uintptr_t address = _Unwind_GetIPInfo(context, &was_interrupted);
  if (was_interrupted == 0 && listing.count == 0) return _URC_NO_REASON;  // still in the handler
  if (was_interrupted == 0) --address;                                    // from the return address to the call
  FileSearch file{address};
  if (dl_iterate_phdr(try_file, &file) == 0) return _URC_END_OF_STACK;

  // A single frame of ksweep's may be its malloc, which the library called.
  FileSearch own{reinterpret_cast<uintptr_t>(&try_file)};
  dl_iterate_phdr(try_file, &own);
  const bool is_own = file.name == own.name;
  if (!is_own && file.name[0] == '\0') file.name = program_invocation_name;  // an interpreter that loaded the worker
  if (is_own && listing.own_frame != nullptr && listing.is_in_call) {
    *listing.own_frame = '\0';
    return _URC_END_OF_STACK;
  }
  listing.own_frame = is_own ? listing.next : nullptr;

  const auto room = static_cast<size_t>(listing.end - listing.next - 1);
  const auto line = fmt::format_to_n(listing.next, room, "{} {:x}\n", file.name, address - file.base);
  if (line.size <= room) listing.next = line.out;
  *listing.next = '\0';
  return line.size <= room && ++listing.count < most_frames ? _URC_NO_REASON : _URC_END_OF_STACK;
}

}  // namespace

void list_frames(std::span<char> text, bool is_in_call) {
  Listing listing{text.data(), text.data() + text.size(), is_in_call};
  text[0] = '\0';
  sigjmp_buf here;
  end_of_listing = &here;
  if (sigsetjmp(here, 1) == 0) _Unwind_Backtrace(list_frame, &listing);
  end_of_listing = nullptr;
}

void abandon_listing() {
  if (end_of_listing != nullptr) siglongjmp(*end_of_listing, 1);
}

}  // namespace ksweep
