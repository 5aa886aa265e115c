#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace ksweep {

// Bad usage or input. The program prints it and exits with status 2.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  // `place` is "suite.toml:12", or empty for the command line.
  UsageError(std::string_view place, std::string_view message);
};

// The choice that is nearest to `given`, if that may be a typing error for it.
std::optional<std::string> close_name(std::string_view given, const std::vector<std::string>& choices);
// "unknown <what> '<given>'", with a close choice if there is one, and all of them if they are few.
std::string unknown_name(std::string_view what, std::string_view given, const std::vector<std::string>& choices);

}  // namespace ksweep
