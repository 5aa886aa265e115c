// The setting `kernels`.
#include <set>

#include "plugins/cpu_blas/libraries.hpp"

namespace ksweep::test {
namespace {

std::set<std::string> labels_that_pass(const std::string& library) {
  std::set<std::string> labels;
  for (const auto& record :
       Folder().results("run --function ddot --N 5" + cpu_blas_with(library, ",kernels=all")).of_type("case")) {
    CHECK(record["status"] == "pass");
    CHECK(labels.insert(record["backend"]).second);
  }
  return labels;
}

}  // namespace

#ifdef __x86_64__
TEST_CASE("kernels=all takes each set of OpenBLAS and BLIS that this CPU can run") {
  const auto openblas = system_library("openblas-pthread/libopenblas.so.0");
  const auto blis = system_library("blis-openmp/libblis.so.4");
  if (!openblas || !blis) return;
  const auto of_openblas = labels_that_pass(*openblas);
  CHECK(of_openblas.contains("cpu_blas-Prescott"));
  CHECK(of_openblas.contains("cpu_blas-Nehalem"));
  CHECK(!of_openblas.contains("cpu_blas-Opteron"));
  const auto of_blis = labels_that_pass(*blis);
  CHECK(of_blis.contains("cpu_blas-generic"));
  CHECK(!of_blis.contains("cpu_blas-cortexa57"));
  CHECK_CONTAINS(Folder().ksweep("run --function ddot" + cpu_blas_with(*blis, ",kernels=penryn")).out,
                 "(penryn kernels)");
  require_refused(Folder().ksweep("run --function ddot" + cpu_blas_with(*blis, ",kernels=cortexa57")),
                  "this build of BLIS has no cortexa57 kernels");
}

TEST_CASE("a fault that every set of kernels has is one entry") {
  const auto openblas = system_library("openblas-pthread/libopenblas.so.0");
  if (!openblas) return;
  const auto findings =
      Folder()
          .results("run --function dimatcopy --order row --M 2 --N 1 -b cpu_blas:kernels=all,library=" + *openblas)
          .of_type("finding");
  std::set<std::string> roots;
  for (const auto& finding : findings) roots.insert(finding["root"]);
  CHECK(findings.size() > 2);
  CHECK(roots.size() == 1);
}
#endif

TEST_CASE("kernels= is refused for a library that has no sets") {
  require_refused(Folder().ksweep("run --function sgemm" + cpu_blas_with(test_library("planted"), ",kernels=all")),
                  "kernels= needs OpenBLAS or BLIS");
}

}  // namespace ksweep::test
