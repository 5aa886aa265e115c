#include <fmt/format.h>

#include "support/program.hpp"
#include "support/sanitizer.hpp"

namespace ksweep::test {
namespace {

std::string repeated(const std::string& part, size_t times) {
  std::string text;
  for (size_t i = 0; i < times; ++i) text += part;
  return text;
}

}  // namespace

TEST_CASE("every TOML reader refuses a key of very many parts") {
  const Folder folder;
  std::vector<std::string> readers{"cases a.toml", "run --function sdot --baseline a.toml"};
  if (has_backend("opencl_blas:provider=builtin")) readers.emplace_back("list opencl_blas:kernel=a.toml");
  const auto key = repeated("a.", 50'000) + "a";
  for (const auto& line :
       {key + " = 1", "[" + key + "]", "x = { y = '''\"#'''', " + repeated("\"\\\"\" . ", 50'000) + "a = 1 }"}) {
    folder.write("a.toml", "# it's\n" + line + "\n");
    for (const auto& reader : readers) {
      const auto result = folder.ksweep(reader);
      CHECK(result.status == 2);
      CHECK_CONTAINS(result.err, "a.toml:2: a key has more than 16 dotted parts");
    }
  }
  folder.write("a.toml",
               fmt::format("name = '{0}' # {0}\ndescription = \"\"\"\n{0}\"\"\"\n[[walk]]\nfunctions = 'sscal'\n"
                           "values.alpha = [{1}]\n",
                           key, repeated("0.5, ", 40)));
  CHECK(folder.ksweep("cases a.toml --count").out == "40\n");
}

TEST_CASE("deep nesting is refused") {
  const Folder folder;
  for (const auto* opening : {"[", "{a: ", "- ", "? "}) {
    folder.write("a.yaml", repeated(opening, 50'000));
    CHECK_CONTAINS(folder.ksweep("cases a.yaml").err, "a.yaml:1: ");
  }
  folder.write("a.toml", "a = " + repeated("{" + repeated("a.", 15) + "a = ", 10'000));
  CHECK_CONTAINS(folder.ksweep("cases a.toml").err, "a.toml:1: ");
}

TEST_CASE("a file of cases takes a few times its size in memory") {
  if (!has_plain_heap()) return;
  const Folder folder;
  // 9 MB, which would take 250 MB as one walk for each line.
  folder.shell("ksweep cases --function sgemm --order row --transA n --M 1:400 --N 1:300 --K 3 --alpha 2 > a.txt");
  const auto result = folder.shell("ulimit -d 100000; ksweep cases a.txt --count");
  CHECK_MESSAGE(result.out == "120000\n", result.err);
}

TEST_CASE("the lines of a file keep their order, whatever they have in common") {
  const Folder folder;
  folder.write("a.txt",
               "--function sdot --N 1\n--function sdot --N 2\n--function sdot --N 3,4\n--function sdot --incx 5\n"
               "--function sdot\n--function sdot,ddot \\\r\n  --N 6\n--function ddot --N 7\n");
  CHECK(folder.shell("ksweep cases a.txt | cut -d' ' -f2- | tr '\\n' ,").out ==
        "sdot --N 1,sdot --N 2,sdot --N 3,sdot --N 4,sdot --incx 5,sdot,sdot --N 6,ddot --N 6,ddot --N 7,");
}

}  // namespace ksweep::test
