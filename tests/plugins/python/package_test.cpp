#include "plugins/python/python.hpp"

namespace ksweep::test {

TEST_CASE("the package works in pytest, and with pandas") {
  if (!has_modules("numpy, pandas, pytest")) return;
  const auto result = Folder().shell(
      fmt::format("PYTHONPATH={} OPENBLAS_NUM_THREADS=1 {} -B -m pytest -q -p no:cacheprovider {}",
                  build_path("share/ksweep/python").string(), TEST_PYTHON, python_sample("test_package.py")));
  CHECK_MESSAGE(result.status == 0, result.out, result.err);
}

}  // namespace ksweep::test
