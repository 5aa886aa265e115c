#include "families/lapack/spectra/hard_cases.hpp"

#include <algorithm>

namespace ksweep::lapack::spectra {

void sometimes_hard(const OptionSpace& space, RandomStream& rng, std::vector<Value>& values) {
  const auto set = [&](std::string_view name, const Value& value) {
    if (const auto option = space.find(name)) values[*option] = value;
  };
  const auto walks = [&](std::string_view name, const char* word) {
    const auto option = space.find(name);
    return option && std::ranges::count(space.options[*option].walk, Value(Word(word))) > 0;
  };
  if (!walks("evect", "vectors") || !walks("matrix", "arrowhead")) return;
  constexpr int64_t least_order = 9;
  const auto* order = std::get_if<int64_t>(&values[*space.find("N")]);
  if (order == nullptr || *order < least_order || !rng.one_in(2)) return;
  set("evect", Word("vectors"));
  set("erange", Word("all"));
  set("matrix", Word(rng.one_in(4) ? "clustered" : "arrowhead"));
  set("abstol", Scalar(0));
}

}  // namespace ksweep::lapack::spectra
