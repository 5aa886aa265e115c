// Looks for what the host would silently ignore or misread in a plugin's names and options.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "function/catalogue.hpp"
#include "tools/check_plugin/checks.hpp"

namespace ksweep {
namespace {

bool is_plain_name(std::string_view name) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
  };
  return !name.empty() && std::isalpha(static_cast<unsigned char>(name[0])) != 0 && std::ranges::all_of(name, is_plain);
}

std::string renaming_advice(const std::string& name, const std::vector<std::string>& known) {
  const auto close = close_name(name, known);
  return close ? fmt::format("if it is {}, call it that; otherwise ", *close) : "";
}

class DescriptionChecker {
 public:
  DescriptionChecker(const BackendInfo& info, const std::vector<std::string>& taken) : info_(&info), taken_(&taken) {}

  Complaints check() {
    require(!info_->plugin.empty() && !info_->description.empty(), "the plugin has no name or no description",
            "set both in ksweep_plugin");
    std::set<std::string> keys;
    for (const auto& setting : info_->settings) {
      const auto subject = fmt::format("the setting '{}'", setting.key);
      if (require(setting.key != "label" && !setting.key.starts_with("env."), subject + " is reserved",
                  "rename it; `label` and `env.*` never reach a plugin")) {
        check_name(subject, setting.key, keys);
      }
      require(!setting.help.empty(), subject + " has no help", "say in `help` what it takes");
    }
    if (!info_->unavailable.empty()) return std::move(complaints_);

    require(!info_->device.empty() && !info_->library.empty(), "the backend names no device or no library",
            "set both in `open`; reports, baselines and --resume tell backends apart by them");
    require(!info_->functions.empty(), "the backend offers no function", "list them in `functions`");
    std::set<std::string> names;
    std::vector<OptionInfo> options;
    for (FunctionInfo function : info_->functions) {
      function.has_previous_options ? function.options = options : options = function.options;
      check_function(function, names);
    }
    std::set<std::string> metrics;
    for (const auto& metric : info_->metrics) check_name(fmt::format("the metric '{}'", metric), metric, metrics);
    return std::move(complaints_);
  }

 private:
  bool require(bool holds, std::string what, std::string fix) {
    if (!holds) complaints_.push_back({std::move(what), std::move(fix)});
    return holds;
  }

  bool check_name(const std::string& subject, const std::string& name, std::set<std::string>& seen) {
    return require(is_plain_name(name), subject + " cannot be typed",
                   "start the name with a letter, and use only letters, digits, _ and -") &&
           require(seen.insert(name).second, subject + " is listed twice", "list it once");
  }

  void check_function(const FunctionInfo& function, std::set<std::string>& seen) {
    const auto subject = fmt::format("the function '{}'", function.name);
    if (!check_name(subject, function.name, seen)) return;
    auto meant = standard_.names().find(function.name);
    if (function.may_be_own && !meant.empty() && yields_its_name(*standard_.entry_of(*meant[0]).function))
      meant.clear();
    const bool is_standard = meant.size() == 1 && meant[0]->function == function.name;
    if (!is_standard && !meant.empty()) {
      require(false, subject + " has a reserved name",
              fmt::format("that name selects others; list each, such as {}", meant[0]->function));
      return;
    }
    require(is_standard || function.has_own_operands || info_->is_model, subject + " is unknown, and has no operands",
            renaming_advice(function.name, standard_.names().all_names()) + "offer the extension " KSWEEP_OWN_OPERANDS);

    std::optional<OfferedFunctions> plain;
    if (!is_standard)
      plain.emplace(std::vector<FunctionInfo>{
          {.name = function.name, .has_own_operands = function.has_own_operands, .may_be_own = true}});
    const OptionSpace& space = *(is_standard ? meant : plain->names().find(function.name))[0];
    const size_t complaints_before = complaints_.size();
    std::set<std::string> options;
    for (const auto& option : function.options) {
      const auto owner = fmt::format("{}'s option '{}'", function.name, option.name);
      if (check_name(owner, option.name, options)) check_option(owner, option, space);
    }
    // The values of a list that several functions share can be wrong for only one of them if it narrows something.
    const auto narrows = [](const OptionInfo& option) {
      return option.kind == KSWEEP_OPTION_STANDARD && !(option.accepts.empty() && option.walk.empty());
    };
    const bool is_new =
        function.has_previous_options ? std::ranges::any_of(function.options, narrows) : !function.options.empty();
    if (complaints_.size() == complaints_before && is_new) check_values(function);
  }

  void check_option(const std::string& subject, const OptionInfo& option, const OptionSpace& standard) {
    if (standard.find(option.name)) {
      require(option.kind == KSWEEP_OPTION_STANDARD && option.default_value.empty(),
              subject + " redefines a standard option",
              "to narrow it, use KSWEEP_OPTION_STANDARD and no default; to add an option, take another name");
      return;
    }
    if (option.kind == KSWEEP_OPTION_STANDARD) {
      // One list may serve several functions, such as the real and the complex gemm.
      const auto has_it = [&](const Function& other) { return other.space.find(option.name).has_value(); };
      if (std::ranges::any_of(catalogue(), has_it)) return;
      std::vector<std::string> names;
      for (const auto& other : standard.options) names.push_back(other.name);
      require(false, subject + " narrows no standard option",
              renaming_advice(option.name, names) + "give it a kind and a default");
      return;
    }
    require(option.has_known_kind() || info_->has_newer_abi,
            fmt::format("{} has the unknown kind {}", subject, option.kind), "use one of the KSWEEP_OPTION_ constants");
    require(std::ranges::count(*taken_, "--" + option.name) == 0, subject + " has a reserved name",
            fmt::format("rename it; --{} is a flag of ksweep", option.name));
    require(!option.help.empty(), subject + " has no help", "say in `help` what it does");
  }

  void check_values(FunctionInfo function) {
    function.has_previous_options = false;
    try {
      const OfferedFunctions offered({function});
      const OptionSpace& space = *offered.names().find(function.name)[0];
      for (const auto& info : function.options) {
        const auto place = space.find(info.name);
        if (!place) continue;
        const Option& option = space.options[*place];
        const auto require_accepted = [&](const Value& value, std::string_view use) {
          return require(option.accepted.contains(value),
                         fmt::format("{}'s option '{}' {} {}, but accepts only {}", function.name, info.name, use,
                                     to_text(value), option.accepted.text()),
                         "change the one or the other");
        };
        if (option.role == Role::backend) require_accepted(option.default_value, "defaults to");
        if (info.walk.empty() || option.role == Role::leading_dimension) continue;
        for (const Value& value : parse_values(option, info.walk)) {
          if (!require_accepted(value, "walks")) break;
        }
      }
    } catch (const UsageError& error) {
      require(false, error.what(),
              R"(write `accepts`, `walk` and `default_value` as on the command line: "n,t", "16,32:128:32", "1:")");
    }
  }

  const BackendInfo* info_;
  const std::vector<std::string>* taken_;
  OfferedFunctions standard_;
  Complaints complaints_;
};

}  // namespace

Complaints check_description(const BackendInfo& info, const std::vector<std::string>& taken) {
  return DescriptionChecker(info, taken).check();
}

}  // namespace ksweep
