#include <array>
#include <set>

#include "support/program.hpp"

namespace ksweep::test {
namespace {

TEST_CASE("an illegal call is invalid, and the rule is named") {
  const std::vector<std::array<std::string, 2>> calls{
      {"contraction --modes ab,bc-", "quote it"},
      {"contraction --modes 'ab->ab'", "must have the form 'abk,kc->abc'"},
      {"contraction --modes 'aak,kb->ab'", "the mode a must not be twice"},
      {"contraction --modes 'axk,kb->ab'", "the mode x must be in at least two"},
      {"permutation --modes 'abcdefghijklm->abcdefghijklm'", "at most 12 modes"},
      {"permutation --modes 'a1->1a'", "one letter"},
      {"binary --modes 'abc->ab'", "the mode c must be in every tensor"},
      {"reduction --modes 'ab->c'", "the output's mode c must be in A"},
      {"reduction --extents a=2,b=3", "the mode c must have an extent"},
      {"reduction --extents a=2,b=0,c=1", "the extent of b must be at least 1"},
      {"reduction --extents a=2,b=x,c=1", "'x' is not an integer"},
      {"reduction --extents a=2,a=3,b=1,c=1", "one extent"},
      {"reduction --extents 2,3,4", "the form a=4,b=5"},
      {"reduction --extents a=9999999999,b=9999999999,c=9999999999", "fewer than 2^56"},
      {"reduction --stridesA 1,2", "one stride for each mode in 'abc'"},
      {"reduction --stridesA 1,-9223372036854775808,2", "fewer than 2^56"},
      {"reduction --stridesD 1,2", "from overlapping"},
      {"reduction --type f64 --compute f32", "does not take f64 data computed in f32"},
      {"trinary --type c32", "does not take c32"},
      {"contraction --type c32 --opA sqrt", "identity, neg or conj"},
      {"contraction --alpha 1+i", "alpha must be real"},
      {"permutation --opA exp --alpha -1 --opD log", "domain of opD"},
  };
  const Folder folder;
  std::string lines;
  for (const auto& call : calls) lines += "--function " + call[0] + "\n";
  folder.write("cases.txt", lines);
  const auto records = folder.results("run cases.txt").of_type("case");
  REQUIRE(records.size() == calls.size());
  for (const auto& record : records) {
    CHECK(record["status"] == "invalid");
    CHECK_CONTAINS(record["reason"], calls[std::stoul(record["index"])][1]);
  }
}

TEST_CASE("modes and extents are listed by repeating them, and the words of causes are no options") {
  const Folder folder;
  CHECK(folder
            .ksweep("cases --function contraction --modes 'ak,kb->ab' --modes 'ka,kb->ba' --extents a=8,b=8,k=3 "
                    "--extents a=65,b=2,k=9 --count")
            .out == "4\n");
  CHECK_CONTAINS(folder.ksweep("run --function contraction --M 4").err, "unknown option '--M'");
}

TEST_CASE("hints and spelling leave the problem as it is") {
  const Folder folder;
  folder.write("cases.txt", R"(
--function contraction --modes ak,kb->ab --extents a=3,b=4,k=5 --algorithm default,actor-critic --workspace min,max
--function contraction --modes 'ak, kb -> ab' --extents k=5,z=9,b=4,a=3 --compute f32 --stridesA 1,3
)");
  std::multiset<std::string> digests;
  for (const auto& record : folder.results("run cases.txt").of_type("case")) digests.insert(record["digest"]);
  CHECK(!digests.contains(""));
  CHECK(digests.count(*digests.begin()) == 5);
}

TEST_CASE("a scalar that takes exact results out of half precision's range raises no alarm") {
  const auto result = Folder().results(
      "run --function contraction,reduction,hgemm --type f16 --alpha 1024 --beta 0 --M 9 --N 9 --K 40");
  CHECK_MESSAGE(result.totals()["pass"] == 3, result.out);
}

TEST_CASE("what cannot be judged is not passed") {
  const auto result =
      Folder().results("run --function reduction --modes 'a->' --extents a=100 --opReduce mul --opA sin --type bf16");
  CHECK(result.totals()["unchecked"] == 1);
}

TEST_CASE("a sweep of cpu_blas has only legal cases, and all pass") {
  const auto result = Folder().results("sweep --function tensors --shard 1/10");
  CHECK_MESSAGE(result.totals().size() == 1, result.out);
  CHECK(result.totals()["pass"] > 4'000);
}

TEST_CASE("the kernels pass, with the digests of cpu_blas") {
  if (!has_backend("opencl_blas:provider=builtin")) return;
  const Folder folder;
  folder.write("cases.txt", R"(
--function contraction --modes azklb,klcz->czab --extents a=9,b=8,c=19,k=3,l=1,z=2 --beta 0,-2
--function contraction --modes akz,kbz->baz --extents a=70,b=5,k=33,z=3 --stridesA 2,-150,0 --stridesD 1,7,500 --opC neg
--function contraction --modes k,k-> --extents k=100 --form scale --order row
--function permutation --modes abc->cba --modes abc->acb --modes abc->abc --extents a=35,b=3,c=18 --extents a=2,b=1,c=75
--function trinary --modes abc,cab,bca->cba --extents a=5,b=17,c=4 --opAB add,min --opABC mul,max --stridesB 0,-1,9
--function binary --modes ab->ba --opA floor,relu --opC ceil,abs --gamma 0.5
--function reduction --modes ab->a --modes ab->b --modes ab-> --extents a=3,b=2100 --opReduce add,mul,min,max
)");
  const auto result = folder.results("run cases.txt -b cpu_blas -b opencl_blas:provider=builtin");
  std::map<std::string, std::set<std::string>> digests;
  for (const auto& record : result.of_type("case")) digests[record["index"]].insert(record["digest"]);
  CHECK_MESSAGE(result.totals()["pass"] == 60, result.out);
  for (const auto& [index, seen] : digests) CHECK((seen.size() == 1 && !seen.contains("")));

  const auto operators = folder.results(
      "run -b opencl_blas:provider=builtin --function permutation --extents a=3,b=4,c=5 --opA "
      "sqrt,rcp,exp,log,sigmoid,sin,cos,tan,sinh,cosh,tanh,asin,acos,atan,asinh,acosh,atanh");
  CHECK_MESSAGE(operators.totals()["pass"] == 17, operators.out);
}

}  // namespace
}  // namespace ksweep::test
