#include "operands/operand.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "base/parallel.hpp"
#include "base/random_stream.hpp"

namespace ksweep::test {

TEST_CASE("all that lies between the long lines of a large operand is poison, and a write there is found") {
  RandomStream rng{1};
  const ElementType& type = element_type(KSWEEP_TYPE_F32);
  set_helper_threads(3);
  for (const Shape& shape :
       {Shape{.rows = 2100, .columns = 2100, .below = 0, .unit_diagonal = true},
        Shape{.rows = 600, .columns = 600, .above = 0, .unit_diagonal = true}, Shape{.rows = 300, .columns = 5}}) {
    const Layout layout{.shape = shape, .offset = 3, .leading = shape.rows + 2};
    Operand operand;
    operand.assign({"A", &type, layout, Access::read_write}, 0, Guard::none, 64);
    std::fill_n(operand.input().data, shape.count() * type.bytes(), std::byte{});
    operand.place();
    CHECK(!operand.collect());

    const std::span all(reinterpret_cast<float*>(operand.region().data()), operand.region().size() / sizeof(float));
    operand.place();
    REQUIRE(std::ranges::count(all, 0.0F) == shape.count());
    std::vector<size_t> edges{0, all.size() - 1};
    for (size_t i = 1; i < all.size(); ++i) {
      if ((all[i] == 0) != (all[i - 1] == 0)) edges.push_back(all[i] == 0 ? i - 1 : i);
    }
    for (const size_t place : {edges[0], edges[1], edges[2], edges.back(), rng.pick(edges), rng.pick(edges)}) {
      operand.place();
      all[place] = 5;
      CHECK(operand.collect().value_or("").starts_with("5 was written"));
    }
  }
  set_helper_threads(1);
}

}  // namespace ksweep::test
