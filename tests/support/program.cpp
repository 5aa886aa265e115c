#include "support/program.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "base/text.hpp"

namespace ksweep::test {
namespace {

void say_skipped(const std::string& why) { std::cout << "SKIPPED: " << why << std::endl; }

}  // namespace

std::filesystem::path source_path(const std::string& relative) { return std::filesystem::path(SOURCE_DIR) / relative; }
std::filesystem::path build_path(const std::string& relative) { return std::filesystem::path(BUILD_DIR) / relative; }

std::string backend_with(const std::string& planted) {
  return fmt::format("-b cpu_blas:library={},env.PLANTED={}", build_path("tests/planted.so").string(), planted);
}

std::optional<std::filesystem::path> shared_path(const std::string& relative) {
  if (const auto path = source_path("../shared") / relative; exists(path)) return path;
  say_skipped("../shared/" + relative + " is absent");
  return std::nullopt;
}

std::optional<std::string> system_library(const std::string& relative) {
  for (const auto& folder : std::filesystem::directory_iterator("/usr/lib")) {
    if (folder.path().string().ends_with("-linux-gnu") && exists(folder.path() / relative))
      return folder.path() / relative;
  }
  say_skipped(relative + " is not installed");
  return std::nullopt;
}

bool can_run(const std::string& command) {
  const bool works = Folder().shell(command).status == 0;
  if (!works) say_skipped("`" + command + "` fails");
  return works;
}

bool has_backend(const std::string& spec) {
  const auto listed = Folder().ksweep("list " + shell_quote(spec));
  if (listed.status != 0) say_skipped(listed.err);
  return listed.status == 0;
}

bool has_version(const std::string& spec, const std::string& version) {
  const bool matches = Folder().ksweep("list " + shell_quote(spec)).out.find(version) != std::string::npos;
  if (!matches) say_skipped("a test of a fault of " + version);
  return matches;
}

std::string read_file(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

std::vector<std::string> lines_of(const std::string& text) {
  std::istringstream stream(text);
  std::vector<std::string> lines;
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

std::vector<Record> read_records(const std::filesystem::path& path) {
  std::vector<Record> records;
  for (const auto& line : lines_of(read_file(path))) {
    Record& record = records.emplace_back();
    const auto json = nlohmann::json::parse(line);
    for (const auto& item : json.items()) {
      record.fields[item.key()] = item.value().is_string() ? item.value().get<std::string>() : item.value().dump();
    }
    record.replay = json.value("replay", std::vector<std::string>{});
  }
  return records;
}

std::vector<Record> Result::of_type(const std::string& type) const {
  std::vector<Record> found;
  for (const auto& record : records) {
    if (record["type"] == type) found.push_back(record);
  }
  return found;
}

std::map<std::string, size_t> Result::totals() const {
  std::map<std::string, size_t> counts;
  for (const auto& record : of_type("case")) ++counts[record["status"]];
  return counts;
}

Folder::Folder() {
  auto pattern = (std::filesystem::temp_directory_path() / "ksweep-test-XXXXXX").string();
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  path_ = pattern;
}

Folder::~Folder() {
  std::error_code ignored;
  remove_all(path_, ignored);
}

void Folder::write(const std::string& name, const std::string& text) const {
  std::ofstream(path_ / name, std::ios::binary) << text;
}

Result Folder::shell(const std::string& command) const {
  const auto line = fmt::format("cd {} && unset COLUMNS && PATH={}:$PATH && ({}\n) >.out 2>.err </dev/null",
                                shell_quote(path_.string()), shell_quote(build_path("bin").string()), command);
  const int status = std::system(line.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(path_ / ".out"), read_file(path_ / ".err")};
}

Result Folder::results(const std::string& arguments) const {
  remove(path_ / "results.jsonl");
  Result result = ksweep(arguments + " --out results.jsonl");
  result.records = read_records(path_ / "results.jsonl");
  return result;
}

}  // namespace ksweep::test
