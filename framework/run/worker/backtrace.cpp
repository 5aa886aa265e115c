#include "run/worker/backtrace.hpp"

#include <dlfcn.h>
#include <elfutils/libdwfl.h>
#include <fmt/format.h>
#include <link.h>
#include <unwind.h>

#include <boost/core/demangle.hpp>
#include <charconv>
#include <csetjmp>
#include <map>
#include <memory>

#include "backend/plugin_search.hpp"
#include "space/text.hpp"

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

// Allocates nothing and takes no lock.
_Unwind_Reason_Code list_frame(_Unwind_Context* context, void* state) {
  Listing& listing = *static_cast<Listing*>(state);
  int was_interrupted = 0;
  uintptr_t address = _Unwind_GetIPInfo(context, &was_interrupted);
  if (was_interrupted == 0 && listing.count == 0) return _URC_NO_REASON;  // still in the handler
  if (was_interrupted == 0) --address;                                    // from the return address to the call
  dl_find_object object{};
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  if (_dl_find_object(reinterpret_cast<void*>(address), &object) != 0) return _URC_END_OF_STACK;
  const link_map& file = *object.dlfo_link_map;

  // A single frame of ksweep's may be its malloc, which the library called.
  const bool is_own = file.l_name[0] == '\0';
  if (is_own && listing.own_frame != nullptr && listing.is_in_call) {
    *listing.own_frame = '\0';
    return _URC_END_OF_STACK;
  }
  listing.own_frame = is_own ? listing.next : nullptr;

  const auto room = static_cast<size_t>(listing.end - listing.next - 1);
  const auto line = fmt::format_to_n(listing.next, room, "{} {:x}\n", file.l_name, address - file.l_addr);
  if (line.size <= room) listing.next = line.out;
  *listing.next = '\0';
  return line.size <= room && ++listing.count < most_frames ? _URC_NO_REASON : _URC_END_OF_STACK;
}

// The symbols and lines of a library, from the file itself or from a debug package on this machine.
class Symbols {
 public:
  explicit Symbols(const std::string& path) {
    if (!session_) return;
    module_ = dwfl_report_elf(session_.get(), path.c_str(), path.c_str(), -1, 0, true);
    dwfl_report_end(session_.get(), nullptr, nullptr);
  }

  // Empty, or with a space at its end.
  std::string place_of(uint64_t address) const {
    if (module_ == nullptr) return "";
    std::string place;
    GElf_Off offset = 0;
    GElf_Sym symbol{};
    const char* name = dwfl_module_addrinfo(module_, address, &offset, &symbol, nullptr, nullptr, nullptr);
    if (name != nullptr && offset < symbol.st_size)
      place = fmt::format("{:.120}+{:#x} ", boost::core::demangle(name), offset);
    int number = 0;
    if (const char* source =
            dwfl_lineinfo(dwfl_module_getsrc(module_, address), nullptr, &number, nullptr, nullptr, nullptr)) {
      place += fmt::format("at {}:{} ", source, number);
    }
    return place;
  }

 private:
  static constexpr Dwfl_Callbacks search{dwfl_build_id_find_elf, dwfl_build_id_find_debuginfo,
                                         dwfl_offline_section_address, nullptr};

  std::unique_ptr<Dwfl, void (*)(Dwfl*)> session_{dwfl_begin(&search), dwfl_end};
  Dwfl_Module* module_ = nullptr;
};

std::string name_frame(std::string_view line) {
  static std::map<std::string, Symbols> files;
  const size_t offset_at = line.rfind(' ') + 1;
  uint64_t offset = 0;
  std::from_chars(line.data() + offset_at, line.data() + line.size(), offset, 16);
  std::error_code absent;
  const auto path = offset_at <= 1 ? program_path() : std::filesystem::path(line.substr(0, offset_at - 1));
  const auto real_path = weakly_canonical(path, absent);
  return fmt::format("{}({}+{:#x})", files.try_emplace(path, path).first->second.place_of(offset),
                     (absent ? path : real_path).filename().string(), offset);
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

std::string name_frames(std::string_view listed) {
  static std::map<std::string, std::string, std::less<>> named;  // a sweep meets the same few frames very often
  std::string text;
  for (const auto line : split(listed, '\n')) {
    if (line.empty()) continue;
    auto known = named.find(line);
    if (known == named.end()) known = named.emplace(line, name_frame(line)).first;
    text += (text.empty() ? "" : "\n") + known->second;
  }
  return text;
}

}  // namespace ksweep
