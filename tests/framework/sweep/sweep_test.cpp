#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "function/catalogue.hpp"
#include "function/common_options.hpp"
#include "function/point.hpp"
#include "results/condition.hpp"
#include "support/program.hpp"
#include "sweep/function_sweep.hpp"

namespace ksweep::test {
namespace {

const Function& function_named(std::string_view name) {
  return *std::ranges::find_if(catalogue(), [&](const Function& function) { return function.space.function == name; });
}

std::vector<Point> points_of(const Function& function) {
  const FunctionSweep sweep(function, {}, {});
  std::vector<Point> points;
  Case subject;
  for (uint64_t i = 0; i < sweep.size(); ++i) {
    sweep.write_case(i, subject);
    points.push_back(Point::of(function, subject).value());
  }
  return points;
}

std::vector<std::string> texts_of(const Result& result) {
  std::vector<std::string> texts;
  for (const auto& record : result.of_type("case")) texts.push_back(record["index"] + record["case"]);
  std::ranges::sort(texts);
  return texts;
}

}  // namespace

TEST_CASE("a sweep is legal, and has every combination of flags and every pair of values") {
  for (const char* name : {"sgemm", "ctbmv"}) {
    const Function& function = function_named(name);
    const auto points = points_of(function);
    std::vector<size_t> options;
    for (size_t i = 0; i < function.space.options.size(); ++i) {
      if (legal_walk(function, i).size() > 1) options.push_back(i);
    }
    // The kinds of extreme data count as one.
    const auto simple = [extreme = Value(Word("extreme"))](const Value& value) {
      const auto* word = std::get_if<Word>(&value);
      return word != nullptr && word->text().starts_with("extreme") ? extreme : value;
    };
    const auto values = [&](size_t option) {
      auto walk = legal_walk(function, option);
      std::erase_if(walk, [&](const Value& value) { return simple(value) != value; });
      return walk;
    };

    for (const size_t first : options) {
      for (const size_t second : options) {
        if (second <= first) continue;
        const auto first_values = values(first);
        const auto second_values = values(second);
        std::set<std::pair<ptrdiff_t, ptrdiff_t>> seen;
        for (const auto& point : points) {
          const auto a = std::ranges::find(first_values, simple(point[first]));
          const auto b = std::ranges::find(second_values, simple(point[second]));
          if (a != first_values.end() && b != second_values.end())
            seen.emplace(a - first_values.begin(), b - second_values.begin());
        }
        CHECK_MESSAGE(seen.size() == first_values.size() * second_values.size(), function.space.options[first].name,
                      " with ", function.space.options[second].name);
      }
    }
    std::set<std::string> combinations;
    for (const auto& point : points) {
      std::string flags;
      for (const size_t flag : options_in(function.space, {Role::flag})) flags += to_text(point[flag]) + " ";
      combinations.insert(flags);
    }
    CHECK(combinations.size() == (name == std::string("sgemm") ? 18 : 24));
  }
}

TEST_CASE("a sweep shares its cases among the conditions of a call, and the largest meet each of them") {
  Function function = function_named("sgemv");
  auto& options = function.space.options;
  const size_t plain_count = FunctionSweep(function, {}, {}).size();
  const size_t option = options.size();
  options.push_back(make_option("how", Kind::choice, Role::condition, "plain", "plain,cheap,costly", ""));
  options.back().costly_values = {Word("costly")};
  const auto points = points_of(function);
  std::map<std::string, size_t> counts;
  std::set<std::string> on_large;
  for (const auto& point : points) {
    ++counts[to_text(point[option])];
    if (point.operations() > 5e5) on_large.insert(to_text(point[option]));
  }
  CHECK(points.size() < plain_count + 20);
  CHECK(counts["plain"] > points.size() * 2 / 3);
  CHECK(counts["cheap"] > points.size() / 10);
  CHECK(counts["costly"] < points.size() / 50);
  CHECK(on_large.size() == 3);
}

TEST_CASE("the cases of a sweep depend on the seed alone") {
  const Folder folder;
  const auto first = texts_of(folder.results("sweep --function dasum --max-size 99 --jobs 1"));
  CHECK(first == texts_of(folder.results("sweep --function dasum --max-size 99 --jobs 3")));
  CHECK(first != texts_of(folder.results("sweep --function dasum --max-size 99 --seed 2")));
}

TEST_CASE("a named option replaces its list, and --full says first how large the product is") {
  const auto full =
      Folder().results("sweep --full --function sdot --N 3,5 --incx 1 --incy 2 --offBX 0 --data exact,real");
  CHECK(lines_of(full.out).at(0) == "cpu_blas: the whole product has 96 cases");
  std::set<std::string> distinct;
  for (const auto& record : full.of_type("case")) distinct.insert(record["case"]);
  CHECK(distinct.size() == 2 * 2 * 8 * 3);
}

TEST_CASE("a budget goes beyond the default set, and shares its time among the functions") {
  const auto sweep = Folder().results(
      "sweep --function sdot,ddot --N 1 --incx 1 --incy 1 --offBX 0 --offCY 0 --data exact --budget 0.05");
  std::map<std::string, size_t> counts;
  for (const auto& record : sweep.of_type("case")) ++counts[record["function"]];
  CHECK(sweep.status == 0);
  CHECK(counts["sdot"] > 0);
  CHECK(counts["ddot"] > 0);
}

TEST_CASE("a condition reads back as it is written, and means what it says") {
  const Function& function = function_named("cgemm");
  const auto index = [&](const char* name) { return *function.space.find(name); };
  const auto point = *Point::of(function, {&function.space,
                                           {{index("M"), int64_t{6}},
                                            {index("N"), int64_t{7}},
                                            {index("K"), int64_t{9}},
                                            {index("lda"), int64_t{11}},
                                            {index("alpha"), Scalar(0, 1)}}});
  const std::vector<std::pair<std::string, bool>> conditions{{"order is row", true},
                                                             {"transA is t or c", false},
                                                             {"data is not exact or real", false},
                                                             {"K % 4 = 1", true},
                                                             {"M % 4 != 2", false},
                                                             {"M >= 6", true},
                                                             {"M <= 5", false},
                                                             {"M < N", true},
                                                             {"M = N", false},
                                                             {"M * N * K >= 379", false},
                                                             {"lda is padded", true},
                                                             {"ldb is not padded", true},
                                                             {"padding(lda) = 2", true},
                                                             {"lda > ldb", true},
                                                             {"alpha is complex", true},
                                                             {"beta is real", true},
                                                             {"beta is 0, 2 or 1-2i", false}};
  for (const auto& expected : conditions) {
    const auto condition = Condition::parse(function.space, expected.first);
    CHECK(condition.text(function.space) == expected.first);
    CHECK_MESSAGE(condition.holds(point) == expected.second, expected.first);
  }
}

}  // namespace ksweep::test
