#pragma once

#include <functional>
#include <span>

#include "function/function.hpp"
#include "supervisor/process.hpp"
#include "tools/geniepim/study.hpp"

namespace ksweep::geniepim {

// What a model says of one row or trial of a study.
struct Estimate {
  uint64_t index;
  const Case& machine;
  const NamedGemv& gemv;
  Status status;
  std::string_view reason;          // unless it is `estimated`
  std::span<const double> metrics;  // those that were asked for
};

// A backend's pim_gemv, in a worker. A row takes the model a fraction of a microsecond, far less than a case of a
// session costs. So the worker gets each machine once, then only sizes, and neither side makes the catalogue.
class Model {
 public:
  // Throws UsageError if the backend does not open, or is no PIM model.
  explicit Model(const BackendSpec& spec);
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;
  ~Model() { process_.hang_up(); }

  const OptionSpace& space() const { return function_.space; }
  const std::vector<std::string>& metrics() const { return metrics_; }
  // Gives `take` every estimate in order, until the worker dies, which is a last one that failed. Throws Interrupted.
  void estimate(const Study& study, const std::vector<size_t>& wanted_metrics,
                const std::function<void(const Estimate&)>& take);

 private:
  Process process_;
  Function function_;
  std::vector<std::string> metrics_;
};

}  // namespace ksweep::geniepim
