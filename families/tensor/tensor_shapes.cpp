#include "families/tensor/tensor_shapes.hpp"

#include "families/tensor/elementwise.hpp"

namespace ksweep::tensor {

TensorShapes::TensorShapes(const Signature& signature, OptionSpace space)
    : signature_(&signature), space_(std::move(space)) {
  for (const char name : signature.tensors) strides_.push_back(place_of(std::string("strides") + name));
}

const Value& TensorShapes::value_of(std::string_view option, const Values& values) const {
  const size_t place = place_of(option);
  return has_value(values[place]) ? values[place] : space_.options[place].default_value;
}

std::optional<Arrangement> TensorShapes::read(const Values& values) const {
  Geometry geometry{signature_, text_of("order", values) == "row"};
  if (!geometry.read(text_of("modes", values), text_of("extents", values)).empty()) return std::nullopt;
  Arrangement arrangement(std::move(geometry));
  for (size_t tensor = 0; tensor < strides_.size(); ++tensor) {
    if (const auto* strides = std::get_if<IntegerList>(&values[strides_[tensor]]))
      arrangement.take_strides(tensor, strides->items());
  }
  return arrangement;
}

void TensorShapes::write(const Arrangement& arrangement, Values& values) const {
  values[place_of("modes")] = Word(arrangement.geometry.modes_text());
  values[place_of("extents")] = Word(arrangement.geometry.extents_text());
  for (size_t tensor = 0; tensor < strides_.size(); ++tensor)
    values[strides_[tensor]] = IntegerList(arrangement.strides_of(tensor));
}

void TensorShapes::draw(RandomStream& rng, const std::vector<bool>& is_named, std::optional<int64_t> largest_size,
                        Values& values) const {
  mend(rng, is_named, values);
  // Words are kept for the life of the process, so an endless sweep must not make new ones for ever.
  constexpr uint64_t distinct_shapes = 1U << 15U;
  RandomStream shape{rng.below(distinct_shapes), static_cast<uint64_t>(signature_->operation)};
  const bool keeps_extents =
      is_named[place_of("extents")] || std::ranges::any_of(strides_, [&](size_t option) { return is_named[option]; });
  auto arrangement = keeps_extents || is_named[place_of("modes")]
                         ? read(values)
                         : random_modes(*signature_, text_of("order", values) == "row", shape);
  if (!arrangement) return;
  if (!keeps_extents) draw_extents(arrangement->geometry, largest_size.value_or(unbounded), shape);
  const bool is_strided = shape.one_in(2);
  for (size_t tensor = 0; tensor < strides_.size(); ++tensor) {
    if (is_strided && shape.one_in(2)) draw_spacing(*arrangement, tensor, shape);
  }
  const Values given = values;
  write(*arrangement, values);
  for (size_t option = 0; option < values.size(); ++option) {
    if (is_named[option]) values[option] = given[option];
  }
}

void TensorShapes::mend(RandomStream& rng, const std::vector<bool>& is_named, Values& values) const {
  const auto replace = [&](size_t option, const Value& value) {
    if (!is_named[option]) values[option] = value;
  };
  const auto unary = [&](std::string_view option) { return unary_named(text_of(option, values)); };
  const Types types = types_named(text_of("type", values), text_of("compute", values));
  for (size_t i = 0; i < space_.options.size(); ++i) {
    const Option& option = space_.options[i];
    if (!has_value(values[i])) continue;
    if (option.role == Role::scalar && !types.data->is_complex())
      replace(i, Scalar(std::get<Scalar>(values[i]).real()));
    if (option.role == Role::extra && types.data->is_complex() && !is_linear(unary(option.name)))
      replace(i, option.choices[rng.below(static_cast<size_t>(Unary::conj) + 1)]);
  }
  if (signature_->operation == Operation::permutation) {
    const double alpha = types.compute->round(std::get<Scalar>(value_of("alpha", values)).real());
    if (!can_nest(unary("opD"), alpha, unary("opA"), *types.data)) replace(place_of("opD"), Word("identity"));
  }
  // Little can be expected of a long product of roughly rounded factors.
  if (signature_->operation == Operation::reduction && text_of("opReduce", values) == "mul" &&
      types.data->part_bytes < sizeof(float) && !is_exact(unary("opA"))) {
    replace(place_of("opA"), Word("neg"));
  }
}

void TensorShapes::stretch(uint64_t which, int64_t size, Values& values) const {
  auto arrangement = read(values);
  if (!arrangement || arrangement->geometry.extents.empty()) return;
  auto& extents = arrangement->geometry.extents;
  std::next(extents.begin(), static_cast<ptrdiff_t>(which % extents.size()))->second = size;
  write(*arrangement, values);
}

void TensorShapes::vary(RandomStream& rng, Values& values) const {
  auto arrangement = read(values);
  if (!arrangement) return;
  change_one_thing(*arrangement, rng);
  write(*arrangement, values);
}

std::vector<Shapes::Values> TensorShapes::simpler(const Values& values) const {
  std::vector<Values> all;
  const auto arrangement = read(values);
  if (!arrangement) return all;
  for (const auto& step : simpler_than(*arrangement)) write(step, all.emplace_back(values));
  return all;
}

}  // namespace ksweep::tensor
