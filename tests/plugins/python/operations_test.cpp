// Operations that are defined in Python.
#include "plugins/python/python.hpp"

namespace ksweep::test {

TEST_CASE("a module is its own family") {
  if (!has_modules("numpy")) return;
  const Folder folder;
  CHECK(folder.ksweep("sweep --max-size 9" + python_backend(python_example("swiglu.py"))).status == 0);

  // It imports the operation, and hides the function that comes with it. 1 + tanh cancels for a negative gate.
  folder.write("swiglu.py", read_file(python_example("swiglu.py")));
  const auto result = folder.ksweep("sweep --max-size 9 --data real,exact" + own_module(folder, R"(import swiglu
@ksweep.implements("swiglu")
def f(x, width): return x[:, :width] * x[:, width:] * (1 + np.tanh(x[:, width:] / 2)) / 2
)"));
  CHECK(result.status == 1);
  CHECK_CONTAINS(result.out, "swiglu: wrong value");
}

TEST_CASE("a C backend is tested against an operation in Python") {
  if (!has_modules("numpy")) return;
  const Folder folder;
  folder.write("plugin.c", R"(#include <ksweep/plugin.h>
static ksweep_status run(void* state, const ksweep_call* call, ksweep_error* error) {
  const float* x = ksweep_find_operand(call, "x")->data;
  float* y = ksweep_find_operand(call, "y")->data;
  for (int64_t i = 0; i < ksweep_find_argument(call, "n")->integer && i < 6; ++i) y[i] = 2 * x[i];
  return KSWEEP_OK;
}
static const ksweep_function twice = {KSWEEP_FUNCTION_SIZE, "twice"}, *const functions[] = {&twice, NULL};
static ksweep_status open(const char* const* values, ksweep_backend* backend, ksweep_error* error) {
  *backend = (ksweep_backend){KSWEEP_BACKEND_SIZE, .device = "host", .library = "C", .functions = functions, .run = run};
  return KSWEEP_OK;
}
static const ksweep_plugin plugin = {KSWEEP_ABI_MAJOR, KSWEEP_ABI_MINOR, KSWEEP_PLUGIN_SIZE, "c", "C", NULL, open};
const ksweep_plugin* ksweep_plugin_entry(void) { return &plugin; }
)");
  own_module(folder, "@ksweep.operation(inputs={'x': 'n'}, outputs={'y': 'n'})\ndef twice(x): return 2 * x\n");
  REQUIRE(folder.shell("cc -shared -fPIC plugin.c -o c.so -I" + source_path("sdk").string()).status == 0);
  const auto folder_of_python = std::filesystem::path(TEST_PYTHON).parent_path().string();
  const auto result = folder.shell("k=$(command -v ksweep) && PATH=" + folder_of_python +
                                   " $k sweep -b ./c.so --family mine.py --max-size 9");
  CHECK_CONTAINS(result.out, "twice: wrong value (NaN) when n >= 7");
  CHECK_CONTAINS(result.out, "--family mine.py --function twice --n 7");
  CHECK(folder
            .ksweep(fmt::format("run -b ./c.so --family python:module=mine.py,python={} --function twice --n 6",
                                TEST_PYTHON))
            .status == 0);
}

TEST_CASE("an operation may have types, options, made inputs, several outputs and a bound") {
  if (!has_modules("numpy")) return;
  const auto sweep = [](const std::string& error) {
    const Folder folder;
    return folder.ksweep(
        "run --function gather,gather_bf16 --n 1,5 --m 1,7 --factor 1,0.5 --negates false,true --draw 0:9" +
        own_module(folder, R"(
def indices(index, n, rng):
    index[...] = rng.integers(n, size=index.shape)

@ksweep.operation(inputs={"x": "n", "index": "i32[m]"}, outputs={"y": "m", "largest": "i32[]"}, types="f32,bf16",
                  options={"factor": [1.0, 0.5], "negates": [False, True]}, make_inputs=indices, data="real",
                  bound=lambda y: {"y": abs(y) / 100})
def gather(x, index, factor, negates):
    return x[index] * (-factor if negates else factor), index.max()

@ksweep.implements("gather", "gather_bf16")
def f(x, index, factor, negates):
    y, largest = gather(x, index, factor, negates)
    return y * )" + error + ", largest\n"));
  };
  const auto within = sweep("1.002");
  CHECK_MESSAGE(within.status == 0, within.out, within.err);
  CHECK_CONTAINS(within.out, "gather_bf16");
  CHECK(sweep("1.02").status == 1);
}

TEST_CASE("a reference that fails, or is not precise, is blamed in place of the backend") {
  if (!has_modules("numpy")) return;
  const std::map<std::string, std::string> errors{{"x.astype(np.float32)", "a reference must compute in float64"},
                                                  {"x[:1]", "it returned the shape (1,) for y"},
                                                  {"x[99]", "IndexError"}};
  for (const auto& [returned, error] : errors) {
    const Folder folder;
    const auto result = folder.ksweep("run --function same --n 3" +
                                      own_module(folder,
                                                 "ksweep.implements('same')(lambda x: x)\n"
                                                 "@ksweep.operation(inputs={'x': 'n'}, outputs={'y': 'n'})\n"
                                                 "def same(x): return " +
                                                     returned));
    CHECK(result.status == 2);
    CHECK_CONTAINS(result.out + result.err, error);
  }
}

}  // namespace ksweep::test
