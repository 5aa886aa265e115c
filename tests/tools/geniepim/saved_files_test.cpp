#include <fmt/ranges.h>

#include <rapidcheck.h>

#include "base/text.hpp"
#include "geniepim_folder.hpp"
#include "tools/geniepim/workload.hpp"

namespace ksweep::test {
namespace {

const std::vector<std::string> machine{"STACK_COUNT=1,2", "BLOCK_SIZE=32", "HIDE_ROW_OPEN_OVERHEAD_FLAG=True,False"};
const std::string gemvs = "net,fc1,4096,1024,1,1/2\nnet,fc2,768,3072,2,4";

std::vector<std::string> rows_of(const GeniePimFolder& folder) {
  const auto result = folder.run("--output_file_format 2");
  REQUIRE_MESSAGE(result.status == 0, result.err);
  return folder.rows();
}

TEST_CASE("a configuration gives the same rows however it was saved") {
  const GeniePimFolder folder(machine, gemvs);
  const auto clean = rows_of(folder);
  REQUIRE(clean.size() == 13);
  const auto check = [&](const std::string& start, const std::function<std::string(const std::string&)>& save) {
    std::string text = start;
    for (const auto& line : folder.configuration()) text += save(line);
    folder.write("config.in", text);
    CHECK(rows_of(folder) == clean);
  };
  check("\xEF\xBB\xBF", [](const auto& line) { return line + "\r\n"; });
  check("", [](const auto& line) { return line + "\r"; });
  check("", [](const auto& line) { return line + "  # a remark; with \"quotes\n\n"; });
  check(",,,\n", [](const auto& line) { return line + ",,\r\n,,,\r\n"; });
  check("", [](const auto& line) { return '"' + line + "\"\n"; });
  check("", [](const auto& line) { return fmt::format("\"{}\",\"\"\n", fmt::join(split(line, ','), "\",\"")); });
  check("", [](const auto& line) { return fmt::format("\t{} \n", fmt::join(split(line, '='), " = ")); });
  check("", [](const auto& line) { return fmt::format("{}\n", fmt::join(split(line, '/'), " / ")); });
  for (const auto* separator : {";", "\t"})
    check("",
          [&](const auto& line) { return fmt::format("{}{}\n", fmt::join(split(line, ','), separator), separator); });
  CHECK(rows_of(GeniePimFolder({"STACK_COUNT=1.0, 2", "BLOCK_SIZE=32", "HIDE_ROW_OPEN_OVERHEAD_FLAG=TRUE,0"}, gemvs)) ==
        clean);
}

TEST_CASE("a workload gives the same rows however it was saved") {
  const GeniePimFolder folder(machine, gemvs);
  const auto clean = rows_of(folder);
  for (const std::string text : {
           "\xEF\xBB\xBFh,h\r\nnet,fc1,4096,1024,1,1/2\r\nnet,fc2,768,3072,2,4",
           "\n,,,,,\nh,h\n\n net , fc1 , 4096 , 1024 , 1 , 1 / 2 \n,,,,,\nnet,fc2,768,3072,2,4,,\n\n",
           "\"h\",\"h\"\n\"net\",\"fc1\",\"4096\",\"1024\",\"1\",\"1/2\"\n\"net\", \"fc2\",768.0,3072,2,4\n",
           "h;h\nnet;fc1;4096;1024;1;1/2\nnet;fc2;768;3072;2;4\n",
           "My layers\nh\th\nnet\tfc1\t4096\t1024\t1\t1/2\nnet\tfc2\t768\t3072\t2\t4\n",
       }) {
    folder.write("work.in", text);
    CHECK_MESSAGE(rows_of(folder) == clean, text);
  }
}

TEST_CASE("what is ambiguous gets a message that names the cause") {
  CHECK_CONTAINS(GeniePimFolder({}, "m,s,\"4,096\",64,1,1").run().err, "thousands separator");
  CHECK_CONTAINS(GeniePimFolder({}, "m,s,4.000,64,1,1").run().err, "thousands separator");
  CHECK_CONTAINS(GeniePimFolder({}, "m,s,64,64,1,2-Jan").run().err, "made a date");
  CHECK_CONTAINS(GeniePimFolder({}, "m,s,64,64,1,1/2/2004").run().err, "made a date");
  CHECK_CONTAINS(GeniePimFolder({}, "\"m,s,64,64,1,1").run().err, "quotation is not closed");
  CHECK_CONTAINS(GeniePimFolder({"PIM_COMPUTE_RATE=\"1,5\""}).run().err, "decimal comma");
  CHECK_CONTAINS(GeniePimFolder({"PIM_COMPUTE_RATE=1;1,5"}).run().err, "commas and semicolons");
  CHECK_CONTAINS(GeniePimFolder({"STACK_COUNT=1,#DIV/0!"}).run().err, "spreadsheet's error");
  CHECK_CONTAINS(GeniePimFolder({}, "m,s,4.10E+03,64,1,1").run().err, "may have rounded");

  const GeniePimFolder folder;
  folder.write("work.in", "m,first,64,64,1,1\nm,second,64,64,1,1\n");
  CHECK_CONTAINS(folder.run().err, "work.in:1: the first line is taken as a header");
  CHECK(folder.rows().size() == 2);
}

TEST_CASE("names stay text in a spreadsheet") {
  const GeniePimFolder folder({}, "=1+1,@sum,64,64,1,1\n\"a,\"\"b\"\"\",-x,64,64,1,1\n1.3B,ip-proj,64,64,1,1");
  REQUIRE(folder.run("--output_ignore_header 1").status == 0);
  const auto rows = folder.rows();
  REQUIRE(rows.size() == 3);
  CHECK(rows[0].starts_with("'=1+1,'@sum,64,"));
  CHECK(rows[1].starts_with(R"("a,""b""",'-x,64,)"));
  CHECK(rows[2].starts_with("1.3B,ip-proj,64,"));
}

TEST_CASE("an empty workload still gets the header") {
  const GeniePimFolder folder({}, "");
  const auto result = folder.run();
  CHECK(result.status == 2);
  CHECK_CONTAINS(result.err, "lists no GEMVs");
  CHECK(folder.rows().size() == 1);
}

TEST_CASE("a model's GEMVs, made on demand, are those of plain loops") {
  using Sizes = std::tuple<std::string_view, int64_t, int64_t, int64_t, int64_t>;
  const Folder folder;
  CHECK(rc::check([&] {
    const auto some = [] {
      return *rc::gen::container<std::vector<int64_t>>(*rc::gen::inRange<size_t>(1, 4),
                                                       rc::gen::inRange<int64_t>(1, 6));
    };
    const auto lengths = some();
    const auto batches = some();
    const auto prompts = some();
    const auto sizes = some();
    std::vector<Sizes> expected;
    for (const int64_t batch : batches) {
      for (const int64_t length : lengths) {
        const int64_t n = length * batch;
        expected.insert(expected.end(), {{"ip-proj", 36, 12, n, 1},
                                         {"op-proj", 12, 12, n, 1},
                                         {"linear1", 50, 12, n, 1},
                                         {"linear2", 12, 50, n, 1}});
      }
      for (const int64_t prompt : prompts) {
        for (const int64_t count : sizes) {
          for (int64_t t = prompt; t < prompt + count; ++t)
            expected.insert(expected.end(), {{"qk", t, 4, 1, 3 * batch}, {"xv", 4, t, 1, 3 * batch}});
        }
      }
    }
    const auto line = fmt::format("m,12,50,3,{},{},{},{}\n", fmt::join(lengths, "/"), fmt::join(batches, "/"),
                                  fmt::join(prompts, "/"), fmt::join(sizes, "/"));
    folder.write("models.in", "header\n" + line + line);
    const geniepim::Workload workload(folder / "models.in", geniepim::Workload::Format::models, [](const auto&) {});
    RC_ASSERT(workload.size() == 2 * expected.size());
    for (uint64_t i = workload.size(); i-- > 0;) {
      const auto gemv = workload.at(i);
      const bool is_same =
          expected[i % expected.size()] == Sizes(gemv.source, gemv.rows, gemv.columns, gemv.vectors, gemv.matrices);
      RC_ASSERT(is_same);
    }
  }));
}

}  // namespace
}  // namespace ksweep::test
