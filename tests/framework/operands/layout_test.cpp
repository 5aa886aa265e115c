#include <set>

#include "base/random_stream.hpp"
#include "operands/tensor_layout.hpp"
#include "support/program.hpp"

namespace ksweep::test {
namespace {

TEST_CASE("a layout visits each element once, where its indices and strides put it") {
  RandomStream rng{1};
  for (int round = 0; round < 300; ++round) {
    std::vector<int64_t> extents;
    std::vector<int64_t> strides;
    std::vector<size_t> order;
    for (int64_t mode = 0, rank = rng.between(0, 4), packed = 1; mode < rank; packed *= extents[mode++]) {
      extents.push_back(rng.between(1, mode < 2 ? 20 : 3));
      strides.push_back(rng.one_in(2) ? packed : rng.between(-50, 50));
      order.insert(order.begin() + rng.between(0, mode), mode);
    }
    const TensorLayout layout(extents, strides, order);
    std::vector<int64_t> expected(layout.count(), layout.origin());
    for (int64_t at = 0; at < layout.count(); ++at) {
      const auto indices = layout.indices_of(at);
      for (size_t mode = 0; mode < indices.size(); ++mode) expected[at] += indices[mode] * strides[mode];
    }
    std::vector<int64_t> visited(layout.count(), -1);
    layout.for_each_piece([&](int64_t place, int64_t at, int64_t length) {
      for (int64_t i = 0; i < length; ++i) visited.at(at + i) += 1 + place + i;
    });
    const std::set places(expected.begin(), expected.end());
    REQUIRE(visited == expected);
    CHECK(*places.begin() == 0);
    CHECK(*places.rbegin() == layout.span() - 1);
    CHECK(layout.overlaps() == (places.size() < expected.size()));
  }
}

}  // namespace
}  // namespace ksweep::test
