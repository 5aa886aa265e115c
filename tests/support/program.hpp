// Runs the real program, as a user would.
#pragma once

#include <doctest/doctest.h>

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace ksweep::test {

std::filesystem::path source_path(const std::string& relative);
std::filesystem::path build_path(const std::string& relative);
// "-b ..." for the library in families/blas/planted, with these faults or variants, joined with '+'.
std::string backend_with(const std::string& planted);
// If these return nothing or false, they print a line that starts with "SKIPPED: ". CTest then reports the case as
// skipped, unless it fails.
std::optional<std::filesystem::path> shared_path(const std::string& relative);
// "blas/libblas.so.3", in the system's library folder.
std::optional<std::string> system_library(const std::string& relative);
bool has_backend(const std::string& spec);
// For a test of a fault that other versions may lack. `version` is a part of the header of a run.
bool has_version(const std::string& spec, const std::string& version);
bool can_run(const std::string& command);

std::string read_file(const std::filesystem::path& path);
std::vector<std::string> lines_of(const std::string& text);

// One line of a results file. A field is its JSON text, or the string itself; a missing one is empty.
struct Record {
  std::map<std::string, std::string> fields;
  std::vector<std::string> replay;
  std::string operator[](const std::string& key) const { return fields.contains(key) ? fields.at(key) : ""; }
};

using StatusCounts = std::map<std::string, size_t>;

struct Result {
  int status = 0;
  std::string out;
  std::string err;
  std::vector<Record> records{};  // only from Folder::results

  std::vector<Record> of_type(const std::string& type) const;
  // How many cases have each status.
  StatusCounts totals() const;
};

// A temporary folder in which commands run.
class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }
  void write(const std::string& name, const std::string& text) const;
  // A line for sh, with ksweep on the PATH.
  Result shell(const std::string& command) const;
  Result ksweep(const std::string& arguments) const { return shell("ksweep " + arguments); }
  // Adds --out, and reads that file.
  Result results(const std::string& arguments) const;

 private:
  std::filesystem::path path_;
};

std::vector<Record> read_records(const std::filesystem::path& path);

}  // namespace ksweep::test

// Shows the whole text if the part is not in it.
#define CHECK_CONTAINS(text, part)                                             \
  [](const std::string& whole_text, const std::string& its_part) {             \
    CHECK_MESSAGE(whole_text.find(its_part) != std::string::npos, whole_text); \
  }(std::string(text), std::string(part))
