#pragma once

#include "space/binding.hpp"
#include "tools/common/yaml_tree.hpp"

namespace ksweep::tensile {

// The 128 variants of a configuration, one after another, each with all of its problems.
class Variants : public Walk {
 public:
  static constexpr size_t count = 128;

  // Throws UsageError if the configuration cannot be run. `functions` must outlive this.
  Variants(std::string stem, YamlNode configuration, const FunctionNames& functions);

  // "zgemm_tt_cc_sb1_a1_b0"
  std::string name(size_t variant) const;
  // The configuration, with the variant's keys set for every problem type.
  YamlNode configuration(size_t variant) const;
  uint64_t problems_in_each() const { return problems_in_each_; }

  uint64_t size() const override { return count * problems_in_each_; }
  void write_case(uint64_t index, Case& into) const override;

 private:
  const Walk& problems_of(size_t variant) const;

  std::string stem_;
  YamlNode original_;
  const FunctionNames* functions_;
  // Only the variant that was last asked for is kept.
  mutable std::unique_ptr<Walk> latest_problems_;
  mutable size_t latest_variant_ = count;
  uint64_t problems_in_each_;
};

}  // namespace ksweep::tensile
