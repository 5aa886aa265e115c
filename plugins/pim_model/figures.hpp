// What the plugin reports for one call, and the names under which it does.
#pragma once

#include <optional>
#include <span>

#include "pim_model/model/estimate.hpp"
#include "pim_model/studies/token.hpp"

namespace ksweep::pim {

struct Figures {
  std::optional<Estimate> gemv;
  std::optional<TokenEstimate> token;
  std::optional<int64_t> host_wins_at;
  std::optional<Commands> counted;  // by an execution

  // Nothing for a product without elements.
  const Costs* costs() const { return gemv ? &gemv->costs : token ? &token->costs : nullptr; }
};

std::vector<std::string> metric_names();
// Leaves alone the metrics that do not apply.
void write_metrics(const Machine& machine, const Figures& figures, std::span<double> metrics);

}  // namespace ksweep::pim
