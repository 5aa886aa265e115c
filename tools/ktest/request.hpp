// ktest's flags and ktest.cfg, and its habits with their values.
#pragma once

#include <map>
#include <span>

#include "backend/offered_functions.hpp"

namespace ksweep {

struct KtestFlag {
  const char* name = "";
  const char* letter = "";  // of its short form, if it has one
  const char* value_name = "";
  const char* help = "";
  bool is_case_option = false;
};

// Those that take a value, which are also the names in ktest.cfg.
std::span<const KtestFlag> ktest_flags();

// By the flags' long names.
using KtestValues = std::map<std::string, Located, std::less<>>;

// These throw UsageError.

// Lines of `name = value`.
KtestValues read_ktest_config(const std::string& path);
bool parse_ktest_boolean(const Located& value);
// The function that --function names, among those that ktest has.
const Function& ktest_function(const KtestValues& values, const OfferedFunctions& offering);
// `others` are options that ktest lacks, such as the backend's own.
Case ktest_case(const KtestValues& values, const WalkText& others, const OfferedFunctions& offering);

}  // namespace ksweep
