#include "supervisor/frame_names.hpp"

#include <elfutils/libdwfl.h>
#include <fmt/format.h>

#include <boost/core/demangle.hpp>
#include <charconv>
#include <map>
#include <memory>

#include "base/installation.hpp"
#include "base/text.hpp"

namespace ksweep {
namespace {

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
