// Writes the matrix products of a language model's token as cases of gemm, which any backend can run and time.
#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "base/usage_error.hpp"
#include "cli/command.hpp"
#include "cli/selection.hpp"
#include "signatures/gemm_types.hpp"

namespace ksweep {
namespace {

// Takes the cases of pim_token, one for each product that a model may have.
class ProductLines : public Sink {
 public:
  explicit ProductLines(std::string gemm) : gemm_(std::move(gemm)) {}

  void begin(const RunRecord& run) override { metrics_ = run.backends[0].metrics; }

  void add_case(const CaseRecord& record) override {
    const Outcome& outcome = record.outcome;
    if (outcome.status != Status::estimated) {
      if (refusal_.empty() && !outcome.reason.ends_with("no such --product")) refusal_ = outcome.reason;
      return;
    }
    const auto metric = [&](const char* name) {
      return outcome.metrics.at(std::ranges::find(metrics_, name) - metrics_.begin());
    };
    const Case& subject = *record.subject;
    text_ += fmt::format("--function {} --M {:.0f} --N {:.0f} --K {:.0f} --beta 0 --calls {:.0f}  # {}\n", gemm_,
                         metric("product_rows"), metric("product_vectors"), metric("product_columns"),
                         metric("product_calls"), to_text(subject.settings.back().value));
  }

  const std::string& text() const {
    if (!refusal_.empty()) throw UsageError(refusal_);
    return text_;
  }

 private:
  std::string gemm_;
  std::vector<std::string> metrics_;
  std::string text_;
  std::string refusal_;
};

ExitStatus token_products_command(const Invocation& invocation) {
  std::string gemm = "sgemm";
  const std::vector<Flag> flags{
      {"--function", "GEMM", "the function of the cases, such as hgemm (default: sgemm)", &gemm},
  };
  const auto words = invocation.parse(
      "Prints the matrix products of one token of a language model as cases, with their counts, for `run`.\n"
      "It takes the options of pim_token, such as --model NAME|config.json, --context and --sequences.",
      flags, true);
  std::vector<std::string> gemms;
  for (const auto& types : gemm_types) gemms.emplace_back(types.name);
  if (std::ranges::count(gemms, gemm) == 0) throw UsageError("--function", unknown_name("gemm", gemm, gemms));

  auto assignments = open_backends({"pim_model"});
  const FunctionNames& names = assignments[0].backend->offering().names();
  const OptionSpace& space = *names.find("pim_token").at(0);
  WalkText walk = parse_case_words(words, "");
  walk.functions = {{"pim_token"}};
  // The last option of every case is the product.
  AxisText products{{{"product"}}, {}};
  for (const Value& choice : space.options.at(space.find("product").value_or(SIZE_MAX)).choices) {
    if (to_text(choice) != "all") products.values.push_back({to_text(choice)});
  }
  if (std::ranges::any_of(walk.axes, [](const AxisText& axis) { return axis.options[0].text == "product"; }))
    throw UsageError("--product does not apply, since every product is printed");
  walk.axes.push_back(std::move(products));
  assignments[0].walk = product_of_each(std::move(bind_suite({walk}, {}, {&names}, names_of(flags))[0]));

  ProductLines lines(gemm);
  // One worker keeps the lines in order.
  const auto errors =
      run_session(assignments, {.cases = {.estimate = true}, .jobs = 1, .diagnoses = false}, lines).end.errors;
  if (!errors.empty()) throw UsageError(errors[0]);
  std::cout << lines.text();
  return ExitStatus::ok;
}

const Command token_products_entry(135, "token-products", "print a language model's products as cases of gemm",
                                   token_products_command,
                                   "ksweep token-products --model OPT-125M >token.txt\n"
                                   "ksweep run token.txt -b cpu_blas -b pim_model --time");

}  // namespace
}  // namespace ksweep
