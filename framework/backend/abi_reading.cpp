#include "backend/abi_reading.hpp"

#include <fmt/format.h>

#include <array>
#include <boost/dll/shared_library.hpp>

namespace ksweep {

std::vector<OptionInfo> read_options(const ksweep_option* const* theirs) {
  std::vector<OptionInfo> ours;
  for (const auto& option : read_array(theirs)) {
    ours.push_back({text_of(option.name), option.kind, text_of(option.accepts), text_of(option.walk),
                    text_of(option.default_value), text_of(option.help), text_of(option.unit),
                    option.is_condition != 0});
  }
  return ours;
}

std::string message_of(const ksweep_error& error) {
  std::string message(error.message, strnlen(error.message, sizeof error.message));
  if (message.empty()) message = "no reason was given";
  return error.vendor_code == 0 ? message : fmt::format("{} (code {})", message, error.vendor_code);
}

const void* call_entry_point(const std::filesystem::path& path, std::string_view kind) {
  namespace mode = boost::dll::load_mode;
  boost::dll::fs::error_code failure;
  // Never unloaded: drivers leave threads and exit handlers behind.
  const boost::dll::shared_library library(path.string(), failure,
                                           mode::rtld_now | static_cast<mode::type>(RTLD_NODELETE));
  if (failure)
    throw std::runtime_error(fmt::format("cannot load {}: {}", path.filename().string(), text_of(dlerror())));
  const auto entry_name = fmt::format("ksweep_{}_entry", kind);
  if (!library.has(entry_name))
    throw std::runtime_error(fmt::format("{} is not a {}: it does not export {}", path.string(), kind, entry_name));
  const void* theirs = library.get<const void*()>(entry_name)();
  if (theirs == nullptr) throw std::runtime_error(fmt::format("{} returned NULL", entry_name));
  std::array<uint32_t, 2> version{};
  std::memcpy(version.data(), theirs, sizeof version);
  if (version[0] != KSWEEP_ABI_MAJOR) {
    throw std::runtime_error(
        fmt::format("the {0} has ABI version {1}.{2}, and this ksweep has {3}.{4}; rebuild the {0}", kind, version[0],
                    version[1], KSWEEP_ABI_MAJOR, KSWEEP_ABI_MINOR));
  }
  return theirs;
}

}  // namespace ksweep
