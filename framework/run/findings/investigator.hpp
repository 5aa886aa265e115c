#pragma once

#include <map>

#include "run/dispatcher.hpp"
#include "run/findings/cause.hpp"

namespace ksweep {

// Watches the outcomes of one backend's cases, and reduces the failures to findings.
class Investigator {
 public:
  struct Options {
    bool diagnoses = true;  // if not, failures are grouped by function and symptom alone
    bool skips = false;     // cases that match a known crash or hang are not run
    std::function<void(std::string_view)> announce{};
  };

  // Throws UsageError if an entry of the baseline makes no sense for its function.
  Investigator(Backend& backend, const Walk& walk, const CaseSettings& settings, const Baseline& baseline,
               Options options);

  std::optional<Outcome> decide(const Case& subject);
  void observe(const Dispatcher::Finished& finished);
  bool taints(const OptionSpace& space) const;

  // Whether the failure that was observed last is one that the baseline expects.
  bool was_expected() const { return was_expected_; }
  // By the function's place in the offering.
  struct Dossier {
    std::vector<Cause> causes;
    bool has_begun = false;
    int64_t nanoseconds_spent = 0;
    uint64_t retests = 0;
  };
  const std::map<size_t, Dossier>& dossiers() const { return dossiers_; }

 private:
  Dossier* dossier_of(const OptionSpace& space);
  void confirm_known(Dossier& dossier);
  // The cause under which a failure is counted with no further runs; null if it deserves a diagnosis.
  Cause* only_count(const Failure& failure, Dossier& dossier) const;
  Cause& account_for(const Failure& failure, const std::deque<uint64_t>& earlier, Dossier& dossier);
  Cause& account_for_race(const Failure& failure, std::vector<Cause>& causes);

  Backend* backend_;
  const Walk* walk_;
  CaseSettings settings_;
  Options options_;
  Worker worker_;
  std::map<size_t, Dossier> dossiers_;
  bool was_expected_ = false;
};

}  // namespace ksweep
