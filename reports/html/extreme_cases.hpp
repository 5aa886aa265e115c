#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "reports/compare/case_text.hpp"
#include "reports/compare/joined_problem.hpp"
#include "reports/html/page_row.hpp"

namespace ksweep {

// The rows that no sample may lose. For each function and backend, those are the worst slowdowns, the worst error at
// each size, and the least and greatest of every other figure.
class ExtremeCases {
 public:
  using Kept = std::shared_ptr<const PageRow>;
  using Render = std::function<Kept()>;

  void offer(std::string_view function, const Entry& entry, const CaseScale& scale, const Render& render);
  void append_to(std::vector<const PageRow*>& rows) const;

 private:
  struct Leader {
    double value = 0;
    Kept row{};
  };
  using Slowdowns = std::multimap<double, Kept>;  // by ratio
  struct Leaders {
    std::vector<Leader> figures;  // two for each
    std::vector<Leader> errors;   // by the size's power of two
    Slowdowns slowdowns;
  };

  static void keep_greatest(std::vector<Leader>& leaders, size_t place, double value, const Render& render);

  std::map<std::string, std::map<size_t, Leaders>, std::less<>> leaders_;  // by function and backend
  Slowdowns slowdowns_;                                                    // of the whole run
};

// Billions of operations in a second, or 0 if that is not known. Older results give a model no count of operations.
double gflops_of(const Timing& timing, const CaseScale& scale);

}  // namespace ksweep
