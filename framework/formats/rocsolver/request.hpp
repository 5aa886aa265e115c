#pragma once

#include "formats/rocsolver/command_line.hpp"
#include "functions/function.hpp"
#include "space/case.hpp"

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
  int64_t order = 1;                        // the largest of M and N
};

// Throws Refusal.
Request make_request(const CommandLine& line);

// The program's names for a function: its family, and the forms for batches.
std::vector<std::string> bench_names(const Function& function);

}  // namespace ksweep::rocsolver
