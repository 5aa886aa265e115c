#pragma once

#include "function/function.hpp"
#include "space/case.hpp"
#include "tools/rocsolver/command_line.hpp"

namespace ksweep::rocsolver {

struct Column {
  std::string name;
  std::string value;
};

enum class Notice { none, invalid_value, invalid_size, quick_return };

// What a command line asks for, in the catalogue's terms.
struct Request {
  const Function* function = nullptr;
  Notice notice = Notice::none;
  // The rest is set only if there is no notice.
  Case subject{};
  std::vector<Column> arguments{};
  std::vector<std::string> unread_flags{};  // sorted
  std::string substitute{};                 // what is run, if that is more than was asked for
  int64_t order = 1;                        // the largest of M and N
};

// Throws Refusal.
Request make_request(const CommandLine& line);

}  // namespace ksweep::rocsolver
