#include "function/sketch.hpp"

#include <fmt/ranges.h>

#include <cmath>
#include <functional>
#include <numeric>

#include "base/random_stream.hpp"
#include "reports/compare/sketches.hpp"
#include "reports/results_text.hpp"

namespace ksweep::test {
namespace {

using Values = std::vector<double>;

// The sketch of one output of a function that the host cannot check.
Values unchecked_sketch(const Values& values, const ElementType& type) {
  const auto count = static_cast<int64_t>(values.size());
  std::vector<std::byte> bytes(values.size() * type.bytes());
  const Elements output{"y", &type, {.rows = count, .columns = 1, .is_vector = true}, bytes.data()};
  output.write(0, count, values.data());
  return sketch_of({&output, 1}, std::nullopt);
}

Values uniform_values(size_t count, RandomStream& rng) {
  Values values(count);
  for (double& value : values) value = static_cast<double>(rng.below(2'000'001)) / 1e6 - 1;
  return values;
}

// Sums are wide, and every other step goes through `round`.
Values softmax(Values values, size_t columns, const std::function<double(double)>& round) {
  for (size_t first = 0; first < values.size(); first += columns) {
    const auto row = std::span(values).subspan(first, columns);
    for (double& value : row) value = round(std::exp(value));
    const double inverse = round(1 / std::accumulate(row.begin(), row.end(), 0.0));
    for (double& value : row) value *= inverse;
  }
  return values;
}

Values scaled(Values values, size_t first, size_t count, double factor) {
  for (double& value : std::span(values).subspan(first, count)) value *= factor;
  return values;
}

constexpr std::array sketched_types{KSWEEP_TYPE_BF16, KSWEEP_TYPE_F16, KSWEEP_TYPE_F32, KSWEEP_TYPE_F64};

TEST_CASE("a wrong row or a wrong scale differs at every size and precision") {
  RandomStream rng{1};
  const std::vector<std::pair<size_t, size_t>> shapes{{1, 1}, {2, 3}, {16, 128}, {1000, 33}, {30'000, 9}, {3, 5000}};
  for (const auto& shape : shapes) {
    const size_t rows = shape.first;
    const size_t columns = shape.second;
    const size_t count = rows * columns;
    const Values right = softmax(uniform_values(count, rng), columns, std::identity{});
    for (const auto abi : sketched_types) {
      const ElementType& type = element_type(abi);
      INFO(type.name, " ", rows, " x ", columns);
      const Values sketch = unchecked_sketch(right, type);
      const auto differs = [&](const Values& other) {
        return sketches_agree(sketch, unchecked_sketch(other, type), false) == std::optional(false);
      };
      CHECK(differs(scaled(right, count - columns, columns, 0)));
      CHECK(differs(scaled(right, count - columns, columns, 1.03)));
      CHECK(differs(scaled(right, count - columns, columns, -1)));
      CHECK(differs(scaled(right, 0, columns, 0)));
      CHECK(differs(scaled(right, rows / 2 * columns, columns, 0)));
      CHECK(differs(scaled(right, 0, count, 1.03)));
      CHECK(differs(scaled(right, 0, count, 0.97)));
    }
  }
}

TEST_CASE("outputs that are rounded in other places agree") {
  RandomStream rng{2};
  for (const auto abi : sketched_types) {
    const ElementType& type = element_type(abi);
    const auto round = [&](double value) { return type.round(value); };
    size_t alarms = 0;
    const auto compare_both = [&](const Values& left, const Values& right) {
      alarms += sketches_agree(unchecked_sketch(left, type), unchecked_sketch(right, type), false) != true ? 1 : 0;
    };
    for (int i = 0; i < 500; ++i) {
      const size_t columns = 1 + rng.below(130);
      const Values inputs = uniform_values((1 + rng.below(9)) * columns, rng);
      compare_both(softmax(inputs, columns, std::identity{}), softmax(inputs, columns, round));
      // Differences, which cancel, and then a ReLU, which makes zeros of them.
      Values wide = uniform_values(inputs.size() + 32, rng);
      Values narrow = wide;
      for (size_t j = 1; j < wide.size(); ++j) {
        narrow[j - 1] = std::max(0.0, round(wide[j - 1]) - round(wide[j]));
        wide[j - 1] = std::max(0.0, wide[j - 1] - wide[j]);
      }
      compare_both(wide, narrow);
    }
    CHECK_MESSAGE(alarms == 0, type.name);
  }
}

TEST_CASE("a sketch without intervals, as earlier versions wrote it, shows a difference but in 16 bits no agreement") {
  RandomStream rng{3};
  const ElementType& type = element_type(KSWEEP_TYPE_BF16);
  const Values right = uniform_values(1000, rng);
  Values earlier = unchecked_sketch(right, type);
  earlier.resize(6);
  earlier[1] = 0.0625;
  const auto file_of = [](const char* label, const Values& sketch) {
    return ResultsText(label).add("f", "unchecked", fmt::format(R"("sketch":[{}])", fmt::join(sketch, ",")));
  };
  const auto alike = compare({file_of("a", earlier), file_of("b", unchecked_sketch(right, type))});
  CHECK(alike.status == 2);
  CHECK_CONTAINS(alike.out, "answers of f were not compared, since an earlier version");
  const Values single = unchecked_sketch(right, element_type(KSWEEP_TYPE_F32));
  CHECK(compare({file_of("a", {single.begin(), single.begin() + 6}), file_of("b", single)}).status == 0);
  CHECK(compare({file_of("a", earlier), file_of("b", unchecked_sketch(scaled(right, 0, 1000, 1.03), type))}).status ==
        1);
}

}  // namespace
}  // namespace ksweep::test
