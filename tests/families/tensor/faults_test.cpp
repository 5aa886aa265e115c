#include <array>

#include "base/text.hpp"
#include "support/program.hpp"

namespace ksweep::test {
namespace {

std::string planted_backend(const std::string& fault) {
  return " -b " + shell_quote(build_path("tests/planted_tensors.so").string() + ":fault=" + fault);
}

TEST_CASE("each fault fails a case that plain loops pass") {
  const std::vector<std::array<std::string, 3>> faults{
      {"ignores-output-strides", "contraction --modes 'ak,kb->ab' --extents a=2,b=2,k=3 --stridesD 2,1", "D(0,1): got"},
      {"ignores-output-strides", "permutation --modes 'ab->ba' --extents a=2,b=3 --stridesD 1,4",
       "between the elements"},
      {"writes-a-gap", "reduction --modes 'ab->a' --stridesD 2", "between the elements of D, at position 1"},
      {"sums-batch", "contraction --modes 'akz,kbz->abz'", "in that member of the batch"},
      {"swaps-equal-modes", "contraction --modes 'akl,lkb->ab' --extents a=5,b=4,k=3,l=3", "D("},
      {"swaps-equal-modes", "binary --modes 'abc->cab' --extents a=2,b=2,c=3 --alpha 2.3 --type f16", "D("},
      {"beta-twice", "contraction --beta 2", "D(0,0,0)"},
      {"beta-twice", "contraction --beta 1.1 --type f16 --opA exp --extents a=4,b=4,c=4,k=2", "times the bound"},
      {"beta-twice", "reduction --beta -2 --opReduce mul", "D(0,0)"},
      {"beta-0-reads-c", "contraction --beta 0", "got NaN"},
      {"beta-0-reads-c", "reduction --beta 0", "got NaN"},
      {"narrow-inputs", "contraction", "D("},
      {"narrow-inputs", "contraction --type f64", "D("},
      {"narrow-inputs", "contraction --alpha 1.1 --data real", "times the bound"},
      {"narrow-inputs", "permutation --alpha 2.3", "times the bound"},
      {"narrow-inputs", "reduction --opReduce max", "D("},
      {"narrow-sums", "contraction --type f16 --compute f32", "D("},
      {"narrow-sums", "contraction --type f16 --compute f32 --alpha 1.1", "times the bound"},
      {"narrow-sums", "reduction --type f16 --compute f32", "D("},
      {"narrow-sums", "reduction --type f16 --compute f32 --alpha 2.3", "times the bound"},
      {"drops-last-term", "reduction --modes 'ab->a' --extents a=16,b=5000 --opReduce min --type f16", "D("},
      {"drops-last-term", "reduction --modes 'ab->a' --extents a=16,b=5000 --opReduce mul --alpha 2.3", "D("},
      {"drops-last-term", "reduction --modes 'ab->a' --extents a=8,b=60000 --alpha 2.3", "D("},
      {"max-starts-from-0", "reduction --modes 'ab->a' --extents a=8,b=300 --opReduce max", "D("},
      {"rough-exp", "permutation --opD exp --alpha -2", "times the bound"},
      {"rough-exp", "contraction --opB exp --extents a=4,b=4,c=4,k=2", "times the bound"},
      {"floor-truncates", "contraction --opC floor", "D("},
      {"floor-truncates", "binary --opA floor", "D("},
  };
  const Folder folder;
  std::string all;
  for (const auto& [fault, subject, reason] : faults) {
    const auto result = folder.results("run --no-shrink --function " + subject + planted_backend(fault));
    const auto record = result.of_type("case").at(0);
    const auto what = fault + ": " + subject;
    CHECK_MESSAGE(record["status"] == "fail", what);
    CHECK_CONTAINS(record["reason"], reason);
    all += "--function " + subject + "\n";
  }
  folder.write("all.txt", all);
  CHECK(folder.results("run all.txt" + planted_backend("none")).totals()["pass"] == faults.size());
}

TEST_CASE("a backend may be as narrow as it was asked to be") {
  const auto result =
      Folder().results("run --function contraction --type f64 --compute f32 --alpha 1,1.1 --opA identity,exp" +
                       planted_backend("narrow-inputs"));
  CHECK(result.totals()["pass"] == 4);
  const auto rounding = Folder().results("sweep --function tensors --type f16 --max-size 4 --shard 1/10" +
                                         planted_backend("none-but-rounding"));
  CHECK_MESSAGE(rounding.status == 0, rounding.out);
  CHECK(rounding.totals()["pass"] > 2000);
}

TEST_CASE("a failure is shrunk in rank, extents and strides, and its cause is named") {
  const std::vector<std::array<std::string, 4>> faults{
      {"sums-batch", "sweep --function contraction --type f32 --max-size 4 --shard 1/100", "batch >= 2",
       "--modes 'a,a->a' --extents a=2"},
      {"swaps-equal-modes", "run --function permutation --modes 'wzyx->xywz' --extents w=2,x=3,y=7,z=7",
       "equalExtents is true", "--modes 'ab->ab' --extents a=2,b=2"},
      {"ignores-output-strides", "run --function reduction --extents a=3,b=4,c=5 --stridesA 20,-5,1 --stridesD 2,9",
       "layoutD is", "--modes 'a->a' --extents a=2 --stridesD 2"},
  };
  const Folder folder;
  for (const auto& [fault, command, cause, smallest] : faults) {
    const auto result = folder.results(command + planted_backend(fault));
    const auto findings = result.of_type("finding");
    REQUIRE_MESSAGE(findings.size() == 1, result.out);
    CHECK_CONTAINS(findings[0]["summary"], cause);
    CHECK_CONTAINS(findings[0]["case"], smallest);
    CHECK(folder.ksweep(shell_line(findings[0].replay) + " --no-shrink").status == 1);
  }
}

}  // namespace
}  // namespace ksweep::test
