#include "reports/results_text.hpp"

namespace ksweep::test {
namespace {

std::string softmax_run() { return "run --function softmax --columns 8,64 --data real" + test_backend("operators"); }
std::string softmax_family() { return " --family " + build_path("tests/softmax.so").string(); }

TEST_CASE("a later report plots a function of a family from outside as the run did") {
  const Folder folder;
  REQUIRE(folder.ksweep(softmax_run() + softmax_family() + " --out r.jsonl --out live.html").status == 0);
  REQUIRE(folder.ksweep("report r.jsonl --out later.html").status == 0);
  const auto points_in = [&](const std::string& name) {
    return folder.shell(R"(grep -o '"size":[0-9.]*' )" + name).out;
  };
  CHECK(points_in("live.html") != "");
  CHECK(points_in("later.html") == points_in("live.html"));
}

TEST_CASE("a run with a family does not differ from one without, whose inputs are others") {
  const Folder folder;
  REQUIRE(folder.ksweep(softmax_run() + softmax_family() + " --out with.jsonl").status == 0);
  // Another seed stands for the other inputs.
  folder.ksweep(softmax_run() + softmax_family() + " --seed 2 --out without.jsonl");
  folder.shell(R"(sed -i 's/"seed":2/"seed":1/; s/"pass"/"unchecked"/; s/,"unchecked":0//' without.jsonl)");
  const auto text = folder.ksweep("compare with.jsonl without.jsonl").out;
  CHECK_LACKS(text, "answers differ");
  CHECK_CONTAINS(text, "answers of softmax were not compared, since the runs gave them different inputs");
}

}  // namespace
}  // namespace ksweep::test
