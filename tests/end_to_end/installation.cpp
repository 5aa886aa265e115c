#include "end_to_end/installation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <regex>

namespace ksweep::test {
namespace {

struct PageCommand {
  std::string text;
  bool is_shown = false;  // with its output, in a console block
  std::string verdict{};
  std::vector<std::string> prints{};
  bool shows_failure = false;

  bool has(const char* part) const { return text.find(part) != std::string::npos; }
  bool is_of_own_plugin() const {
    return (has("-b ./") && !has("libmine")) || has("-b build/") || has("-b $") || has("-b python:");
  }
};

void note_shown_line(const std::string& line, PageCommand& command) {
  static const std::regex verdict(R"(^[A-Z][A-Z ]+: )");
  static const std::regex cause(R"(\b[a-z]\w+: (wrong value|stray write|crash|hang|read (past|before))[^;.]*(?=;))");
  std::smatch match;
  if (std::regex_search(line, match, verdict)) command.prints.push_back(command.verdict = match.str());
  if (std::regex_search(line, match, cause)) command.prints.push_back(match.str());
  command.shows_failure |= line.ends_with("test failed");
}

// What follows "needs: " in a comment before a block. A block that needs anything else than a program or a file, such
// as a GPU or the source tree, is not one for an installation on any machine.
bool is_met(const std::string& need) {
  if (need.starts_with("command ")) return can_run("command -v " + need.substr(8));
  return need.starts_with("file ") && can_run("test -e " + need.substr(5));
}

bool is_unfinished(const std::string& command) {
  return command.ends_with('\\') || (command.find("<<'EOF'") != std::string::npos && !command.ends_with("\nEOF"));
}

class PageReader {
 public:
  explicit PageReader(std::vector<std::string> sections)
      : sections_(std::move(sections)), is_wanted_(sections_.empty()) {}

  std::vector<PageCommand> commands_of(const std::string& page) {
    static const std::regex comment(R"( *<!-- (needs|file): (.*) -->)");
    static const std::regex fence(R"(( *)```(\w*))");
    for (const auto& line : lines_of(page)) {
      std::smatch match;
      if (std::regex_match(line, match, fence)) {
        language_ ? close_block() : open_block(match.str(2), match.str(1).size());
      } else if (language_) {
        if (is_run_) take(line.substr(std::min(indent_, line.size())));
      } else if (std::regex_match(line, match, comment)) {
        match.str(1) == "file" ? void(file_ = match.str(2)) : needs_.push_back(match.str(2));
      } else if (line.starts_with("## ")) {
        is_wanted_ = sections_.empty() || std::ranges::count(sections_, line.substr(3)) > 0;
      }
    }
    std::erase_if(commands_, [](const PageCommand& command) { return command.has("hip_blas"); });
    return commands_;
  }

 private:
  void open_block(const std::string& language, size_t indent) {
    language_ = language;
    indent_ = indent;
    is_run_ = is_wanted_ && (language == "sh" || language == "console" || !file_.empty()) &&
              std::ranges::all_of(needs_, is_met);
    if (is_run_ && !file_.empty()) commands_.push_back({fmt::format("cat >{} <<'EOF'", file_)});
  }

  void close_block() {
    if (is_run_ && !file_.empty()) take("EOF");
    language_.reset();
    file_.clear();
    needs_.clear();
  }

  void take(const std::string& line) {
    if (!commands_.empty() && is_unfinished(commands_.back().text)) {
      commands_.back().text += '\n' + line;
    } else if (language_ == "sh") {
      if (!line.empty() && line[0] != '#') commands_.push_back({line});
    } else if (line.starts_with("$ ")) {
      commands_.push_back({line.substr(2), true});
    } else if (!commands_.empty()) {
      note_shown_line(line, commands_.back());
    }
  }

