#pragma once

#include <limits>
#include <tuple>

#include "kernels/plan.hpp"
#include "ksweep/element_type.hpp"
#include "ksweep/plugin.hpp"

namespace ksweep::plugin {

inline int32_t narrowed(int64_t count) {
  if (count > std::numeric_limits<int32_t>::max()) throw Error(KSWEEP_UNSUPPORTED, "it is too large for one launch");
  return static_cast<int32_t>(count);
}

// Adds launches of our own kernels to a plan.
class PlanBuilder {
 public:
  // Scalars are passed as two parts of this type.
  explicit PlanBuilder(ksweep_type scalar_type) : part_type_(real_type(scalar_type)) {}

  // A tuple among the arguments is passed as its members. Throws Error if the plan grows too large.
  template <class... Arguments>
  void launch(const Kernel& kernel, int64_t groups, int64_t members, int64_t items, const Arguments&... arguments) {
    constexpr size_t most_launches = 250'000;  // a huge case is planned before it is refused for its memory
    if (plan_.launches.size() == most_launches) throw Error(KSWEEP_UNSUPPORTED, "it needs too many launches");
    plan_.launches.push_back({&kernel, {narrowed(groups), members, 1}, {items, 1, 1}});
    (add(arguments), ...);
  }

  Plan& plan() { return plan_; }

 private:
  void add(std::complex<double> scalar) {
    for (const double part : {scalar.real(), scalar.imag()}) add(scalar_argument(part_type_, part));
  }
  template <class... Members>
  void add(const std::tuple<Members...>& group) {
    std::apply([this](const auto&... members) { (this->add(members), ...); }, group);
  }
  template <class Plain>
  void add(const Plain& value) {
    plan_.launches.back().arguments.emplace_back(value);
  }

  ksweep_type part_type_;
  Plan plan_;
};

}  // namespace ksweep::plugin
