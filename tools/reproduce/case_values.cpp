#include "tools/reproduce/case_values.hpp"

#include <cmath>

namespace ksweep {
namespace {

Elements view_of(const OperandSpec& spec, const Layout& layout, const std::string* bytes) {
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): Elements has no constant form
  auto* data = bytes != nullptr ? reinterpret_cast<std::byte*>(const_cast<char*>(bytes->data())) : nullptr;
  return {spec.name, spec.type, layout.shape, data, spec.batch.count, spec.tensor.get()};
}

}  // namespace

bool ExpectedElement::admits(const ElementType& type, Scalar got) const {
  return std::isinf(bound) ? is_finite(got) && !type.is_integer
                           : relative_error(got, value, bound, type.is_complex()) <= 1;
}

bool CaseValues::has_input(size_t operand) const {
  return specs[operand].access != Access::write && inputs[operand].size() == total_bytes(input(operand));
}

bool CaseValues::has_output(size_t operand) const {
  return specs[operand].access != Access::read && !outputs.empty() &&
         outputs[operand].size() == total_bytes(output(operand));
}

Elements CaseValues::input(size_t operand) const {
  const OperandSpec& spec = specs[operand];
  return view_of(spec, spec.layout, spec.access == Access::write ? nullptr : &inputs[operand]);
}

Elements CaseValues::output(size_t operand) const {
  const OperandSpec& spec = specs[operand];
  if (spec.access == Access::read) return input(operand);
  return view_of(spec, spec.result_layout(), outputs.empty() ? nullptr : &outputs[operand]);
}

std::optional<size_t> CaseValues::find(std::string_view name) const {
  const auto found = std::ranges::find_if(specs, [&](const OperandSpec& spec) { return spec.name == name; });
  return found == specs.end() ? std::nullopt : std::optional<size_t>(found - specs.begin());
}

bool CaseValues::is_wrong(const ExpectedElement& element) const {
  return has_output(element.operand) &&
         !element.admits(*specs[element.operand].type, output(element.operand).get(element.at));
}

std::optional<int64_t> compact_place(const Shape& shape, int64_t row, int64_t column) {
  if (row < 0 || column < 0 || row >= shape.rows || column >= shape.columns) return std::nullopt;
  const int64_t index = shape.by_rows ? row : column;
  const int64_t position = shape.by_rows ? column : row;
  std::optional<int64_t> place;
  shape.for_each_line(index, index + 1, [&](const Line& line) {
    if (position >= line.first && position < line.first + line.count) place = line.at + position - line.first;
  });
  return place;
}

std::vector<int64_t> buffer_places(const OperandSpec& spec, const Layout& layout) {
  std::vector<int64_t> places;
  for (int64_t at = 0; spec.tensor && at < spec.tensor->count(); ++at) places.push_back(spec.tensor->place_of(at));
  if (spec.tensor) return places;
  for (const int64_t member : spec.batch.offsets()) {
    layout.shape.for_each_line([&](const Line& line) {
      for (int64_t i = 0; i < line.count; ++i) places.push_back(member + layout.start_of(line) + i * layout.step);
    });
  }
  return places;
}

}  // namespace ksweep
