#include "families/tensor/values.hpp"

#include <cstring>
#include <limits>

#include "operands/tensor_layout.hpp"

namespace ksweep::tensor {

void move_into_domain(Unary op, const Elements& tensor) {
  if (is_exact(op)) return;
  const Domain& domain = facts_of(op).domain;
  const double scale = std::min(1.0, (domain.most - domain.least) / 2);
  tensor.transform([&](int64_t, int64_t, Scalar value) {
    const double magnitude = domain.least + scale * std::abs(value.real());
    return domain.has_negatives ? std::copysign(magnitude, value.real()) : magnitude;
  });
}

void add_fractions(Unary op, const Elements& tensor, RandomStream& rng) {
  if (!makes_integers(op)) return;
  const double quarter = op == Unary::floor ? 0.25 : -0.25;
  tensor.transform([&](int64_t, int64_t, Scalar value) { return value + quarter * static_cast<double>(rng.below(4)); });
}

void share_places(const Elements& tensor) {
  const TensorLayout& layout = *tensor.tensor;
  if (!layout.overlaps()) return;
  const size_t bytes = tensor.type->bytes();
  std::vector<std::byte> buffer(layout.span() * bytes);
  for (int64_t at = 0; at < layout.count(); ++at)
    std::memcpy(&buffer[layout.place_of(at) * bytes], tensor.data + at * bytes, bytes);
  layout.for_each_piece([&](int64_t place, int64_t at, int64_t length) {
    std::memcpy(tensor.data + at * bytes, &buffer[place * bytes], length * bytes);
  });
}

void fill_with_nan(const Elements& tensor) {
  Chunk parts{};
  parts.fill(std::numeric_limits<double>::quiet_NaN());
  for (int64_t at = 0; at < tensor.count(); at += chunk_elements)
    tensor.write(at, std::min(chunk_elements, tensor.count() - at), parts.data());
}

}  // namespace ksweep::tensor
