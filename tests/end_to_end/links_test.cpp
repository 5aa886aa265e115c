#include <algorithm>
#include <cctype>
#include <regex>

#include "end_to_end/installation.hpp"

namespace ksweep::test {
namespace {

// As GitHub names it.
std::string anchor_of(const std::string& heading) {
  std::string anchor;
  for (const unsigned char letter : heading.substr(heading.find(' ') + 1)) {
    if (letter == ' ') anchor += '-';
    if (std::isalnum(letter) != 0 || letter == '-' || letter == '_') anchor += static_cast<char>(std::tolower(letter));
  }
  return anchor;
}

// The page without its blocks of code, which may look like headings or links.
std::string prose_of(const std::filesystem::path& page) {
  std::string prose;
  bool is_code = false;
  for (const auto& line : lines_of(read_file(page))) {
    if (line.starts_with("```")) is_code = !is_code;
    if (!is_code) prose += line + '\n';
  }
  return prose;
}

bool has_anchor(const std::filesystem::path& page, const std::string& anchor) {
  return std::ranges::any_of(lines_of(prose_of(page)), [&](const std::string& line) {
    return line.starts_with('#') && anchor_of(line) == anchor;
  });
}

std::vector<std::filesystem::path> pages_in(const std::filesystem::path& root) {
  std::vector pages{root / "README.md", root / "CHANGELOG.md"};
  for (const auto& entry : std::filesystem::recursive_directory_iterator(root / "docs")) {
    if (entry.path().extension() == ".md") pages.push_back(entry.path());
  }
  return pages;
}

// A line for each relative link whose file or heading does not exist.
std::string dead_links_in(const std::filesystem::path& root) {
  const std::regex link(R"(\]\(([^():#]*)(?:#([^()]*))?\))");
  std::string dead;
  for (const auto& page : pages_in(root)) {
    const auto text = prose_of(page);
    for (std::sregex_iterator match(text.begin(), text.end(), link), end; match != end; ++match) {
      const auto target = match->length(1) == 0 ? page : page.parent_path() / match->str(1);
      if (!exists(target) || (match->length(2) > 0 && !has_anchor(target, match->str(2))))
        dead += page.filename().string() + ": " + match->str().substr(1) + '\n';
    }
  }
  return dead;
}

// A line for each file under these folders that a page names, and that `base` lacks. A name with capitals, such as
// NAME.toml, stands for any. The changelog may name what is gone.
std::string absent_files_in(const std::filesystem::path& root, const std::string& folders,
                            const std::filesystem::path& base) {
  const std::regex name(R"([` =]((?:)" + folders + R"()/[a-z][a-z0-9_./-]*[a-z0-9/])(?=[`\s,]))");
  std::string absent;
  for (const auto& page : pages_in(root)) {
    const auto text = page.filename() == "CHANGELOG.md" ? "" : read_file(page);
    for (std::sregex_iterator match(text.begin(), text.end(), name), end; match != end; ++match) {
      if (!exists(base / match->str(1))) absent += page.filename().string() + ": " + match->str(1) + '\n';
    }
  }
  return absent;
}

}  // namespace

TEST_CASE("no link of the manual is dead, in the source or in an installation") {
  CHECK(dead_links_in(source_path("")) == "");
  const Folder folder;
  install_in(folder);
  CHECK(dead_links_in(folder / "moved/share/doc/ksweep") == "");
}

TEST_CASE("the files that the manual names exist, and its suites and examples are installed") {
  CHECK(
      absent_files_in(source_path(""),
                      "bench|checks|cli|cmake|families|formats|framework|plugins|reports|scripts|sdk|simd|tests|tools",
                      source_path("")) == "");
  const Folder folder;
  install_in(folder);
  CHECK(absent_files_in(source_path(""), "configs|examples", folder / "moved/share/ksweep") == "");
  CHECK(folder.shell("moved/bin/ksweep cases configs/ktest.toml --count").status == 0);
  folder.shell("mkdir docs configs");
  folder.write("configs/ktest.toml", "[[walk]]\nfunctions = ['sdot']\n");
  CHECK(folder.shell("moved/bin/ksweep cases configs/ktest.toml --count").out == "1\n");
  folder.write("README.md", "`configs/ktest.toml`, `configs/NAME.toml` and kernel=configs/gone.toml\n");
  CHECK(absent_files_in(folder / "", "configs", folder / "") == "README.md: configs/gone.toml\n");
}

TEST_CASE("a link to a missing file or heading counts as dead") {
  const Folder folder;
  folder.shell("mkdir docs; touch CHANGELOG.md");
  folder.write("docs/a.md", "## A `b`, c\n[here](#a-b-c) [up](../README.md)\n```sh\n# comment\n```\n");
  folder.write("README.md", "[1](docs/a.md#a-b-c) [2](docs/b.md) [3](docs/a.md#comment) [4](https://example.org/#x)\n");
  CHECK(dead_links_in(folder / "") == "README.md: (docs/b.md)\nREADME.md: (docs/a.md#comment)\n");
}

}  // namespace ksweep::test
