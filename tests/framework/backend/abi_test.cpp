// abi-1.1/ holds the headers as they were released. Never edit them.
#include "support/runs.hpp"

namespace ksweep::test {
namespace {

// With no comments and no white space, and a line for each directive.
std::string code_of(const std::filesystem::path& header) {
  std::string text = read_file(header);
  for (size_t at = text.find("/*"); at != std::string::npos; at = text.find("/*", at))
    text.erase(at, text.find("*/", at) + 2 - at);
  std::string code;
  for (auto line : lines_of(text)) {
    std::erase(line, ' ');
    code += line.starts_with('#') ? "\n" + line + "\n" : line;
  }
  return code;
}

// What today's header must still hold: each struct and enum up to its closing brace, each type and each name.
std::vector<std::string> promises_in(const std::string& code) {
  std::vector<std::string> promises;
  const auto collect = [&](const std::string& start, const std::string& ends) {
    for (size_t at = code.find(start); at != std::string::npos; at = code.find(start, at + 1))
      promises.push_back(code.substr(at, code.find_first_of(ends, at) - at));
  };
  collect("typedefstruct", "}");
  collect("enum{", "}");
  collect("typedefint", ";");
  collect("#defineKSWEEP_", "\n");
  std::erase_if(promises, [](const std::string& promise) {
    const bool may_grow = promise.find("_SIZE") != std::string::npos || promise.find("_MINOR") != std::string::npos;
    return promise.starts_with('#') && may_grow;
  });
  return promises;
}

}  // namespace

TEST_CASE("today's headers only add to those of ABI 1.1") {
  size_t count = 0;
  for (const auto& frozen :
       std::filesystem::directory_iterator(source_path("tests/framework/backend/abi-1.1/ksweep"))) {
    const auto today = code_of(source_path("sdk/ksweep") / frozen.path().filename());
    for (const auto& promise : promises_in(code_of(frozen))) {
      CHECK_MESSAGE(today.find(promise) != std::string::npos, promise);
      ++count;
    }
  }
  CHECK(count > 30);
}

TEST_CASE("a plugin that was built for ABI 1.1 runs") {
  const Folder folder;
  const auto run = folder.results("run ktest --function sgemv -b " + test_plugin("frozen"));
  CHECK(run.status == 0);
  CHECK(run.totals()["pass"] > 50);
  CHECK_CONTAINS(folder.ksweep("check-plugin " + test_plugin("frozen")).out, "OK: frozen keeps the rules");
}

TEST_CASE("the headers give a plugin's author no warning") {
  if (!can_run("c++ --version")) return;
  const auto built =
      Folder().shell(fmt::format("echo '#include <ksweep/plugin.hpp>' | c++ -std=c++20 -Wall -Wextra -Wpedantic "
                                 "-Werror -fsyntax-only -I{} -xc++ -",
                                 source_path("sdk").string()));
  CHECK_MESSAGE(built.status == 0, built.err);
}

TEST_CASE("a plugin with longer structs and unknown extensions runs") {
  const Folder folder;
  const auto run =
      folder.results("run --function sgemv --M 1:8 --incx -1,2 -b " + test_plugin("later_minor") + ":device=1");
  CHECK(run.status == 0);
  CHECK(run.totals() == std::map<std::string, size_t>{{"pass", 8}, {"unsupported", 8}});
  CHECK_CONTAINS(run.out, "the chosen device");
  CHECK_CONTAINS(folder.ksweep("list --json " + test_plugin("later_minor")).out, "any-tie");
  CHECK(folder.ksweep("check-plugin " + test_plugin("later_minor")).status == 0);
}

}  // namespace ksweep::test
