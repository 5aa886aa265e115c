#include <fmt/format.h>

#include <array>

#include "base/random_stream.hpp"
#include "base/text.hpp"
#include "figures.hpp"
#include "pim_model/execution/numbers.hpp"

namespace ksweep::test {
namespace {

TEST_CASE("ktest's sgemv and sgemm cases pass with cpu_blas's digests, and the rest are unsupported") {
  const auto suite = shell_quote(source_path("configs/ktest.toml").string());
  const auto ours = modelled(suite);
  const auto theirs = Folder().results("run -b cpu_blas -j 1 " + suite).of_type("case");
  REQUIRE(ours.size() == theirs.size());
  size_t passed = 0;
  for (size_t i = 0; i < ours.size(); ++i) {
    INFO(ours[i]["case"]);
    if (ours[i]["function"] != "sgemv" && ours[i]["function"] != "sgemm") {
      CHECK(ours[i]["status"] == (theirs[i]["status"] == "invalid" ? "invalid" : "unsupported"));
      continue;
    }
    CHECK(ours[i]["status"] == "pass");
    CHECK(ours[i]["clock"] == "modelled");
    CHECK(ours[i]["digest"].size() == 16);
    CHECK(ours[i]["digest"] == theirs[i]["digest"]);
    ++passed;
  }
  CHECK(passed == 560);
}

// Runs seeded cases, each with one value from every list.
std::vector<Record> run_random_cases(const std::vector<std::string>& lists, size_t count) {
  RandomStream rng{lists.size()};
  std::string lines;
  for (size_t i = 0; i < count; ++i) {
    for (const auto& list : lists) {
      const auto words = split(list, ' ');
      lines += fmt::format("--{} {} ", words[0], rng.pick(split(words[1], ',')));
    }
    lines += '\n';
  }
  const Folder folder;
  folder.write("cases", lines);
  return modelled(shell_quote((folder / "cases").string()));
}

void check_every_type(std::vector<std::string> lists, size_t count) {
  lists.insert(lists.end(),
               {"function sgemm,hgemm,gemm_hhs,gemm_hss,gemm_bbs,gemm_bss,gemm_i8ii", "order row,column", "transA n,t",
                "transB n,t", "N 1,2,5", "alpha 1,0,-2", "beta 0,1,2", "data exact,real,extreme",
                "channels_per_stack 4", "banks_per_channel 1,3", "tile_shape -1,0,1,4,64", "tile_order 0,1,2,3",
                "split_k 1,2,4", "vector_registers 1,3,8", "input_register_bits 96,256", "alus_per_unit 1,3"});
  for (const auto& record : run_random_cases(lists, count))
    CHECK_MESSAGE(record["status"] == "pass", record["case"], ": ", record["reason"]);
}

TEST_CASE("every type passes on every placement") {
  check_every_type({"M 0,1,17,70,200", "K 0,4,36,100,300"}, 600);
  // GeniePIM's padding for a split K gives whole row blocks and equal shares only for such sizes.
  check_every_type({"M 64,192", "K 12,300", "correct_split_k false"}, 100);
}

TEST_CASE("sgemv takes increments, offsets and empty sizes") {
  for (const auto& record : modelled("--function sgemv --order row,column --transA n,t --M 0,33 --N 0,18 --lda 40 "
                                     "--incx 1,-2 --incy 3,-1 --offCY 5 --alpha 0,1.1 --beta 0,0.5"))
    CHECK_MESSAGE(record["status"] == "pass", record["case"], ": ", record["reason"]);
}

const std::vector<std::string> counts{"mac_commands",  "weight_row_opens",  "vector_writes",
                                      "vector_bursts", "accumulator_swaps", "store_visits"};

TEST_CASE("the counted commands are those of the closed form") {
  const auto cases = run_random_cases(
      {"function sgemm,hgemm,gemm_i8ii", "M 1,100,257,700", "N 1", "K 32,96,288", "channels_per_stack 1,2",
       "banks_per_channel 1,3", "row_bytes 256,2048", "tile_shape -1,0,1,4,64", "tile_order 0,1,2,3",
       "vector_registers 1,3,8", "vector_file input,output", "packs_results false"},
      300);
  for (const auto& record : cases) {
    INFO(record["case"]);
    REQUIRE(record["status"] == "pass");
    for (const auto& name : counts) CHECK_MESSAGE(metric(record, "counted_" + name) == metric(record, name), name);
  }
}

TEST_CASE("the closed form omits part-filled words") {
  const auto record = modelled("--function sgemv --M 384 --N 13 --tile_shape 1 --packs_results false")[0];
  CHECK(metric(record, "mac_commands") == 3 * 13 / 8.0);
  CHECK(metric(record, "counted_mac_commands") == 7);
  CHECK(metric(record, "counted_weight_row_opens") == metric(record, "weight_row_opens"));
}

TEST_CASE("with K split, only the corrected closed form has the counted commands") {
  const auto cases =
      modelled("--function sgemv --M 768 --N 256 --split_k 8 --packs_results false --correct_split_k true,false");
  for (const auto& name : counts) CHECK(metric(cases[0], "counted_" + name) == metric(cases[0], name));
  CHECK(cases[1]["status"] == "pass");
  CHECK(metric(cases[1], "counted_mac_commands") == metric(cases[0], "mac_commands"));
  CHECK(metric(cases[1], "counted_vector_writes") != metric(cases[1], "vector_writes"));
}

TEST_CASE("the widths follow the function's types, and times stay modelled") {
  const auto executed = modelled("--function gemm_i8ii,hgemm,gemm_hss,sgemm --M 64 --N 3 --K 96 --time");
  const std::vector<std::array<int, 2>> widths{{8, 32}, {16, 16}, {16, 32}, {32, 32}};
  for (size_t i = 0; i < widths.size(); ++i) {
    const auto estimated = modelled(fmt::format(
        "--function pim_gemv --M 64 --N 3 --K 96 --weight_bits {0} --vector_bits {0} --accumulator_bits {1}",
        widths[i][0], widths[i][1]))[0];
    CHECK(executed.at(i)["status"] == "pass");
    CHECK(executed.at(i)["clock"] == "modelled");
    CHECK(executed.at(i)["seconds"] == estimated["seconds"]);
  }
}

TEST_CASE_TEMPLATE("16-bit numbers are rounded in one step, and ties go to even", Format, Float16, BFloat16) {
  const ElementType& type = element_type(std::is_same_v<Format, Float16> ? KSWEEP_TYPE_F16 : KSWEEP_TYPE_BF16);
  const auto value_of = [&](uint16_t bits) { return type.read(&bits).real(); };
  size_t wrong = 0;
  for (uint16_t bits = 0; std::isfinite(value_of(bits + 1)); ++bits) {
    const double value = value_of(bits);
    const double next = value_of(bits + 1);
    const double tie = (value + next) / 2;
    wrong += pim::round_once(type, -value) != -value || pim::round_once(type, tie) != (bits % 2 == 0 ? value : next);
    wrong += pim::round_once(type, std::nextafter(tie, value)) != value;
    wrong += pim::round_once(type, std::nextafter(tie, next)) != next;
  }
  CHECK(wrong == 0);
  CHECK(std::isnan(pim::round_once(type, std::nan(""))));
  CHECK(std::isinf(pim::round_once(type, 1e300)));
}

}  // namespace
}  // namespace ksweep::test
