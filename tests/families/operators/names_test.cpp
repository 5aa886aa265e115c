#include "support/program.hpp"

namespace ksweep::test {
namespace {

std::string own_softmax(const std::string& settings = "") {
  return " " + build_path("tests/own_softmax.so").string() + settings;
}
std::string loops() { return " " + build_path("tests/planted_operators.so").string(); }

TEST_CASE("the plain name is the function in single precision") {
  const Folder folder;
  CHECK(folder.ksweep("cases --function softmax --rows 2").out == "--function softmax --rows 2\n");
  CHECK(lines_of(folder.ksweep("cases --function operators").out).size() == 12);
}

TEST_CASE("a plugin keeps its own softmax, whatever its options") {
  const Folder folder;
  CHECK(folder.results("sweep --data real -b" + own_softmax()).totals().count("fail") == 0);
  CHECK(folder.results("run --function softmax --rows 2,3 -b" + own_softmax()).totals() ==
        StatusCounts{{"unchecked", 2}});
  const auto other = " -b" + own_softmax(":options=other");
  CHECK(folder.results("run --function softmax --length 2,3" + other).totals() == StatusCounts{{"unchecked", 2}});
  CHECK_CONTAINS(folder.ksweep("run --function softmax --rows 2" + other).err, "unknown option");
  CHECK_CONTAINS(folder.ksweep("run --function softmax --rows 2" + other + ",kind=model").err, "unknown option");
  CHECK(folder.ksweep("sweep --write-baseline known.toml" + other).status == 0);
  for (const char* settings : {"", ":options=other"}) {
    const auto checked = folder.ksweep("check-plugin" + own_softmax(settings));
    CHECK_MESSAGE(checked.status == 0, checked.out);
  }
}

TEST_CASE("a plugin's own softmax is compared with itself, and not with the built-in one") {
  const Folder folder;
  for (const std::string label : {"a", "b"})
    folder.ksweep("run --function softmax --length 2,3 --out " + label + ".jsonl -b" +
                  own_softmax(":options=other,label=" + label));
  CHECK_CONTAINS(folder.ksweep("compare a.jsonl b.jsonl").out, "agree on the 2 problems");
  const auto mixed = folder.ksweep("run --function softmax --rows 2 -b" + own_softmax() + " -b" + loops());
  CHECK_MESSAGE(mixed.status == 0, mixed.out);
}

TEST_CASE("a loaded family replaces the built-in function") {
  const auto family = " --family " + build_path("tests/softmax.so").string();
  const Folder folder;
  CHECK_CONTAINS(folder.ksweep("cases --function softmax --pad_x 1" + family).err, "unknown option");
  CHECK(folder.results("run --function softmax,softmax_f16 -b" + loops() + ":mode=plain" + family).totals() ==
        StatusCounts{{"pass", 2}});
}

}  // namespace
}  // namespace ksweep::test
