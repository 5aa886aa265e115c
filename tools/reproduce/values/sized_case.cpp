// No function says how its sizes follow from its operands, so the files' extents are tried as values of its sizes.
#include "tools/reproduce/values/sized_case.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "tools/reproduce/values/operand_arrays.hpp"

namespace ksweep {
namespace {

class SizeSearch {
 public:
  SizeSearch(std::span<const GivenOperand> given, const Function& function, const Case& subject, Problem& problem)
      : given_(given), function_(&function), problem_(&problem) {
    const auto& options = function.space.options;
    for (size_t i = 0; i < options.size(); ++i) {
      const bool is_named = std::ranges::count(subject.settings, i, &Setting::option) > 0;
      if (!is_named && (options[i].role == Role::size || options[i].name == "batch")) free_.push_back(i);
    }
    // The diagonal beside the main one is shorter by one.
    for (const int64_t more : {0, 1}) {
      for (const auto& operand : given) {
        for (const int64_t extent : operand.array.extents) {
          if (std::ranges::count(values_, extent + more) == 0) values_.push_back(extent + more);
        }
      }
    }
    if (values_.empty()) values_.push_back(1);
  }

  size_t free_count() const { return free_.size(); }

  // Sets exactly `count` of the free sizes from `first` on.
  bool find(Case& subject, size_t count, size_t first = 0) {
    constexpr int64_t most_tries = 200'000;
    if (count == 0) return ++tries_ <= most_tries && all_fit(subject);
    for (size_t i = first; i < free_.size() && tries_ <= most_tries; ++i) {
      for (const int64_t value : values_) {
        subject.set(free_[i], value);
        if (find(subject, count - 1, i + 1)) return true;
      }
      subject.set(free_[i], {});
    }
    return false;
  }

  // For the message: a legal case in which the first operand fitted.
  std::optional<Case> nearest;

 private:
  bool all_fit(const Case& subject) {
    problem_->resolve(*function_, subject);
    if (!problem_->broken_rule().empty()) return false;
    for (const auto& operand : given_) {
      const auto place = operand.place_in(*problem_);
      if (!place || !fits(operand.array, outline_of(problem_->operands()[*place]))) return false;
      if (!nearest) nearest = subject;
    }
    return true;
  }

  std::span<const GivenOperand> given_;
  const Function* function_;
  Problem* problem_;
  std::vector<size_t> free_;
  std::vector<int64_t> values_;
  int64_t tries_ = 0;
};

std::string why_nothing_fits(std::span<const GivenOperand> given, const Problem& problem) {
  const std::string& function = problem.function().space.function;
  if (!problem.broken_rule().empty())
    return fmt::format("no sizes of {} fit the files: {}", function, problem.broken_rule());
  std::vector<std::string> names;
  for (const auto& spec : problem.operands()) {
    if (spec.access != Access::write) names.emplace_back(spec.name);
  }
  for (const auto& operand : given) {
    const auto place = operand.place_in(problem);
    if (!place)
      return fmt::format("{} has no operand {}; its inputs are {}", function, operand.name, prose_list(names, "and"));
    const Elements needed = outline_of(problem.operands()[*place]);
    if (fits(operand.array, needed)) continue;
    return fmt::format(
        "{} is {}, and no sizes of {} that fit the other options and files give {} that shape; it may be {}, for "
        "example",
        operand.path, fmt::join(operand.array.extents, " x "), function, needed.name,
        fmt::join(extents_of(needed), " x "));
  }
  return "no sizes fit the files";
}

}  // namespace

Case sized_for(std::span<const GivenOperand> given, const Function& function, Case subject, Problem& problem) {
  SizeSearch search(given, function, subject, problem);
  const Case original = subject;
  for (size_t count = 0; count <= search.free_count(); ++count) {
    if (search.find(subject, count)) return subject;
  }
  problem.resolve(function, search.nearest.value_or(original));
  throw UsageError("--input", why_nothing_fits(given, problem));
}

}  // namespace ksweep
