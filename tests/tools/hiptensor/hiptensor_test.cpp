#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"
#include "support/program.hpp"

namespace ksweep::test {
namespace {

using Keys = std::vector<std::pair<std::string, std::string>>;

const Keys contraction_keys{
    {"Log Level", "[HIPTENSOR_LOG_LEVEL_OFF]"},
    {"Tensor Data Types", "[[HIP_R_32F, HIP_R_32F, HIP_R_32F, HIP_R_32F, HIP_R_32F]]"},
    {"Algorithm Types", "[HIPTENSOR_ALGO_DEFAULT]"},
    {"Operators", "[HIPTENSOR_OP_IDENTITY]"},
    {"Worksize Prefs", "[HIPTENSOR_WORKSPACE_MIN]"},
    {"Alphas", "[[1]]"},
    {"Lengths", "[[[2, 3], [4, 3], [2, 4]]]"},
    {"Modes", "[[[0, 1], [2, 1], [0, 2]]]"},
};
const Keys permutation_keys{
    {"Log Level", "[]"},
    {"Tensor Data Types", "[[HIPTENSOR_R_16F, HIPTENSOR_R_32F]]"},
    {"Operators", "[[HIPTENSOR_OP_NEG]]"},
    {"Alphas", "[2]"},
    {"Lengths", "[[2, 3]]"},
    {"Permuted Dims", "[[1, 0]]"},
};
const Keys reduction_keys{
    {"Log Level", "[]"},
    {"Tensor Data Types", "[[HIP_R_64F, HIP_R_64F]]"},
    {"Operators", "[HIPTENSOR_OP_MAX]"},
    {"Alphas", "[1]"},
    {"Betas", "[0]"},
    {"Lengths", "[[2, 3]]"},
    {"Output Dims", "[[1]]"},
};

// A key for each line. A change replaces its key's value or comes last, and "absent" blanks its line.
Result cases_of(Keys keys, const Keys& changes, const std::string& arguments = "") {
  for (const auto& change : changes) {
    const auto found = std::ranges::find(keys, change.first, &Keys::value_type::first);
    (found != keys.end() ? *found : keys.emplace_back()) = change;
  }
  std::string text;
  for (const auto& [key, value] : keys) text += value == "absent" ? "\n" : fmt::format("{}: {}\n", key, value);
  const Folder folder;
  folder.write("t.yaml", text);
  return folder.ksweep("cases t.yaml " + arguments);
}

// That option's value in each case.
std::string column_of(const Result& result, const std::string& option) {
  std::vector<std::string> values;
  for (const auto& line : lines_of(result.out)) {
    const auto words = shell_words(line);
    const auto found = std::ranges::find(words, "--" + option);
    values.push_back(found == words.end() ? "none" : found[1]);
  }
  return fmt::format("{}{}", fmt::join(values, " "), result.err);
}

TEST_CASE("hipTensor's files have their counts of cases") {
  const auto source = shared_path("formats/hiptensor/SOURCE.md");
  if (!source) return;
  const Folder folder;
  int files = 0;
  for (const auto& line : lines_of(read_file(*source))) {
    const auto cells = split(line, '|');
    if (cells.size() < 3 || !cells[1].ends_with(".yaml")) continue;
    const auto path = shell_quote((source->parent_path() / cells[1]).string());
    CHECK_MESSAGE(trim(folder.ksweep("cases --count " + path).out) == cells[2], path);
    ++files;
    if (std::stoi(std::string(cells[2])) <= 10) CHECK_MESSAGE(folder.ksweep("run " + path).status == 0, path);
  }
  CHECK(files == 16);
}

TEST_CASE("ranges make the lengths that glibc gives") {
  const auto permuted = [](const std::string& key, const std::string& entries) {
    return column_of(cases_of(permutation_keys, {{"Lengths", "absent"}, {key, entries}}), "extents");
  };
  CHECK(permuted("Ranges", "[[2, 16, 2, 4]]") == "a=4,b=4 a=4,b=16 a=8,b=2 a=16,b=8");
  CHECK(permuted("Random Ranges", "[[2, 16, 4]]") == "a=3,b=5 a=3,b=6 a=11,b=7 a=12,b=4");
  CHECK(permuted("Ranges", "[[2, 7, 3, 0]]") == "a=2,b=2 a=2,b=6 a=6,b=2 a=6,b=6");
  CHECK(permuted("Ranges", "[[4096, 8192, 2, 3]]") == "a=4096,b=4096");
  CHECK(column_of(cases_of(contraction_keys, {{"Random Ranges", "[[2, 16, 2]]"}}), "extents") ==
        "a=2,b=3,c=4 a=3,b=11,c=6 a=7,b=5,c=3");
  const auto large = lines_of(cases_of(contraction_keys, {{"Lengths", ""}, {"Ranges", "[[256, 4096, 2, 16]]"}}).out);
  REQUIRE(large.size() == 16);
  CHECK_CONTAINS(large.front(), "a=256,b=256,c=2048");
  CHECK_CONTAINS(large.back(), "a=4096,b=1024,c=1024");
  const Keys rank_2{{"Lengths", ""}, {"Ranges", "[[2, 16, 2]]"}, {"Modes", "[[[0,1,4,5], [2,3,4,5], [0,1,2,3]]]"}};
  CHECK(cases_of(contraction_keys, rank_2, "--count").out == "4096\n");
  const Keys vectors{{"Lengths", ""}, {"Output Dims", "[[]]"}, {"Ranges", "[[16777216, 33554432, 2]]"}};
  CHECK(column_of(cases_of(reduction_keys, vectors), "extents") == "a=16777216 a=33554432");
}

TEST_CASE("lists multiply in upstream's order, unless there are several modes") {
  const Keys two{{"Lengths", "[[[2, 2], [2, 2], [2, 2]], [[3, 3], [3, 3], [3, 3]]]"},
                 {"Alphas", "[[1], [2], [3]]"},
                 {"Modes", "[[[0, 1], [2, 1], [0, 2]], [[7, 5], [7, 9], [9, 5]]]"}};
  CHECK(column_of(cases_of(contraction_keys, two), "modes") == "ab,cb->ac ba,bc->ca ba,bc->ca");
  const auto product = cases_of(contraction_keys, two, "--expand product");
  CHECK(column_of(product, "alpha") == "1 2 3 1 2 3 1 2 3 1 2 3");
  CHECK_CONTAINS(lines_of(product.out).at(3), "--modes 'ba,bc->ca' --extents a=2,b=2,c=2");
  CHECK(cases_of(contraction_keys, {two[0], two[1]}, "--expand zip --count").out == "3\n");
  CHECK(column_of(cases_of(reduction_keys, {{"Lengths", "[[2, 3], [2, 3, 4]]"}, {"Output Dims", "[[1, 0], []]"}}),
                  "modes") == "ab->ba ab-> abc->ba abc->");
}

TEST_CASE("entries become options") {
  const Keys mixed{{"Tensor Data Types",
                    "[[HIP_R_32F, HIP_R_32F, NONE_TYPE, HIP_R_32F, HIP_R_16F], "
                    "[HIP_C_32F, HIP_C_32F, HIP_C_32F, HIP_C_32F, HIP_C_32F]]"},
                   {"Alphas", "\n# not indented\n[[1.5, 2]]"},
                   {"Strides", "[[[1, 5], [3, 1], [2, 4]]]"},
                   {"Memory Layout", "[HIPTENSOR_MEMORY_LAYOUT_ROW_MAJOR]"}};
  const auto result = cases_of(contraction_keys, mixed);
  CHECK(column_of(result, "alpha") == "1.5 1.5+2i");
  CHECK_CONTAINS(
      result.out,
      "--function contraction --type f32 --compute f16 --form scale --algorithm default --opA identity --opB "
      "identity --opC identity --workspace min --modes 'ab,cb->ac' --extents a=2,b=3,c=4 --stridesA 1,5 "
      "--stridesB 3,1 --stridesC 2,4 --stridesD 2,4 --alpha 1.5 --beta 0 --order row\n");
  const Keys trinary{
      {"Operators", "[[HIPTENSOR_OP_NEG, HIPTENSOR_OP_EXP, HIPTENSOR_OP_LOG, HIPTENSOR_OP_MIN, HIPTENSOR_OP_MUL]]"},
      {"Alphas", "[[2]]"},
      {"Lengths", ""},
      {"Lengths ", "[[5, 2, 3, 4]]"},
      {"Permuted Dims", "[[3, 0, 1, 2]]"}};
  CHECK(cases_of(permutation_keys, trinary).out ==
        "--function trinary --type f16 --compute f32 --extents a=5,b=2,c=3,d=4 --modes 'abcd->dabc' --alpha 2 --beta 0 "
        "--gamma 0 --opA neg --opB exp --opC log --opAB min --opABC mul\n");
}

TEST_CASE("a mistake is refused with its file, line and key") {
  struct Mistake {
    const Keys* keys;
    Keys changes;
    std::string message;
  };
  const Keys* c = &contraction_keys;
  const Keys* p = &permutation_keys;
  const Keys* r = &reduction_keys;
  const std::vector<Mistake> mistakes{
      {c, {{"Lengths", ""}}, ":7: Lengths: Empty Lengths"},
      {p, {{"Lengths", "absent"}}, ":1: Lengths: Empty Lengths"},
      {c, {{"Alphas", "[]"}}, ":6: Alphas: Empty Alphas"},
      {c, {{"Modes", ""}}, ":8: Modes: Empty Modes"},
      {c, {{"Alphas", "[[1], [1, 2, 3]]"}}, ":6: Alphas entry 2: invalid Alpha"},
      {c, {{"Alphas", "[[]]"}}, ":6: Alphas entry 1: invalid Alpha"},
      {c, {{"Betas", "[[1], [2]]"}}, ":9: Betas: Alphas and betas must have same size"},
      {c, {{"Strides", "[[[1, 2]], []]"}}, ":9: Strides entry 1: Problem strides and lengths must have same size"},
      {c, {{"Modes", "[[[0, 1], [2, 1]]]"}}, ":8: Modes entry 1: Problem modes and lengths must have same size"},
      {c, {{"Modes", "[[[0, 1], [2, 1], [0]]]"}}, ":8: Modes entry 1: Problem modes and lengths"},
      {c, {{"Modes", "[[[0, 0], [2, 1], [0, 2]]]"}}, ":8: Modes entry 1: a tensor has one label twice"},
      {c,
       {{"Lengths", "[[[2, 3], [4, 5], [2, 4]]]"}},
       ":7: Lengths entry 1: the label 1 of Modes entry 1 has the extent 5"},
      {c,
       {{"Lengths", "[[[1,1,1,1,1,1,1,1,1,1,1,1,1], [], []]]"}},
       ":7: Lengths entry 1: a tensor may have at most 12"},
      {c, {{"Tensor Data Types", "[[HIP_R_32F]]"}}, ":2: Tensor Data Types entry 1: five types"},
      {c, {{"Algorithm Types", "[HIPTENSOR_ALGO_DEFALT]"}}, ":3: Algorithm Types entry 1: unknown name"},
      {c, {{"Gammas", "[1]"}}, ":9: Gammas: a contraction file has no such key"},
      {c, {{"Stride", ""}}, ":9: unknown key 'Stride'; did you mean 'Strides'?"},
      {c, {{"Alphas ", "[[2]]"}}, ":9: Alphas: the key is given twice"},
      {r, {{"Betas", ""}}, ":5: Betas: Empty Betas"},
      {p, {{"Gammas", ""}}, ":7: Gammas: Empty Gammas"},
      {p, {{"Operators", ""}}, ":3: Operators: Empty Operators"},
      {p, {{"Operators", "[[HIPTENSOR_OP_ADD]]"}}, ":3: Operators entry 1: a unary operator is needed"},
      {p, {{"Permuted Dims", ""}}, ":6: Permuted Dims: Empty Permuted Dims"},
      {r, {{"Output Dims", ""}}, ":7: Output Dims: Empty Output Dims"},
      {p, {{"Permuted Dims", "[[1, 0], [1, 1]]"}}, ":6: Permuted Dims entry 2: 1 is listed twice"},
      {r, {{"Output Dims", "[[2]]"}}, ":7: Output Dims entry 1: Lengths entry 1 has no dimension 2"},
      {p, {{"Lengths", "[[2]]"}}, ":5: Lengths entry 1: the rank must be from 2 to 6"},
      {p, {{"Lengths", "[[2, 0]]"}}, ":5: Lengths entry 1: 0 is less than 1"},
      {p, {{"Ranges", "[[0, 8, 2]]"}}, ":7: Ranges entry 1: the range never ends"},
      {p, {{"Ranges", "[[1, 8, 1]]"}}, ":7: Ranges entry 1: the range never ends"},
      {p, {{"Random Ranges", "[[1, 4000, 9000000]]"}}, ":7: Random Ranges entry 1: that makes more than 500,000"},
      {p, {{"Random Ranges", "[[1, 2000000000, 9]]"}}, ":7: Random Ranges entry 1: 200,000,000 random numbers"},
      {p, {{"Ranges", std::string(100, '[') + std::string(100, ']')}}, ":7: values are nested over 64 deep"},
  };
  for (const auto& mistake : mistakes) {
    const auto result = cases_of(*mistake.keys, mistake.changes);
    CHECK(result.status == 2);
    CHECK_CONTAINS(result.err, "t.yaml" + mistake.message);
  }
}

}  // namespace
}  // namespace ksweep::test
