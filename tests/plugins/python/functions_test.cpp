// Python functions as backends.
#include "plugins/python/python.hpp"

namespace ksweep::test {

TEST_CASE("the NumPy sgemm passes a sweep, and agrees with cpu_blas") {
  if (!has_modules("numpy")) return;
  const auto result =
      Folder().ksweep("sweep --function sgemm --max-size 33 --calling once -b cpu_blas:threads=1 --guard none" +
                      python_backend(python_example("numpy_backend.py")));
  CHECK_MESSAGE(result.status == 0, result.out, result.err);
  CHECK_CONTAINS(result.out, "agree");
}

TEST_CASE("the NumPy operators pass in every type, whatever the way of calling") {
  if (!has_modules("numpy")) return;
  const auto result = Folder().results("sweep --max-size 9" + python_backend(python_example("numpy_operators.py")));
  CHECK_MESSAGE(result.status == 0, result.out, result.err);
  for (const char* function : {"softmax_bf16", "layer_norm_f16", "rms_norm", "attention_bf16"})
    CHECK_CONTAINS(result.out, function);
  CHECK(result.totals()["pass"] > 10000);
}

TEST_CASE("each planted fault gives one finding") {
  if (!has_modules("numpy")) return;
  const std::map<std::string, std::string> causes{{"maximum_not_subtracted", "data is extreme-"},
                                                  {"one_pass_variance", "wrong value"},
                                                  {"mask_off_by_one", "causal is true"},
                                                  {"last_row_unwritten", "rows % 2 = 1"},
                                                  {"sums_in_16_bits", "wrong value"},
                                                  {"zeros", "whatever the options"}};
  for (const auto& [function, cause] : causes) {
    const auto backend = python_backend(python_sample("planted.py"), ",function=" + function);
    const auto result = Folder().results("sweep --max-size 33" + backend);
    CHECK(result.status == 1);
    REQUIRE_MESSAGE(result.of_type("finding").size() == 1, backend, result.out, result.err);
    CHECK_CONTAINS(result.of_type("finding")[0]["summary"], cause);
  }
}

TEST_CASE("functions from all over the catalogue get the right views, and the run says what was held") {
  if (!has_modules("numpy")) return;
  const auto backend = python_backend(python_sample("catalogue.py"));
  const auto result = Folder().ksweep("sweep --max-size 3 --guard none" + backend);
  CHECK_MESSAGE(result.status == 0, result.out, result.err);
  CHECK_CONTAINS(result.out, "tested dtrmm only with side = left, diag = nonunit and alpha = 1");
  CHECK_CONTAINS(result.out, "tested cgemv only with M >= 1, N >= 1, alpha = 1 and beta = 0");

  const auto other = Folder().results("run --function sgemm --M 2 --beta 0 --alpha 1,2" + backend);
  CHECK(other.totals() == StatusCounts{{"pass", 1}, {"unsupported", 1}});
}

TEST_CASE("a default that the function does not accept gives way on the command line, but not in a suite") {
  if (!has_modules("numpy")) return;
  const Folder folder;
  const auto backend = own_module(folder, "@ksweep.implements('sgemm', K=[16, 48])\ndef f(A, B): return A @ B");
  const auto result = folder.results("run --function sgemm --M 2 --N 3" + backend);
  CHECK(result.totals() == StatusCounts{{"pass", 1}});
  CHECK(result.of_type("case").at(0)["case"] == "--function sgemm --M 2 --N 3 --K 48 --beta 0");
  CHECK(folder.results("run --function sgemm --beta 1" + backend).totals() == StatusCounts{{"unsupported", 1}});
  folder.write("cases.txt", "--function sgemm --M 2 --N 3 --K 16\n");
  CHECK(folder.results("run cases.txt" + backend).totals() == StatusCounts{{"unsupported", 1}});
}

TEST_CASE("a function that ignores strides fails, unless it asks for contiguous operands") {
  if (!has_modules("numpy")) return;
  const auto sweep = [](const std::string& layouts) {
    const Folder folder;
    return folder.results(
        "sweep --max-size 3 --no-shrink" +
        own_module(folder, "@ksweep.implements('sgemm', layouts='" + layouts +
                               "')\ndef f(A, B):\n    assert A.flags.c_contiguous\n    return A @ B\n"));
  };
  CHECK(sweep("any").status == 1);
  const auto contiguous = sweep("contiguous");
  CHECK(contiguous.status == 0);
  CHECK(contiguous.totals()["unsupported"] == 0);
  CHECK_CONTAINS(contiguous.out, "beta = 0 and contiguous operands");
}

TEST_CASE("tensors come through DLPack, without negative strides") {
  if (!has_modules("numpy")) return;
  const Folder folder;
  const std::string text =
      "@ksweep.implements('dgemv', arrays='torch', M='1:', N='1:')\ndef f(A, x):\n    return A @ x\n";
  const auto path = ",env.PYTHONPATH=" + python_sample("stand_in");
  const auto result = folder.ksweep("sweep --max-size 3" + own_module(folder, text, path));
  CHECK_MESSAGE(result.status == 0, result.out, result.err);
  CHECK_CONTAINS(result.out, "incx >= 0");
  CHECK_CONTAINS(folder.ksweep("sweep" + own_module(folder, text, path + ",device=cuda")).err, "built without CUDA");
}

TEST_CASE("what is returned must have the output's shape and type") {
  if (!has_modules("numpy")) return;
  const std::map<std::string, std::string> reasons{
      {"(A @ B).astype(np.float64)", "it returned float64 for C, which is float32"},
      {"(A @ B)[0]", "it returned the shape (3,) for C, which has the shape (2, 3)"},
      {"(A @ B).tolist()", "it returned a list for C"},
      {"A @ B, A", "it returned 2 values for C"},
      {"None", "f returned nothing, and takes no output"}};
  for (const auto& [returned, reason] : reasons) {
    const Folder folder;
    const auto result =
        folder.results("run --function sgemm --M 2 --N 3 --K 4 --beta 0 --no-shrink" +
                       own_module(folder, "@ksweep.implements('sgemm')\ndef f(A, B): return " + returned));
    CHECK(result.status == 1);
    CHECK_CONTAINS(result.of_type("case").at(0)["reason"], reason);
  }
}

TEST_CASE("an exception is a refusal with its traceback and what was printed, and Decline is not a failure") {
  if (!has_modules("numpy")) return;
  const Folder folder;
  folder.write(
      "helpers.py",
      "def dot(x, y):\n    print('length', len(x))\n    return x @ y / (len(x) // len(x) if len(x) < 5 else 1 // 0)\n");
  const auto backend = own_module(folder, R"(from helpers import dot
@ksweep.implements("sdot")
def f(x, y):
    if len(x) < 2:
        raise ksweep.Decline("too short")
    return float(dot(x, y))
)");
  const auto result = folder.results("run --function sdot --N 1:8" + backend);
  CHECK(result.totals() == StatusCounts{{"unsupported", 1}, {"pass", 3}, {"fail", 4}});
  for (const char* part : {"sdot: refusal when N >= 5", "ZeroDivisionError", "mine.py:8 in f: return float(dot(x, y))",
                           "helpers.py:3 in dot", "printed: length 5"})
    CHECK_CONTAINS(result.out, part);
  CHECK(folder.ksweep("run --function sdot --N 1" + backend).status == 2);
}

TEST_CASE("operands are guarded, and a crash or hang costs only its case") {
  if (!has_modules("numpy")) return;
  const Folder folder;
  const auto backend = own_module(folder, R"(import os, time
@ksweep.implements("scopy")
def f(x, y, N):
    if N == 2: np.lib.stride_tricks.as_strided(x, (3,)).sum()
    if N == 3: os.abort()
    if N == 4: time.sleep(100)
    y[...] = x
    if N == 5: x[0] += 1
)");
  const auto result = folder.results("run --function scopy --N 1:6 --no-shrink --timeout 1 --jobs 1" + backend);
  CHECK(result.totals() == StatusCounts{{"pass", 2}, {"crash", 2}, {"timeout", 1}, {"fail", 1}});
  CHECK_CONTAINS(result.out, "past the end of x");
}

TEST_CASE("a parameter with stated values becomes an option") {
  if (!has_modules("numpy")) return;
  const Folder folder;
  const auto result = folder.ksweep("sweep --max-size 5" + own_module(folder, R"(
@ksweep.implements("scopy", block=[1, 4], exact=[True, False], N=range(1, 6))
def f(x, y, block, exact, unused=7):
    end = len(x) if exact is True else len(x) - len(x) % block
    y[:end] = x[:end]
)"));
  CHECK(result.status == 1);
  CHECK_CONTAINS(result.out, "--block 4 --exact false");
}

TEST_CASE("mistakes in a module are named with their place") {
  if (!has_modules("numpy")) return;
  const std::map<std::string, std::string> errors{
      {"x = (\n", "mine.py:3"},
      {"x = 1 / 0\n", "ZeroDivisionError: division by zero\nmine.py:3 in <module>: x = 1 / 0"},
      {"import absent_module\n", "has no module absent_module; install it, or choose another Python with python=PATH"},
      {"", "has no function with @ksweep.implements"},
      {"@ksweep.implements\ndef f(x): pass\n", "name what the function implements"},
      {"@ksweep.implements('sgem')\ndef f(x): pass\n", "did you mean 'sgemm'"},
      {"@ksweep.implements('sgemm')\ndef f(A, B, out): pass\n", "unknown parameter out; the operands are A, B, C"},
      {"@ksweep.implements('sgemm', size=3)\ndef f(A, B): pass\n", "size, which is no option"},
      {"@ksweep.implements('sdot')\ndef f(x): pass\n@ksweep.implements('sdot')\ndef g(x): pass\n",
       "f and g are both sdot; choose one with function=NAME"}};
  for (const auto& [text, error] : errors) {
    const Folder folder;
    const auto result = folder.ksweep("sweep" + own_module(folder, text));
    CHECK(result.status == 2);
    CHECK_CONTAINS(result.err, error);
  }
  CHECK_CONTAINS(Folder().ksweep("sweep -b python:module=absent.py").err, "there is no Python file at absent.py");
}

TEST_CASE("a virtual environment is used as it is") {
  if (!has_modules("numpy, venv")) return;
  const Folder folder;
  folder.write("mine.py", "import ksweep\n@ksweep.implements('scopy')\ndef f(x): return x\n");
  REQUIRE(
      folder
          .shell(fmt::format("{0} -m venv --without-pip bare && {0} -m venv --without-pip --system-site-packages full",
                             TEST_PYTHON))
          .status == 0);
  const std::string run = "ksweep run --function scopy -b python:module=mine.py";
  CHECK_CONTAINS(folder.shell(run + ",python=bare").err, "bare/bin/python has no NumPy");
  CHECK(folder.shell("PATH=full/bin:$PATH " + run).status == 0);
  CHECK(folder.shell(run + ",python=full --launcher env").status == 0);
}

TEST_CASE("a variable that a module sets before an import reaches that library") {
  if (!has_modules("numpy")) return;
  const Folder folder;
  folder.write("mine.py", R"(import sys
assert "numpy" not in sys.modules
import numpy, ksweep
ksweep.implements("scopy")(lambda x: x)
)");
  CHECK(folder.ksweep("run --function scopy" + python_backend("mine.py")).status == 0);
}

TEST_CASE("the plugin keeps the rules") {
  if (!has_modules("numpy")) return;
  const auto result = Folder().ksweep("check-plugin" + python_backend(python_example("numpy_backend.py")).substr(3));
  CHECK_MESSAGE(result.status == 0, result.out, result.err);
}

}  // namespace ksweep::test
