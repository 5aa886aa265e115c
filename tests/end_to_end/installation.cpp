#include "end_to_end/installation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

namespace ksweep::test {
namespace {

struct PageCommand {
  std::string text;
  int status = 0;
  std::vector<std::string> prints{};
};

void note_shown_line(const std::string& line, PageCommand& command) {
  static const std::regex verdict_or_finding(R"(^([A-Z]+: |  \w+: [^;]+; (?=[\d,]+ cases?;)))");
  std::smatch match;
  if (std::regex_search(line, match, verdict_or_finding)) command.prints.push_back('\n' + match.str());
  if (line.starts_with("FAILED: ")) command.status = 1;
}

std::vector<PageCommand> commands_of(const std::string& page, const std::vector<std::string>& sections) {
  std::vector<PageCommand> commands;
  std::string block;
  bool is_wanted = sections.empty();
  for (const auto& line : lines_of(read_file(source_path(page)))) {
    if (line.starts_with("```")) {
      block = line.substr(3);
    } else if (line.starts_with("## ")) {
      is_wanted = sections.empty() || std::ranges::count(sections, line.substr(3)) > 0;
    } else if (!is_wanted || (block != "sh" && block != "console")) {
      continue;
    } else if (!commands.empty() && commands.back().text.ends_with('\\')) {
      commands.back().text += '\n' + line;
    } else if (block == "sh") {
      commands.push_back({line});
    } else if (line.starts_with("$ ")) {
      commands.push_back({line.substr(2)});
    } else {
      note_shown_line(line, commands.back());
    }
  }
  return commands;
}

}  // namespace

void install_in(const Folder& folder) {
  const auto installed =
      folder.shell(fmt::format("cmake --install {} --prefix $PWD/first && mv first moved", build_path("").string()));
  REQUIRE_MESSAGE(installed.status == 0, installed.err);
}

size_t follow_page(const Folder& folder, const std::string& page, const std::vector<std::string>& sections) {
  const auto commands = commands_of(page, sections);
  std::string script =
      "top=$PWD\nexport PATH=$top/moved/bin:$PATH PKG_CONFIG_PATH=$top/moved/share/pkgconfig CMAKE_BUILD_TYPE=None\n";
  for (size_t i = 0; i < commands.size(); ++i) {
    // Unoptimised, since Eigen is slow to compile.
    const auto text = std::regex_replace(commands[i].text, std::regex("-O2"), "-O0");
    script += fmt::format("{{ {0}\n}} >$top/{1}.printed 2>&1; echo $? >$top/{1}.status\n", text, i);
  }
  folder.shell(script);

  size_t compared = 0;
  for (size_t i = 0; i < commands.size(); ++i) {
    const auto printed = read_file(folder / fmt::format("{}.printed", i));
    INFO(commands[i].text);
    REQUIRE_MESSAGE(read_file(folder / fmt::format("{}.status", i)) == fmt::format("{}\n", commands[i].status),
                    printed);
    for (const auto& part : commands[i].prints) CHECK_CONTAINS(printed, part);
    compared += commands[i].prints.size();
  }
  return compared;
}

}  // namespace ksweep::test
