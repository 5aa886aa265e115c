#include <doctest/doctest.h>

#include <vector>

#include "base/parallel.hpp"
#include "operands/data_source.hpp"
#include "simd/checksum.hpp"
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
    const int64_t rows = rng.one_in(3) ? 1 : rng.between(0, 90);
    const int64_t columns = rng.between(0, 17);
    const int64_t terms = rng.one_in(4) ? 1 : rng.between(0, 300);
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

TEST_CASE("a checksum shows any changed bit and exchanged words, and those of pieces add up") {
  std::vector<std::byte> bytes(203);
  const uint64_t of_zeros = checksum_of(bytes);
  for (size_t bit = 0; bit < 8 * bytes.size(); ++bit) {
    bytes[bit / 8] = std::byte{1} << (bit % 8);
    REQUIRE(checksum_of(bytes) != of_zeros);
    bytes[bit / 8] = {};
  }
  bytes[0] = std::byte{7};
  const uint64_t before = checksum_of(bytes);
  CHECK(before == checksum_of(std::span(bytes).first(80)) + checksum_of(std::span(bytes).subspan(80), 10));
  std::swap(bytes[0], bytes[64]);
  CHECK(checksum_of(bytes) != before);
}

TEST_CASE("the digest of a large output, which threads share, is still the XXH3 of its bytes") {
  const ElementType& type = element_type(KSWEEP_TYPE_F64);
  constexpr int64_t one_round = int64_t{1} << 21;
  std::vector<double> values(2 * one_round + 200);
  const auto first = [&](int64_t count) {
    return Elements{"x", &type, {count, 1}, reinterpret_cast<std::byte*>(values.data())};
  };
  DataSource(1, DataKind::real).fill_reals(first(std::ssize(values)), 0);
  set_helper_threads(3);
  for (const int64_t count : {one_round + 128, one_round + 129, 2 * one_round + 200}) {
    values[5] = 0;
    const uint64_t plain = hash_of(std::as_bytes(std::span(values).first(count)), 0);
    values[5] = -0.0;
    CHECK(digest_of({{first(count)}}) == plain);
  }
  set_helper_threads(1);
}

}  // namespace ksweep::test
