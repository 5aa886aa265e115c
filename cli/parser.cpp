#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <bit>
#include <iostream>
#include <sstream>

#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "cli/command.hpp"
#include "cli/help.hpp"
#include "space/value.hpp"

namespace ksweep {
namespace {

class Binder {
 public:
  Binder(CLI::App& app, const Flag& flag) : app_(&app), flag_(&flag) {}

  CLI::Option* operator()(bool* target) const { return app_->add_flag(flag_->names, *target, flag_->help); }
  CLI::Option* operator()(std::string* target) const {
    return each([target](const std::string& text) { *target = with_home(text); });
  }
  CLI::Option* operator()(std::vector<std::string>* target) const {
    auto* option = each([target](const std::string& text) { target->push_back(with_home(text)); });
    return flag_->names.starts_with('-') ? option : option->expected(0, -1)->allow_extra_args();
  }
  CLI::Option* operator()(std::optional<int64_t>* target) const {
    return each([target](const std::string& text) { *target = parse_integer(text); });
  }
  CLI::Option* operator()(std::optional<double>* target) const {
    return each([target](const std::string& text) { *target = parse_real(text); });
  }

 private:
  CLI::Option* each(const std::function<void(const std::string&)>& take) const {
    const auto take_all = [take, name = std::string(split(flag_->names, ',').back())](const CLI::results_t& texts) {
      try {
        std::ranges::for_each(texts, take);
      } catch (const UsageError& error) {
        throw UsageError(name, error.what());
      }
      return true;
    };
    auto* option = app_->add_option(flag_->names, take_all, flag_->help)->type_name(flag_->value_name);
    return flag_->names.starts_with('-') ? option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll) : option;
  }

  CLI::App* app_;
  const Flag* flag_;
};

// "16,384" is a list, and may well be meant as one. But its digits make a power of two, which is seldom chance.
void warn_of_grouped_digits(const std::string& word) {
  const auto value = word.substr(word.find('=') + 1);
  const auto groups = split(value, ',');
  if (groups.size() != 2 || groups[0].size() > 3 || groups[1].size() != 3 || groups[1][0] == '0') return;
  const auto digits = fmt::format("{}{}", groups[0], groups[1]);
  if (digits.find_first_not_of("0123456789") != std::string::npos || groups[0].empty()) return;
  if (std::has_single_bit(static_cast<uint64_t>(parse_integer(digits))))
    print_error(fmt::format("{} is two values, {} and {}; for one, write {}", value, groups[0], groups[1], digits));
}

// Set while help_of asks. A command may rewrite its invocation before it parses, so this cannot travel in that.
CommandHelp*& wanted_help() {
  static CommandHelp* help = nullptr;
  return help;
}

}  // namespace

CommandHelp help_of(const Command& command) {
  CommandHelp help;
  wanted_help() = &help;
  std::ostringstream printed;
  auto* const console = std::cout.rdbuf(printed.rdbuf());
  try {
    command.run({"ksweep", {std::string(command.name), "--help"}});
  } catch (const HelpShown&) {
    // as it should
  }
  std::cout.rdbuf(console);
  wanted_help() = nullptr;
  help.own_text = printed.str();
  return help;
}

std::vector<std::string> names_of(const std::vector<Flag>& flags) {
  std::vector<std::string> names{"--help"};
  for (const auto& flag : flags) {
    if (flag.names.starts_with('-')) names.emplace_back(split(flag.names, ',').back());
  }
  return names;
}

std::vector<std::string> Invocation::parse(std::string_view description, const std::vector<Flag>& flags,
                                           bool takes_cases) const {
  if (wanted_help() != nullptr) {
    *wanted_help() = {std::string(description), flags, takes_cases};
    throw HelpShown();
  }
  CLI::App app{std::string(description), "ksweep " + arguments[0]};
  app.allow_extras();
  for (const auto& flag : flags) std::visit(Binder(app, flag), flag.target);
  try {
    app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend() - 1));
  } catch (const CLI::CallForHelp&) {
    print_help(arguments[0], {std::string(description), flags, takes_cases});
    throw HelpShown();
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  auto rest = app.remaining();
  if (takes_cases) std::ranges::for_each(rest, warn_of_grouped_digits);
  if (takes_cases || rest.empty()) return rest;
  if (!rest[0].starts_with('-')) throw UsageError(fmt::format("unexpected argument '{}'", rest[0]));
  throw UsageError(unknown_name("option", rest[0].substr(0, rest[0].find('=')), names_of(flags)));
}

}  // namespace ksweep
