// A file that ksweep writes under a name of its own choice ends with a comment that holds the hash of the rest. A later
// run can then tell its own output from a user's file, or from one that the user has edited.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace ksweep {

// The line that `stamped` adds. `comment` starts a comment in the file's language.
std::string stamp_of(std::string_view text, std::string_view comment);
std::string stamped(const std::string& text, std::string_view comment);
// Whether `stamped` wrote this very text.
bool has_valid_stamp(std::string_view text, std::string_view comment);

// What writing the file would destroy: nothing for one that is absent, or for a device.
std::string contents_at_risk(const std::filesystem::path& path);

}  // namespace ksweep