  std::vector<std::string> sections_;
  bool is_wanted_;
  std::optional<std::string> language_;  // of the block that is open
  size_t indent_ = 0;
  bool is_run_ = false;
  std::string file_;
  std::vector<std::string> needs_;
  std::vector<PageCommand> commands_;
};

// Every word of a command is still parsed and acted on, but long work is cut down. A sweep of a whole library gets one
// function. One whose output the page does not show gets small sizes, and no search for causes unless a baseline needs
// them. A budget is a second, valgrind gets tiny cases, and Eigen is not optimised.
std::string shortened(const PageCommand& command) {
  std::string limits;
  if (!command.has("--function") && !command.is_of_own_plugin()) limits += " --function sdot";
  if (!command.is_shown && !command.has("--max-size") && !command.has("--resume")) limits += " --max-size 4";
  if ((!command.is_shown || command.has("--callers")) && !command.has("baseline") && !command.has("--reproducers"))
    limits += " --no-shrink";
  auto text = std::regex_replace(command.text, std::regex("ksweep sweep"), "$&" + limits);
  text = std::regex_replace(text, std::regex("ksweep run .*--launcher valgrind"), "$& --M 1 --N 1 --jobs 1");
  text = std::regex_replace(text, std::regex(R"(--budget \d+)"), "--budget 1");
  return std::regex_replace(text, std::regex("-O2"), "-O0");
}

// A command may find the faults of a system's library, but the page's own plugins have only those that it shows.
bool has_ended_as_shown(const PageCommand& command, int status, const std::string& printed) {
  if (command.verdict == "FAILED: " || command.shows_failure) return status == 1;
  if (command.verdict == "INCOMPLETE: ") return status == 2;
  const bool may_fail = command.verdict.empty() && (command.is_shown || !command.is_of_own_plugin());
  return status == 0 || (status == 1 && may_fail && printed.find("FAILED: ") != std::string::npos);
}

}  // namespace

void install_in(const Folder& folder) {
  const auto installed =
      folder.shell(fmt::format("cmake --install {} --prefix $PWD/first && mv first moved", build_path("").string()));
  REQUIRE_MESSAGE(installed.status == 0, installed.err);
}

PageRun run_page(const Folder& folder, const std::string& text, const std::vector<std::string>& sections) {
  auto commands = PageReader(sections).commands_of(text);
  // The pages show the faults of OpenBLAS's kernels for Haswell.
  std::string script =
      "top=$PWD\nexport PATH=$top/moved/bin:$PATH PKG_CONFIG_PATH=$top/moved/share/pkgconfig CMAKE_BUILD_TYPE=None\n"
      // The first Python on the PATH may have no NumPy.
      "printf '#!/bin/sh\\nexec /usr/bin/python3 \"$@\"\\n' >python3 && chmod +x python3 && mv python3 moved/bin/\n"
      "grep -qw avx2 /proc/cpuinfo && export OPENBLAS_CORETYPE=Haswell\n";
  for (size_t i = 0; i < commands.size(); ++i)
    script += fmt::format("{{ {0}\n}} >$top/{1}.printed 2>&1; echo $? >$top/{1}.status\n", shortened(commands[i]), i);
  folder.write("page.sh", script);
  const auto shell = folder.shell("bash page.sh");

  PageRun run{commands.size()};
  for (size_t i = 0; i < commands.size(); ++i) {
    PageCommand& command = commands[i];
    // What these find depends on the machine's speed and load.
    if (command.has("--max-slowdown") || command.has("--callers")) command = {command.text, true};
    const auto printed = read_file(folder / fmt::format("{}.printed", i));
    const auto status = read_file(folder / fmt::format("{}.status", i));
    const auto unwrapped = std::regex_replace(printed, std::regex("\n +"), " ");
    std::string complaint;
    if (status.empty() || !has_ended_as_shown(command, std::stoi(status), printed))
      complaint = status.empty() ? "was not reached: " + shell.err : "has the exit status " + status;
    for (const auto& part : command.prints) {
      if (unwrapped.find(part) == std::string::npos) complaint += fmt::format("does not print '{}'\n", part);
    }
    if (!complaint.empty()) run.complaints += fmt::format("$ {}\n{}{:.1500}\n", command.text, complaint, printed);
    run.compared += command.prints.size();
  }
  return run;
}

size_t follow_page(const Folder& folder, const std::string& page, const std::vector<std::string>& sections) {
  const PageRun run = run_page(folder, read_file(source_path(page)), sections);
  REQUIRE_MESSAGE(run.complaints.empty(), run.complaints);
  return run.compared;
}

}  // namespace ksweep::test
