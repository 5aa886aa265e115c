#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <iostream>
#include <set>

#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "cli/endless_sweep.hpp"
#include "cli/run_addition.hpp"
#include "cli/selection.hpp"

namespace ksweep {
namespace {

// A sweep's calls are small, so that a hang can be told in seconds.
constexpr TimeLimit sweep_limit{.seconds = 3};

WalkText everything_offered(const std::vector<Assignment>& assignments) {
  WalkText walk;
  for (const auto& assignment : assignments) {
    for (const auto& entry : assignment.backend->offering().entries()) {
      const auto& name = entry.function->space.function;
      if (entry.is_swept_by_default() && std::ranges::count(walk.functions, name, &Located::text) == 0)
        walk.functions.push_back({name});
    }
  }
  if (walk.functions.empty()) throw UsageError("the backend offers no functions");
  return walk;
}

std::unique_ptr<Walk> plan(const Backend& backend, const std::vector<BoundWalk>& walks, SweepSettings settings,
                           bool has_budget, bool functions_are_named) {
  settings.has_guards = backend.info().has_guards();
  std::vector<std::unique_ptr<FunctionSweep>> sweeps;
  auto sequence = std::make_unique<Sequence>();
  for (const auto& walk : walks) {
    const auto& entry = backend.offering().entry_of(*walk.space);
    if (entry.place_in_plugin) {
      settings.is_last_function = std::none_of(&walk + 1, walks.data() + walks.size(), [&](const BoundWalk& later) {
        return backend.offering().entry_of(*later.space).place_in_plugin.has_value();
      });
      sweeps.push_back(std::make_unique<FunctionSweep>(*entry.function, walk.axes, settings));
    } else if (functions_are_named) {
      sequence->add(std::make_unique<ProductWalk>(*walk.space, std::vector<Axis>{}));  // one case, to say so
    }
  }
  if (has_budget && !settings.is_full && !sweeps.empty()) return std::make_unique<EndlessSweep>(std::move(sweeps));
  for (auto& sweep : sweeps) sequence->add(std::move(sweep));
  return sequence;
}

std::unique_ptr<Walk> plan_again(const Backend* backend, const std::vector<BoundWalk>* walks, SweepSettings settings,
                                 const std::set<std::string>& functions, uint64_t seed) {
  std::vector<BoundWalk> chosen;
  std::ranges::copy_if(*walks, std::back_inserter(chosen),
                       [&](const BoundWalk& walk) { return functions.contains(walk.space->function); });
  settings.seed = seed;
  return plan(*backend, chosen, settings, false, false);
}

// Winners are among runs of one problem, so only the backend's own options are walked, and all of their product.
std::unique_ptr<Walk> plan_tuning(std::vector<BoundWalk> walks) {
  for (auto& walk : walks) {
    for (size_t i = 0; i < walk.space->options.size(); ++i) {
      const Option& option = walk.space->options[i];
      const auto is_named = [&](const Axis& axis) { return std::ranges::count(axis.options, i) > 0; };
      if (option.role == Role::backend && !option.walk.empty() && std::ranges::none_of(walk.axes, is_named))
        walk.axes.emplace_back(i, option.walk);
    }
  }
  return product_of_each(std::move(walks));
}

std::string selection_of(const WalkText& named, const SweepSettings& sweep) {
  std::set<std::string> parts;
  for (const auto& axis : named.axes) {
    std::vector<std::string> values;
    for (const auto& value : axis.values) values.push_back(value.text);
    parts.insert(fmt::format(" --{} {}", axis.options[0].text, fmt::join(values, ",")));
  }
  if (sweep.max_size) parts.insert(fmt::format(" --max-size {}", *sweep.max_size));
  if (sweep.is_full) parts.insert(" --full");
  return fmt::format("sweep{}", fmt::join(parts, ""));
}

ExitStatus sweep_command(const Invocation& invocation) {
  RunFlags common;
  SweepSettings sweep;
  std::optional<double> budget;
  std::vector<Flag> flags;
  add_group(flags, "Cases",
            {{"--budget", "SECONDS", "go on for this long, with further random cases", &budget},
             {"--full", "", "walk the whole product of every option's values", &sweep.is_full},
             {"--max-size", "N", "leave out sizes above this", &sweep.max_size}});
  std::ranges::move(common.flags(), std::back_inserter(flags));
  const RunAdditions additions(flags, true);
  auto named = parse_case_words(
      invocation.parse(fmt::format("Looks for faults in everything that a backend offers. A named option replaces that "
                                   "option's list.\n{}",
                                   case_options_help),
                       flags, true),
      "");
  if (budget && *budget <= 0) throw UsageError("--budget must be more than 0");
  if (sweep.max_size && *sweep.max_size < 1) throw UsageError("--max-size must be at least 1");
  auto settings = common.settings(invocation, sweep_limit);
  settings.budget = budget;
  settings.skips_known_crashes = true;
  for (const auto& function : named.functions) settings.named_functions.emplace_back(trim(function.text));
  if (!settings.baseline.advice.empty()) std::cerr << "ksweep: " << settings.baseline.advice << '\n';
  sweep.seed = settings.cases.seed;

  auto assignments = open_backends(common.backends, common.families);
  const bool functions_are_named = !named.functions.empty();
  const Suite suite{functions_are_named ? WalkText{std::exchange(named.functions, {}), {}}
                                        : everything_offered(assignments)};
  const auto walks = bind_suite(suite, named, function_names_of(assignments), names_of(flags));
  for (size_t i = 0; i < assignments.size(); ++i) {
    const Backend& backend = *assignments[i].backend;
    if (functions_are_named) assignments[i].functions = functions_in(walks[i]);
    assignments[i].selection = selection_of(named, sweep);
    const bool tunes = settings.cases.time && common.keeps_best();
    assignments[i].walk =
        tunes ? plan_tuning(walks[i]) : plan(backend, walks[i], sweep, budget.has_value(), functions_are_named);
    if (!tunes && !budget) assignments[i].sweep_again = std::bind_front(plan_again, &backend, &walks[i], sweep);
    if (sweep.is_full && backend.is_available()) {
      std::cout << fmt::format("{}: the whole product has {}", backend.spec().label,
                               counted(assignments[i].walk->size(), "case"))
                << std::endl;
    }
  }
  return additions.execute(common, assignments, settings, invocation, {}, false);
}

const Command sweep_entry(30, "sweep", "look for faults in everything that a backend offers", sweep_command,
                          "ksweep sweep --function dgemv\n"
                          "ksweep sweep -b ./libmine.so --budget 60 --out report.html");

}  // namespace
}  // namespace ksweep
