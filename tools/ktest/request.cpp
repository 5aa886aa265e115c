#include "tools/ktest/request.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "formats/text_file.hpp"
#include "tools/ktest/program.hpp"

namespace ksweep {
namespace {

constexpr std::array<KtestFlag, 32> flags{{
    {"function", "f", "NAME", "s, d, c or z, then gemm, trmm, trsm, syrk, syr2k, gemv or symv"},
    {"order", "", "row|column", "(default: row)", true},
    {"side", "", "left|right", "(default: left)", true},
    {"uplo", "", "upper|lower", "(default: upper)", true},
    {"transA", "", "n|t|c", "(default: n)", true},
    {"transB", "", "n|t|c", "(default: n)", true},
    {"diag", "", "unit|nonunit", "(default: nonunit)", true},
    {"M", "M", "SIZE", "(default: 256)", true},
    {"N", "N", "SIZE", "(default: 256)", true},
    {"K", "K", "SIZE", "(default: 256)", true},
    {"alpha", "", "RE[,IM]", "(default: 1)", true},
    {"beta", "", "RE[,IM]", "(default: 1)", true},
    {"lda", "", "N", "a leading dimension is raised to its minimum", true},
    {"ldb", "", "N", "", true},
    {"ldc", "", "N", "", true},
    {"offA", "", "N", "elements before A in its buffer", true},
    {"offBX", "", "N", "elements before B or x", true},
    {"offCY", "", "N", "elements before C or y", true},
    {"incx", "", "N", "an increment of 0 is read as 1", true},
    {"incy", "", "N", "", true},
    {"data", "", "KIND", "random, unit, sawtooth, or a kind that `run` takes (default: random; with -b, exact)", true},
    {"cpp", "", "FILE", "the program (default: ktest.cpp)"},
    {"cl", "", "FILE", "the kernel (default: the function without its letter, as in gemm.cl)"},
    {"platform", "", "NAME", "the OpenCL platform"},
    {"device", "", "NAME", "the device"},
    {"build-options", "", "OPTIONS", "for the kernel's compiler"},
    {"decomposition", "d", "X,Y,W,X,Y,W", "tileN, tileM and tileK, then workN, workM and a width that is not used"},
    {"multikernel", "", "BOOLEAN", "has no effect: all kernels go in one file"},
    {"backend", "b", "NAME[:KEY=VALUE,...]", "(default: opencl_blas:provider=builtin)"},
    {"seed", "", "N", "for the data (default: that of `run`)"},
    {"config", "", "FILE", "lines of `name = value`, which the command line overrides (default: ktest.cfg)"},
    {"skip-accuracy", "", "", "leave out the reference and the verdict"},
}};

std::string unquoted(std::string_view text) {
  const bool is_quoted = text.size() > 1 && text.front() == text.back() && (text[0] == '"' || text[0] == '\'');
  return std::string(is_quoted ? text.substr(1, text.size() - 2) : text);
}

// "re,im" as `run` takes it.
std::string scalar_text(const Option& option, const Located& value) {
  const auto parts = split(value.text, ',');
  if (parts.size() == 1) return value.text;
  if (parts.size() > 2 || option.kind != Kind::complex) {
    throw UsageError(fmt::format("--{} takes {}, not '{}'", option.name,
                                 option.kind == Kind::complex ? "re or re,im" : "one real number", value.text));
  }
  return to_text(Scalar(parse_real(parts[0]), parse_real(parts[1])));
}

void add_decomposition(const Located& value, const OptionSpace& space, WalkText& walk) {
  std::string text = value.text;
  std::ranges::replace(text, ',', ' ');
  const auto numbers = shell_words(text);
  constexpr std::array names{"tileN", "tileM", "tileK", "workN", "workM"};
  if (numbers.size() != names.size() + 1) throw UsageError(value.place, "--decomposition takes six integers");
  for (size_t i = 0; i < names.size(); ++i) {
    if (space.find(names.at(i))) walk.axes.push_back({{{names.at(i), value.place}}, {{numbers[i], value.place}}});
  }
}

void raise_leading_dimensions(const Function& function, Case& subject) {
  const auto& options = function.space.options;
  Case plain = subject;
  std::erase_if(plain.settings,
                [&](const Setting& setting) { return options[setting.option].role == Role::leading_dimension; });
  Problem least;
  least.resolve(function, plain);
  if (!least.broken_rule().empty()) return;
  for (auto& [option, value] : subject.settings) {
    if (options[option].role == Role::leading_dimension)
      value = std::max(std::get<int64_t>(value), std::get<int64_t>(least.arguments()[option]));
  }
}

}  // namespace

std::span<const KtestFlag> ktest_flags() { return flags; }

KtestValues read_ktest_config(const std::string& path) {
  std::vector<std::string> names;
  for (const auto& flag : flags) {
    if (flag.name != std::string_view("config")) names.emplace_back(flag.name);
  }
  std::string text = read_text_file(path);
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  KtestValues values;
  size_t number = 0;
  for (const auto whole : split(text, '\n')) {
    const auto place = fmt::format("{}:{}", path, ++number);
    const auto line = trim(whole.substr(0, whole.find('#')));
    if (line.empty()) continue;
    const size_t equals = line.find('=');
    if (equals == std::string_view::npos) throw UsageError(place, "expected name = value");
    const std::string name(trim(line.substr(0, equals)));
    if (std::ranges::count(names, name) == 0) throw UsageError(place, unknown_name("name", name, names));
    if (!values.try_emplace(name, Located{unquoted(trim(line.substr(equals + 1))), place}).second)
      throw UsageError(place, fmt::format("{} is given twice", name));
  }
  return values;
}

bool parse_ktest_boolean(const Located& value) {
  const auto word = lower_case(value.text);
  if (word.empty() || word == "true" || word == "yes" || word == "on" || word == "1") return true;
  if (word == "false" || word == "no" || word == "off" || word == "0") return false;
  throw UsageError(value.place, fmt::format("expected true or false, not '{}'", value.text));
}

const Function& ktest_function(const KtestValues& values, const OfferedFunctions& offering) {
  const auto given = values.find("function");
  if (given == values.end()) throw UsageError("name a function, as in --function sgemm");
  std::vector<std::string> names;
  for (const auto& entry : offering.entries()) {
    if (!is_ktest_function(*entry.function)) continue;
    if (same_letters(entry.function->space.function, given->second.text)) return *entry.function;
    names.push_back(entry.function->space.function);
  }
  if (!offering.names().find(given->second.text).empty()) {
    throw UsageError(given->second.place, fmt::format("{}; `ksweep reproduce` takes any function",
                                                      unknown_name("function", given->second.text, names)));
  }
  throw UsageError(given->second.place, unknown_name("function", given->second.text, names));
}

Case ktest_case(const KtestValues& values, const WalkText& others, const OfferedFunctions& offering) {
  const Function& function = ktest_function(values, offering);
  const OptionSpace& space = function.space;
  WalkText walk{{{space.function}}, {}};
  for (const auto& flag : flags) {
    const auto given = values.find(flag.name);
    const auto index = space.find(flag.name);
    if (given == values.end() || !flag.is_case_option || !index) continue;
    const Option& option = space.options[*index];
    Located value = given->second;
    if (option.role == Role::data && std::ranges::count(ktest_patterns, value.text) > 0) continue;
    try {
      if (option.role == Role::scalar) value.text = scalar_text(option, value);
      if (option.role == Role::increment && parse_value(option, value.text) == Value(int64_t{0}))
        value.text = std::to_string(1);
    } catch (const UsageError& error) {
      throw UsageError(value.place, error.what());
    }
    walk.axes.push_back({{{flag.name, value.place}}, {value}});
  }
  if (const auto given = values.find("decomposition"); given != values.end())
    add_decomposition(given->second, space, walk);

  std::vector<std::string> names;
  for (const auto& flag : flags) names.push_back(fmt::format("--{}", flag.name));
  const auto cases = product_of_each(std::move(bind_suite({walk}, others, {&offering.names()}, names)[0]));
  if (cases->size() != 1) throw UsageError("make-ktest writes one case, so each option takes one value");
  Case subject;
  cases->write_case(0, subject);
  raise_leading_dimensions(function, subject);
  return subject;
}

}  // namespace ksweep
