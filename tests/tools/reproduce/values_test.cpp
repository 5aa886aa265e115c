#include "formats/arrays/array.hpp"
#include "tools/reproduce/programs.hpp"

namespace ksweep::test {
namespace {

std::string squeezed(const std::string& text) {
  std::string result;
  for (const char letter : text) {
    if (letter != ' ' || !result.ends_with(' ')) result += letter;
  }
  return result;
}

TEST_CASE("--input takes the sizes from the files, and --show puts the outputs beside what was expected") {
  const Folder folder;
  folder.write("a.csv", "1,2,3\n4,5,6\n");
  folder.write("x.csv", "1\n0\n-2\n");
  const std::string subject = "run --function sgemv --beta 0 --input A=a.csv --input x=x.csv --show";
  for (const std::string order : {"row", "column"}) {
    const auto result = folder.ksweep(subject + " --order " + order + with_fault("none"));
    CHECK(result.status == 0);
    for (const char* part : {"--M 2 --N 3", "A, input (2 x 3)", " 1 4 5 6\n", "got expected\n 0 -5 -5\n 1 -8 -8\n"})
      CHECK_CONTAINS(squeezed(result.out), part);
  }
  const auto wrong = folder.ksweep(subject + with_fault("beta-0-reads-y"));
  CHECK(wrong.status == 1);
  CHECK_CONTAINS(squeezed(wrong.out), " 0 * NaN -5\n");
  CHECK_CONTAINS(wrong.out, "--input A=a.csv --input x=x.csv --function sgemv");
  CHECK_CONTAINS(check_reproduces(folder, "sgemv --beta 0 --input A=a.csv" + with_fault("beta-0-reads-y")),
                 "A[] = {1, 2, 3, 4, 5, 6}");
}

TEST_CASE("a solver is judged on the user's matrix, and is not blamed for one that is singular") {
  if (!system_library("lapack/liblapack.so.3")) return;
  const Folder folder;
  folder.write("s.mtx",
               "%%MatrixMarket matrix coordinate real symmetric\n3 3 5\n1 1 2e5\n2 1 -1\n2 2 2\n3 2 -1\n3 3 -7\n");
  folder.write("singular.csv", "1 2\n2 4\n");
  const auto status_of = [&](const std::string& subject, const std::string& fault) {
    return folder.results("run --function " + subject + with_spoilt_lapack(fault)).of_type("case").at(0)["status"];
  };
  for (const auto& [subject, fault] :
       std::vector<std::pair<std::string, std::string>>{{"dsyev", "value"},
                                                        {"dsyev", "no-convergence"},
                                                        {"dsyev --evect vectors --uplo lower", "vector"},
                                                        {"dgesv", "solution"},
                                                        {"dgeqrf", "tau"},
                                                        {"dsytrf", "diagonal"}}) {
    const std::string shown = subject;
    CAPTURE(shown);
    CHECK(status_of(subject + " --input A=s.mtx", "none") == "pass");
    CHECK(status_of(subject + " --input A=s.mtx", fault) == "fail");
  }
  const auto usual = folder.results("run --function dgetrf,dgesv,dgesdd,dgelsd,dpotrf,dgeev --input A=singular.csv");
  CHECK(usual.totals() == StatusCounts{{"pass", 4}, {"unchecked", 2}});
}

TEST_CASE("--input names what does not fit") {
  const Folder folder;
  folder.write("a.csv", "1,2,3\n4,5,6\n");
  folder.write("complex.csv", "1+2i\n");
  folder.write("huge.csv", "1e39\n");
  folder.write("zero.csv", "0\n");
  for (const auto& [arguments, message] : std::vector<std::pair<std::string, std::string>>{
           {"sgemv --input a.csv", "as in A=matrix.npy"},
           {"sgemv --input Q=a.csv", "sgemv has no operand Q; its inputs are A, x and y"},
           {"sgemv --input A=a.csv --M 5", "a.csv is 2 x 3"},
           {"sgemv --input A=a.csv --input x=zero.csv", "zero.csv is 1 x 1"},
           {"sgemv --input A=complex.csv", "A(0,0) is 1+2i, which is complex"},
           {"sgemv --input A=huge.csv", "too large"},
           {"sgemv --input y=zero.csv --beta 0", "only written"},
           {"strsm --input A=zero.csv", "singular"},
           {"sgemv --input A=absent.npy", "cannot read absent.npy"},
           {"sgemv --input A=a.csv --out a.csv", "a.csv"}}) {
    const auto result = folder.ksweep("run --function " + arguments + with_fault("none"));
    CHECK(result.status == 2);
    CHECK_CONTAINS(result.err, message);
  }
}

TEST_CASE("--save writes what --input reads, and replaces only its own files") {
  const Folder folder;
  const auto backend = with_fault("none");
  REQUIRE(folder.ksweep("run --function chemv --N 3 --lda 5 --batch 2 --incy -2 --save first" + backend).status == 0);
  const Array a = read_array(folder / "first/A.npy");
  CHECK(a.extents == std::vector<int64_t>{2, 3, 3});
  CHECK(a.values[1] == conj(a.values[3]));
  const auto y = read_array(folder / "first/y.out.npy").values;
  CHECK(y == read_array(folder / "first/y.expected.npy").values);

  const auto again =
      "run --function chemv --uplo lower --input A=first/A.npy --input x=first/x.npy --input y=first/y.npy --save "
      "second";
  REQUIRE(folder.ksweep(again + backend).status == 0);
  CHECK(read_array(folder / "second/y.out.npy").values == y);

  CHECK(folder.ksweep("run --function ddot --N 2 --save second" + backend).status == 0);
  CHECK_FALSE(exists(folder / "second/A.npy"));
  folder.write("second/x.npy", "mine");
  CHECK_CONTAINS(folder.ksweep("run --function ddot --N 3 --save second" + backend).err, "would be replaced");
  CHECK(read_file(folder / "second/x.npy") == "mine");
}

TEST_CASE("a results file stands for its failures, on its own backend unless another is named") {
  const Folder folder;
  const auto first =
      folder.results("run --function dgemm --transA t --M 2 --N 2 --K 1:9 --seed 7" + with_fault("k-tail"));
  REQUIRE(first.totals() == StatusCounts{{"pass", 6}, {"fail", 3}});
  REQUIRE(folder.shell("mv *.jsonl first.jsonl").status == 0);
  const auto again = folder.results("run first.jsonl");
  CHECK(again.totals() == StatusCounts{{"fail", 3}});
  CHECK(again.of_type("run").at(0)["seed"] == "7");
  CHECK(folder.ksweep("run first.jsonl --out fixed.jsonl" + with_fault("none")).status == 0);
  CHECK_CONTAINS(folder.ksweep("run fixed.jsonl").err, "no case in it failed");
  CHECK_CONTAINS(folder.ksweep("reproduce first.jsonl --out fault.c").out, "it fails here");

  REQUIRE(folder.shell("sed 's/env.PLANTED/env.LD_PRELOAD/g' first.jsonl >foreign.jsonl").status == 0);
  CHECK_CONTAINS(folder.ksweep("run foreign.jsonl").err, "its backend sets LD_PRELOAD");
}

}  // namespace
}  // namespace ksweep::test
