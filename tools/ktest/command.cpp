#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <iostream>

#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "cli/command.hpp"
#include "cli/selection.hpp"
#include "reports/writers.hpp"
#include "tools/common/stamp.hpp"
#include "tools/ktest/ktest_report.hpp"
#include "tools/ktest/request.hpp"
#include "tools/ktest/verification.hpp"

namespace ksweep {
namespace {

constexpr const char* make_ktest_description =
    "Writes one case as a kernel and a program, ktest.cpp, that checks it without ksweep. For a library, the program\n"
    "calls that. Flags that the function does not use are ignored. --guard, --draw and a backend's own options may "
    "follow.";

// ktest takes the numbers of a decomposition as separate words too, and --multikernel alone.
Invocation with_single_values(const Invocation& given) {
  Invocation joined{given.program, {}};
  auto& words = joined.arguments;
  for (size_t i = 0; i < given.arguments.size(); ++i) {
    const std::string& word = given.arguments[i];
    const bool follows_decomposition =
        words.size() > 1 && (words.rbegin()[1] == "-d" || words.rbegin()[1] == "--decomposition");
    if (follows_decomposition && std::isdigit(static_cast<unsigned char>(word[0])) != 0) {
      words.back() += "," + word;
      continue;
    }
    const bool is_bare = i + 1 == given.arguments.size() || given.arguments[i + 1].starts_with('-');
    words.push_back(word == "--multikernel" && is_bare ? word + "=true" : word);
  }
  return joined;
}

struct Request {
  KtestValues values;
  std::vector<std::string> other_words;
  std::string suite;
  bool only_kernels = false;

  explicit Request(const Invocation& invocation) {
    std::map<std::string, std::vector<std::string>> given;
    bool skips_accuracy = false;
    std::vector<Flag> flags;
    for (const auto& flag : ktest_flags()) {
      const auto names = fmt::format("{}--{}", *flag.letter != '\0' ? fmt::format("-{},", flag.letter) : "", flag.name);
      flags.push_back({names, flag.value_name, flag.help, &given[flag.name],
                       flag.is_case_option || flag.name == std::string_view("function") ? "The case" : "The program"});
      if (*flag.value_name == '\0') flags.back().target = &skips_accuracy;
    }
    flags.push_back(
        {"--verify", "SUITE", "write, build and run each case, and write ktest_report.dat", &suite, "Verifying"});
    flags.push_back(
        {"--kernels-only", "", "with --verify: only compare each kernel with the last", &only_kernels, "Verifying"});
    other_words = with_single_values(invocation).parse(make_ktest_description, flags, true);
    if (only_kernels && suite.empty()) throw UsageError("--kernels-only needs --verify");

    if (skips_accuracy) values["skip-accuracy"] = {"true"};
    for (const auto& [name, texts] : given) {
      if (texts.size() > 1) throw UsageError(fmt::format("--{} is given more than once", name));
      if (!texts.empty()) values[name] = {texts[0]};
    }
    const auto config = text("config", "ktest.cfg");
    if (values.contains("config") || std::filesystem::exists(config)) values.merge(read_ktest_config(config));
    is_set("multikernel");
  }

  std::string text(const char* name, const std::string& otherwise = "") const {
    return values.contains(name) ? values.at(name).text : otherwise;
  }
  bool is_set(const char* name) const { return values.contains(name) && parse_ktest_boolean(values.at(name)); }

  BackendSpec backend() const {
    auto spec = backends_named({text("backend", "opencl_blas:provider=builtin")})[0];
    // Devices are listed as "device (platform)".
    const auto platform = text("platform").empty() ? "" : " (" + text("platform") + ")";
    if (const auto name = text("device") + platform; !name.empty()) spec.settings["device"] = name;
    if (!text("build-options").empty()) spec.settings["build_options"] = text("build-options");
    return spec;
  }

  KtestSettings settings() const {
    const auto data = text("data", values.contains("backend") ? "exact" : "random");
    const int64_t seed = values.contains("seed") ? parse_integer(text("seed")) : CaseSettings::default_seed;
    if (seed < 0) throw UsageError("--seed must not be negative");
    return {.program_file = text("cpp", "ktest.cpp"),
            .kernel_file = text("cl"),
            .pattern = std::ranges::count(ktest_patterns, data) > 0 ? data : "",
            .seed = static_cast<uint64_t>(seed),
            .checks = !is_set("skip-accuracy")};
  }
};

constexpr const char* ktest_report_file = "ktest_report.dat";

void check_report_is_replaceable(const std::vector<std::string>& suites) {
  check_distinct({ktest_report_file}, suites);
  const auto earlier = contents_at_risk(ktest_report_file);
  const auto starts = split("Failed cases:,All tests passed,# No case was checked,# Incomplete:", ',');
  if (earlier.empty() || std::ranges::any_of(starts, [&](auto start) { return earlier.starts_with(start); })) return;
  throw UsageError(fmt::format("{} is no report of ktest, and would be replaced; move it", ktest_report_file));
}

ExitStatus verify(const Request& request, Backend& backend) {
  auto words = request.other_words;
  words.insert(words.begin(), request.suite);
  const KtestSettings given = request.settings();
  for (const auto& flag : ktest_flags()) {
    const std::string name = flag.name;
    const bool selects = name == "data" ? given.pattern.empty() : flag.is_case_option || name == "function";
    if (selects && request.values.contains(name))
      words.push_back(fmt::format("--{}={}", name, request.text(flag.name)));
  }
  const auto selection = Selection::from(words);
  check_report_is_replaceable(selection.files);
  const auto walk =
      product_of_each(std::move(bind_suite(selection.suite, selection.command_line, {&backend.offering().names()})[0]));
  KtestGenerator generator(backend);
  return verify_programs(generator, *walk, {.pattern = given.pattern, .seed = given.seed}, !request.only_kernels,
                         *make_ktest_report(ktest_report_file), std::cout);
}

ExitStatus make_ktest(const Request& request) {
  if (request.suite.empty()) ktest_function(request.values, OfferedFunctions());
  Backend backend(request.backend());
  if (!backend.is_available()) throw std::runtime_error(backend.unavailability());
  if (!request.suite.empty()) return verify(request, backend);

  const Case subject = ktest_case(request.values, parse_case_words(request.other_words, ""), backend.offering());
  KtestGenerator generator(backend);
  const Reproduction written = generator.reproduce(subject);
  if (written.outcome.status != Status::pass) throw std::runtime_error(written.outcome.reason);
  for (const auto& name : generator.write(subject, written.program, request.settings(), ""))
    std::cout << fmt::format("Generating '{}' ...\n", name);
  return ExitStatus::ok;
}

// As in ktest, help and bad usage end with 1.
ExitStatus make_ktest_command(const Invocation& invocation) {
  try {
    return make_ktest(Request(invocation));
  } catch (const HelpShown&) {
    return ExitStatus::failure;
  } catch (const UsageError& error) {
    std::cerr << "ksweep: " << error.what() << '\n';
    return ExitStatus::failure;
  }
}

const Command make_ktest_entry(80, "make-ktest", "write one case as a program that needs no ksweep", make_ktest_command,
                               "ksweep make-ktest --function sgemm --M 64");

}  // namespace
}  // namespace ksweep
