// The command line of rocsolver-bench 3.28, and some flags of later releases.
#pragma once

#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "space/value.hpp"

namespace ksweep::rocsolver {

// That program prints the message and exits with status 255.
class Refusal : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class MissingFunction : public Refusal {
 public:
  explicit MissingFunction(const std::string& function)
      : Refusal("ksweep has no function " + function + "; --help lists those that it has"), name(function) {}

  std::string name;
};

struct CommandLine {
  // Throws Refusal.
  explicit CommandLine(const std::vector<std::string>& words);

  bool wants_help = false;
  std::string function = "potf2";
  char precision = 's';
  std::string backend;
  int64_t iterations = 10;
  int64_t batch_count = 1;
  int64_t device = 0;
  bool verifies = false;
  bool is_terse = false;
  bool is_singular = false;
  bool asks_memory = false;
  bool is_hybrid = false;
  bool asks_hash = false;
  // The flags that belong to functions, by their names without dashes. A letter is a Word.
  std::map<std::string, Value> given;
};

// "-m" or "--lda".
std::string with_dashes(const std::string& name);
// Whether the program has a flag of this name, for whichever function.
bool is_flag(const std::string& name);
// Empty unless the flag takes a letter.
std::string letters_of(const std::string& name);

}  // namespace ksweep::rocsolver
