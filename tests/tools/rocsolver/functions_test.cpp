// The functions beyond those of upstream's own test. The columns are those of rocSOLVER 3.28's program.
#include "tools/rocsolver/bench.hpp"

namespace ksweep::test {

TEST_CASE("each function prints upstream's arguments, and is verified") {
  const std::vector<std::pair<const char*, const char*>> lines{
      {"lacgv -r z -n 5 --incx -2", "n=5 inc=-2"},
      {"lauum -n 5", "uplo=U n=5 lda=5"},
      {"sterf -n 5", "n=5"},
      {"stedcj -n 5 --evect I", "evect=I n=5 ldc=5"},
      {"stedcx -r c -n 5 --evect I --erange I --iu 3", "evect=I erange=I n=5 vl=0 vu=0 il=1 iu=3 ldc=5"},
      {"bdsvdx -n 5 --svect S --srange V", "uplo=U svect=S srange=V n=5 vl=0 vu=1 il=0 iu=0 ldz=10"},
      {"org2r -n 4 -m 6", "m=6 n=4 k=4 lda=6"},
      {"ung2l -r c -n 4 -k 0", "m=4 n=4 k=0 lda=4"},
      {"orgql -n 4", "m=4 n=4 k=4 lda=4"},
      {"orgl2 -m 4 -n 6", "m=4 n=6 k=4 lda=4"},
      {"unglq -r z -m 4", "m=4 n=4 k=4 lda=4"},
      {"orgbr --storev C -n 4 -m 6", "storev=C m=6 n=4 k=4 lda=6"},
      {"ungbr -r c --storev R -m 4", "storev=R m=4 n=4 k=4 lda=4"},
      {"orgtr -n 4 --uplo L", "uplo=L n=4 lda=4"},
      {"orm2r --side L -m 4 -n 6", "side=L trans=N m=4 n=6 k=4 lda=4 ldc=4"},
      {"unmqr -r z --side R --trans C -n 6 -m 2", "side=R trans=C m=2 n=6 k=6 lda=6 ldc=2"},
      {"orm2l --side R -n 3", "side=R trans=N m=3 n=3 k=3 lda=3 ldc=3"},
      {"ormql --side L -m 3", "side=L trans=N m=3 n=3 k=3 lda=3 ldc=3"},
      {"orml2 --side L -m 5 -k 2", "side=L trans=N m=5 n=5 k=2 lda=2 ldc=5"},
      {"ormlq --side L --trans T -m 5", "side=L trans=T m=5 n=5 k=5 lda=5 ldc=5"},
      {"ormbr --storev R --side L -m 5 -n 3", "storev=R side=L trans=N m=5 n=3 k=3 lda=3 ldc=5"},
      {"unmtr -r c --side R -n 5 -m 2", "side=R uplo=U trans=N m=2 n=5 lda=5 ldc=2"},
      {"sytd2_batched -n 5", "uplo=U n=5 lda=5 strideD=5 strideE=4 strideP=4 batch_c=2"},
      {"hetrd -r z -n 5", "uplo=U n=5 lda=5"},
      {"hegs2 -r c -n 5", "itype=1 uplo=U n=5 lda=5 ldb=5"},
      {"sygst_strided_batched -n 5", "itype=1 uplo=U n=5 lda=5 strideA=25 ldb=5 strideB=25 batch_c=2"},
      {"syevdj_batched -n 5 --evect V", "evect=V uplo=U n=5 lda=5 strideD=5 batch_c=2"},
      {"heevj_strided_batched -r z -n 5 --esort N --strideD 7",
       "esort=N evect=N uplo=U n=5 lda=5 strideA=25 abstol=0 max_sweeps=100 strideW=7 batch_c=2"},
      {"syevx_batched -n 5 --evect V --erange I",
       "evect=V erange=I uplo=U n=5 lda=5 vl=0 vu=0 il=1 iu=1 abstol=0 strideW=5 ldz=5 strideF=5 batch_c=2"},
      {"heevdx -r c -n 5 --evect V --erange V", "evect=V erange=V uplo=U n=5 lda=5 vl=0 vu=1 il=0 iu=0 ldz=5"},
      {"sygvd_batched -n 5", "itype=1 evect=N uplo=U n=5 lda=5 ldb=5 strideD=5 strideE=5 batch_c=2"},
      {"hegvdj -r z -n 5 --evect V", "itype=1 evect=V uplo=U n=5 lda=5 ldb=5"},
      {"sygvj -n 5 --itype 2", "itype=2 evect=N uplo=U n=5 lda=5 ldb=5 abstol=0 max_sweeps=100"},
      {"sygvx -n 5", "itype=1 evect=N erange=A uplo=U n=5 lda=5 ldb=5 vl=0 vu=0 il=0 iu=0 abstol=0 ldz=5"},
      {"sygvdx_strided_batched -n 5 --evect V",
       "itype=1 evect=V erange=A uplo=U n=5 lda=5 ldb=5 strideA=25 strideB=25 vl=0 vu=0 il=0 iu=0 strideW=5 ldz=5 "
       "strideZ=25 batch_c=2"},
      {"gesvdj_batched -m 5 -n 3 --left_svect V",
       "left_svect=V right_svect=N m=5 n=3 lda=5 abstol=0 max_sweeps=100 strideS=3 ldu=5 strideU=15 ldv=3 strideV=9 "
       "batch_c=2"},
      {"gesvdx_batched -m 5 --right_svect S --srange I --iu 2",
       "left_svect=N right_svect=S srange=I m=5 n=5 lda=5 vl=0 vu=0 il=1 iu=2 strideS=2 ldu=5 strideU=10 ldv=2 "
       "strideV=10 strideF=5 batch_c=2"},
      {"geblttrf_npvt_strided_batched --nb 3 --nblocks 4",
       "nb=3 nblocks=4 lda=3 strideA=36 ldb=3 strideB=36 ldc=3 strideC=36 batch_c=2"},
      {"geblttrs_npvt_batched -r z --nb 3 --nblocks 4 --nrhs 2",
       "nb=3 nblocks=4 nrhs=2 lda=3 ldb=3 ldc=3 ldx=3 batch_c=2"},
  };
  for (const auto& [line, arguments] : lines) {
    const auto result = bench(fmt::format("-f {} --batch_count 2 -v 1 -i 1", line));
    const std::string shown = line;
    INFO(shown, ": ", result.err);
    CHECK(result.status == 0);
    CHECK(table_under("Arguments:", result.out) == arguments);
  }
}

TEST_CASE("a result that cannot be verified has no error") {
  const auto result = bench("-f syevj -n 4 --abstol 0.01 -v 1");
  CHECK_CONTAINS(table_under("Results:", result.out), "error=nan");
  CHECK_CONTAINS(result.err, "Not verified");
}

TEST_CASE("the side decides which size is required, and ranges must be legal") {
  CHECK(bench("-f ormqr --side R -m 4").err == "No value provided for n\n");
  CHECK(bench("-f orgbr --storev R -n 4").err == "No value provided for m\n");
  for (const char* line : {"ormqr --side L -m 4 --trans C", "gesvdx -m 4 --left_svect A", "syevj -n 4 --evect I"})
    CHECK_CONTAINS(bench(fmt::format("-f {}", line)).out, "Invalid value in arguments");
  for (const char* line : {"ormlq --side L -m 4 -k 5", "syevx -n 4 --erange I --iu 5", "syevx -n 4 --erange I --iu -1",
                           "sygvdx -n 4 --erange V --vl 1", "lacgv -r c -n 4 --incx 0"})
    CHECK_CONTAINS(bench(fmt::format("-f {}", line)).out, "Invalid size arguments");
  CHECK_CONTAINS(bench("-f stedcx -n 4").out, "what is timed for stedcx is stegr");
}

}  // namespace ksweep::test
