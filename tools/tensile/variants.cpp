#include "tools/tensile/variants.hpp"

#include <array>

#include "tools/tensile/configuration.hpp"

namespace ksweep::tensile {
namespace {

struct Switch {
  const char* key;
  bool is_global;
  std::array<const char*, 2> values;
  std::array<const char*, 2> in_name;
};

// The outermost loop comes first.
constexpr std::array switches{
    Switch{"TransposeA", false, {"True", "False"}, {"_t", "_n"}},
    Switch{"TransposeB", false, {"True", "False"}, {"t", "n"}},
    Switch{"ComplexConjugateA", false, {"True", "False"}, {"_c", "_n"}},
    Switch{"ComplexConjugateB", false, {"True", "False"}, {"c", "n"}},
    Switch{"StridedBatched", false, {"True", "False"}, {"_sb1", "_sb0"}},
    Switch{"DataInitTypeAlpha", true, {"1", "2"}, {"_a1", "_a2"}},
    Switch{"DataInitTypeBeta", true, {"0", "2"}, {"_b0", "_b2"}},
};
static_assert(Variants::count == size_t{1} << switches.size());

size_t position_of(size_t which, size_t variant) { return (variant >> (switches.size() - 1 - which)) & 1U; }

void set_keys(YamlNode& mapping, bool is_global, size_t variant) {
  for (size_t i = 0; i < switches.size(); ++i) {
    const Switch& one = switches.at(i);
    if (one.is_global != is_global) continue;
    YamlNode& entry = mapping[one.key];
    entry = {YamlNode::Form::plain, entry.place, one.key, one.values.at(position_of(i, variant))};
  }
}

}  // namespace

Variants::Variants(std::string stem, YamlNode configuration, const FunctionNames& functions)
    : stem_(std::move(stem)),
      original_(std::move(configuration)),
      functions_(&functions),
      problems_in_each_(problems_of(0).size()) {}

std::string Variants::name(size_t variant) const {
  std::string name = stem_;
  for (size_t i = 0; i < switches.size(); ++i) name += switches.at(i).in_name.at(position_of(i, variant));
  return name;
}

YamlNode Variants::configuration(size_t variant) const {
  // A node of the wrong shape is left as it is; suite_of reports it later.
  YamlNode copy = original_;
  if (copy.find("BenchmarkProblems") == nullptr) return copy;
  set_keys(copy["GlobalParameters"], true, variant);
  for (auto& benchmark : copy["BenchmarkProblems"].children) {
    if (!benchmark.children.empty() && benchmark.children[0].form == YamlNode::Form::mapping)
      set_keys(benchmark.children[0], false, variant);
  }
  return copy;
}

void Variants::write_case(uint64_t index, Case& into) const {
  problems_of(index / problems_in_each_).write_case(index % problems_in_each_, into);
}

const Walk& Variants::problems_of(size_t variant) const {
  if (variant != latest_variant_) {
    latest_problems_ = product_of_each(std::move(bind_suite(suite_of(configuration(variant)), {}, {functions_})[0]));
    latest_variant_ = variant;
  }
  return *latest_problems_;
}

}  // namespace ksweep::tensile
