// Operands on a GPU, through stand-ins for its driver and for PyTorch.
#include "plugins/python/python.hpp"

namespace ksweep::test {
namespace {

std::string on_stand_in_gpu(const std::string& function) {
  return python_backend(
      python_sample("stand_in/kernels.py"),
      fmt::format(",function={},env.LD_LIBRARY_PATH={}", function, build_path("tests/stand_in_cuda").string()));
}

}  // namespace

TEST_CASE("a function gets tensors on the GPU, and is timed by its clock") {
  if (!has_modules("numpy")) return;
  const auto result =
      Folder().results("run --function sgemm --M 5 --N 3 --K 7 --beta 0 --time" + on_stand_in_gpu("masked"));
  CHECK_MESSAGE(result.status == 0, result.out, result.err);
  CHECK(result.of_type("case").at(0)["timer"] == "device");
}

TEST_CASE("a missing mask gets a true rule from few new workers") {
  if (!has_modules("numpy")) return;
  for (const auto& [function, rule] :
       {std::pair{"unmasked", "when K % 32 != 0"}, {"unmasked_softmax", "when columns % 32 != 0"}}) {
    const Folder folder;
    const auto result = folder.results("sweep" + on_stand_in_gpu(function));
    CHECK(result.status == 1);
    CHECK_CONTAINS(result.out, rule);
    CHECK(result.totals()["crash"] > 0);
    CHECK(lines_of(read_file(folder / "workers.log")).size() < 45);
  }
}

TEST_CASE("PyTorch is imported only once for a file that names only Triton") {
  if (!has_modules("numpy")) return;
  const Folder folder;
  std::filesystem::create_directory(folder / "site");
  folder.write("site/triton.py", "");
  folder.write("site/torch.py", "open('imports.log', 'a').write('imported\\n')\n");
  const auto backend = own_module(folder, R"(import os, triton
@ksweep.implements("scopy")
def f(x, y):
    import torch
    os.abort()
)",
                                  ",env.PYTHONPATH=site");
  CHECK(folder.results("run --function scopy --N 1:3 --no-shrink" + backend).totals() == StatusCounts{{"crash", 3}});
  CHECK(lines_of(read_file(folder / "imports.log")).size() == 1);
}

}  // namespace ksweep::test
