#include "support/program.hpp"

namespace ksweep::test {

// The checksum is that of the list which was taken from make-ktest's verification script.
TEST_CASE("the list of ktest's cases has its known ends and checksum") {
  const Folder folder;
  const auto cases = lines_of(folder.ksweep("cases ktest").out);
  REQUIRE(cases.size() == 3326);
  CHECK(cases.front() == "--function sgemm --order row --transA n --transB n --M 15 --N 15 --K 15");
  CHECK(cases.back() == "--function ssymv --order column --uplo upper --N 64 --incx 7 --incy 9 --offA 128");
  CHECK(folder.ksweep("cases ktest | sha256sum").out ==
        "acc52f9833126092590c637c47db2ee417847d7246581be488432a88a9f5c1c0  -\n");
}

}  // namespace ksweep::test
