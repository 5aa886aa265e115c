#include "families/blas/same_inputs.hpp"

#include "function/point.hpp"

namespace ksweep::blas {

void sometimes_share_inputs(const OptionSpace& space, RandomStream& rng, std::vector<Value>& values) {
  if (!rng.one_in(12)) return;
  const auto value_of = [&](std::string_view name) {
    const size_t option = *space.find(name);
    return has_value(values[option]) ? values[option] : plain_value(space.options[option]);
  };
  const auto set = [&](std::string_view name, const Value& value) {
    if (value_of(name) != value) values[*space.find(name)] = value;
  };
  set("sameInputs", Word("true"));
  set("batch", int64_t{1});
  if (space.find("M")) set("M", value_of("N"));
  if (space.find("incx")) {
    if (value_of("incx") == Value(int64_t{0})) set("incx", int64_t{1});
    set("incy", value_of("incx"));
    return set("offCY", value_of("offBX"));
  }
  set("ldb", value_of("lda"));
  set("offBX", value_of("offA"));
  // A times its transpose may have any shape, but A times A must be square.
  const auto is_plain = [&](std::string_view trans) { return value_of(trans) == Value(Word("n")); };
  if (space.find("transB") && is_plain("transA") == is_plain("transB")) set("K", value_of("N"));
}

}  // namespace ksweep::blas
