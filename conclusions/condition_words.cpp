// The words with which findings name the usual conditions of a call.
#include "results/condition_wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "checks/calling.hpp"

namespace ksweep {
namespace {

std::vector<std::string> texts_of_values(std::span<const Value> values) {
  std::vector<std::string> texts;
  for (const auto& value : values) texts.push_back(to_text(value));
  return texts;
}

std::string thread_words(std::span<const Value> failing, std::span<const Value> all) {
  if (!std::holds_alternative<int64_t>(failing[0])) return "";
  const auto numbers = [](std::span<const Value> values) {
    std::vector<int64_t> sorted;
    for (const auto& value : values) sorted.push_back(std::get<int64_t>(value));
    std::ranges::sort(sorted);
    return sorted;
  };
  const auto counts = numbers(failing);
  const auto tried = numbers(all);
  if (counts[0] < 1) return "";  // a backend's word for its default
  if (std::equal(counts.rbegin(), counts.rend(), tried.rbegin()))
    return fmt::format("with {} or more threads", counts[0]);
  if (counts.size() == 1) return "with " + counted(counts[0], "thread");
  const std::vector<Value> sorted(counts.begin(), counts.end());
  return fmt::format("with {} threads", prose_list(texts_of_values(sorted), "or"));
}

std::string interface_words(std::span<const Value> failing, std::span<const Value> all) {
  // Each phrase stands for the values that hold one of its words.
  for (const auto& [word, phrase] : {std::pair("cblas", "through CBLAS"),
                                     {"fortran", "through the Fortran symbol"},
                                     {"lowercase", "through the Fortran symbol with lower-case letters"},
                                     {"lapacke", "through LAPACKE"},
                                     {"lapacke-column lapacke-row", "through LAPACKE without _work"},
                                     {"-row", "through LAPACKE in row order"}}) {
    std::vector<Value> named;
    std::ranges::copy_if(all, std::back_inserter(named), [parts = split(word, ' ')](const Value& value) {
      return std::ranges::any_of(parts,
                                 [&](std::string_view part) { return to_text(value).find(part) != std::string::npos; });
    });
    if (std::ranges::equal(named, failing)) return phrase;
  }
  return "";
}

std::string calling_words(std::span<const Value> failing, std::span<const Value> /*all*/) {
  static const std::map<std::string_view, std::string> phrases{
      {calling::repeatedly, "when called repeatedly"},
      {calling::watching_modes, "in a call"},
      {calling::after_loading, "when the library is loaded"},
      {calling::read_only, "when the inputs are read-only"},
      {calling::concurrently, "while another thread calls the library"},
      {calling::after_fork, "after fork"},
      {calling::on_small_stack, "on a small stack"},
      {calling::on_real_data, "when repeated on real data"},
      {calling::far_apart, "when a matrix spans more than 2^31 elements"},
      {calling::then_exit, "when the process exits"}};
  std::vector<std::string> parts;
  for (const auto& value : texts_of_values(failing)) {
    if (value == calling::twice) return "when called twice";  // which most other values do as well
    if (!phrases.contains(value)) return "";
    parts.push_back(phrases.at(value));
  }
  return prose_list(parts, "or");
}

std::string illegal_words(std::span<const Value> failing, std::span<const Value> all) {
  const auto names = texts_of_values(failing);
  if (std::ranges::count(names, "none") > 0) return "";
  return fmt::format("when {} is illegal",
                     names.size() > 2 && names.size() + 1 == all.size() ? "any argument" : prose_list(names, "or"));
}

const Registered<ConditionWording> thread_wording(0, {"threads", thread_words});
const Registered<ConditionWording> interface_wording(0, {"interface", interface_words});
const Registered<ConditionWording> calling_wording(0, {"calling", calling_words});
const Registered<ConditionWording> illegal_wording(0, {"illegal", illegal_words});

}  // namespace
}  // namespace ksweep
