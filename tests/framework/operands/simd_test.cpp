#include <doctest/doctest.h>

#include <vector>

#include "base/random_stream.hpp"
#include "simd/philox.hpp"
#include "simd/products.hpp"

namespace ksweep::test {

TEST_CASE("random words are the same whether they are made singly or many at once") {
  for (const int64_t count : {4, 128, 132, 2048}) {
    std::vector<uint64_t> together(count);
    std::vector<uint64_t> singly(count);
    philox_words(7, {11, 13}, count, together.data());
    for (int64_t word = 0; word < count; word += words_per_philox_block) philox(7, word, {11, 13}, &singly[word]);
    CHECK(together == singly);
  }
}

TEST_CASE("products of blocks are right in every shape, and the precise one keeps what doubles lose") {
  RandomStream rng{1};
  for (int draw = 0; draw < 60; ++draw) {
    const int64_t rows = rng.one_in(3) ? 1 : rng.between(0, 40);
    const int64_t columns = rng.between(0, 17);
    const int64_t terms = rng.between(0, 300);
    const auto integers = [&](int64_t count) {
      std::vector<double> values(count);
      for (double& value : values) value = static_cast<double>(rng.between(-(1 << 27), 1 << 27));
      return values;
    };
    const auto left = integers(rows * terms);
    const auto right = integers(terms * columns);
    std::vector<double> plain(rows * columns);
    std::vector<double> sums(rows * columns);
    std::vector<double> errors(rows * columns);
    add_product({left.data(), rows, terms}, {right.data(), terms, columns}, Block<double>{plain.data(), rows, columns},
                -1);
    add_product_precisely({left.data(), rows, terms}, {right.data(), terms, columns}, {sums.data(), rows, columns},
                          errors.data(), -1);
    int64_t wrong = 0;
    for (int64_t at = 0; at < rows * columns; ++at) {
      int64_t exact = 0;
      for (int64_t k = 0; k < terms; ++k)
        exact -= static_cast<int64_t>(left[at % rows + k * rows]) * static_cast<int64_t>(right[k + at / rows * terms]);
      if (static_cast<int64_t>(sums[at]) + static_cast<int64_t>(errors[at]) != exact) ++wrong;
      if (std::abs(static_cast<int64_t>(plain[at]) - exact) > 64 * terms) ++wrong;
    }
    CHECK(wrong == 0);
  }
}

}  // namespace ksweep::test
