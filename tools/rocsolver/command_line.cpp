#include "tools/rocsolver/command_line.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "tools/rocsolver/parameters.hpp"

namespace ksweep::rocsolver {
namespace {

enum class Takes { integer, real, letter, text };

struct FlagForm {
  Takes takes = Takes::integer;
  std::string letters{};
};

using FlagForms = std::map<std::string, FlagForm>;

// The catalogue's flags, and what the program's parser takes beyond them. That decides only how a line is refused.
FlagForms make_flag_forms() {
  FlagForms forms{
      {"function", {Takes::text}},    {"backend", {Takes::text}},     {"precision", {Takes::letter, "sdcz"}},
      {"uplo", {Takes::letter, "F"}}, {"side", {Takes::letter, "B"}}, {"rfinfo_mode", {Takes::letter, "12"}}};
  for (const auto name :
       split("iters verify perf batch_count device singular mem_query alg_mode hash profile profile_kernels inca incb "
             "incc nnzA nnzL nnzM nnzT nnzU",
             ' '))
    forms[std::string(name)] = {Takes::integer};
  for (const BenchFunction& function : bench_functions()) {
    for (const auto& parameter : function.parameters) {
      // The program prints this stride, but has no flag for it.
      if (parameter.name == "strideC") continue;
      const Option& option = parameter.option;
      const Takes takes = option.kind == Kind::choice ? Takes::letter
                          : option.kind == Kind::real ? Takes::real
                                                      : Takes::integer;
      forms.try_emplace(parameter.flag, FlagForm{takes}).first->second.letters += parameter.letters();
    }
  }
  return forms;
}

const FlagForms& flag_forms() {
  static const FlagForms forms = make_flag_forms();
  return forms;
}

std::string name_of_flag(const std::string& word) {
  static const std::map<std::string, std::string> short_names{
      {"-f", "function"}, {"-r", "precision"}, {"-i", "iters"}, {"-v", "verify"}, {"-b", "backend"}};
  if (short_names.contains(word)) return short_names.at(word);
  std::string name = word.substr(std::min(word.size(), word.find_first_not_of('-')));
  if (!is_flag(name) || with_dashes(name) != word) throw Refusal(fmt::format("Option {} is not defined.", word));
  return name;
}

// Unlike the program, this reads the whole of a value.
Value read_value(const std::string& flag, const std::string& name, const std::string& text) {
  const Takes takes = flag_forms().at(name).takes;
  try {
    if (takes == Takes::real) return Scalar(parse_real(text));
    if (takes != Takes::integer) return Word(text);
    const int64_t number = parse_integer(text);
    const bool fits = name.starts_with("stride") || number == static_cast<int32_t>(number);
    if (fits && (name != "iters" || number > 0)) return number;
  } catch (const UsageError&) {
    // The program's own words follow.
  }
  throw Refusal("Invalid value for " + flag);
}

// The forms with 64-bit sizes solve the same problems.
std::string without_width(std::string name) {
  if (constexpr std::string_view suffix = "_64"; name.ends_with(suffix)) name.resize(name.size() - suffix.size());
  return name;
}

// Before the other flags, since some of them may belong to the missing function alone.
void check_function(const std::vector<std::string>& words) {
  static const auto known = [] {
    std::vector<std::string> names;
    for (const BenchFunction& function : bench_functions())
      std::ranges::move(function.names(), std::back_inserter(names));
    return names;
  }();
  const auto flag =
      std::find_if(words.rbegin(), words.rend(), [](const auto& word) { return word == "-f" || word == "--function"; });
  if (flag == words.rend() || flag == words.rbegin() || std::ranges::count(known, without_width(flag[-1])) > 0) return;
  if (std::ranges::count(words, "--help") + std::ranges::count(words, "-h") == 0) throw MissingFunction(flag[-1]);
}

}  // namespace

CommandLine::CommandLine(const std::vector<std::string>& words) {
  check_function(words);
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (word == "--help" || word == "-h") {
      wants_help = true;
      continue;
    }
    const std::string name = name_of_flag(word);
    if (++i == words.size()) throw Refusal("Missing required value for " + word);
    given[name] = read_value(word, name, words[i]);
  }
  for (const auto& [name, value] : given) {
    const std::string letters = letters_of(name);
    if (wants_help || letters.empty()) continue;
    const std::string& text = std::get<Word>(value).text();
    if (text.size() != 1 || letters.find(text) == std::string::npos) throw Refusal("Invalid value for " + name);
  }

  const auto take = [&](const std::string& name, const Value& otherwise) {
    const auto found = given.extract(name);
    return found.empty() ? otherwise : found.mapped();
  };
  const auto integer = [&](const std::string& name, int64_t otherwise) {
    return std::get<int64_t>(take(name, otherwise));
  };
  function = without_width(to_text(take("function", Word(function))));
  precision = to_text(take("precision", Word("s")))[0];
  backend = to_text(take("backend", Word("")));
  iterations = integer("iters", iterations);
  batch_count = integer("batch_count", batch_count);
  device = integer("device", device);
  verifies = integer("verify", 0) != 0;
  is_terse = integer("perf", 0) != 0;
  is_singular = integer("singular", 0) != 0;
  asks_memory = integer("mem_query", 0) != 0;
  is_hybrid = integer("alg_mode", 0) != 0;
  asks_hash = integer("hash", 0) != 0;
  // Only rocSOLVER itself keeps such a log.
  given.erase("profile");
  given.erase("profile_kernels");
}

std::string with_dashes(const std::string& name) { return (name.size() == 1 ? "-" : "--") + name; }
bool is_flag(const std::string& name) { return flag_forms().contains(name); }
std::string letters_of(const std::string& name) { return is_flag(name) ? flag_forms().at(name).letters : ""; }

}  // namespace ksweep::rocsolver
