#include "ksweep/element_type.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <Eigen/Core>
#include <vector>

#include "operands/elements.hpp"
#include "operands/poison.hpp"

namespace ksweep::test {
namespace {

// Eigen is the independent reference. The result is the number of conversions that differ from its own in any bit.
template <class Theirs>
size_t differences_from(const ElementType& type) {
  std::vector<uint16_t> codes(1U << 16U);
  for (size_t i = 0; i < codes.size(); ++i) codes[i] = static_cast<uint16_t>(i);
  std::vector<double> values(codes.size());
  type.load(reinterpret_cast<const std::byte*>(codes.data()), codes.size(), values.data());

  size_t differences = 0;
  std::vector<double> inputs{1e300, -1e300, 1e-300, type.largest() * (1 + type.unit_roundoff() / 2)};
  for (const uint16_t code : codes) {
    const auto expected = static_cast<double>(Eigen::numext::bit_cast<Theirs>(code));
    differences += std::bit_cast<uint64_t>(values[code]) != std::bit_cast<uint64_t>(expected);
    // Each number, the tie above it, and the neighbours of the tie in single and double precision.
    const double step = code % 0x8000 == 0 || std::isfinite(values[(code + 1) % codes.size()])
                            ? values[(code + 1) % codes.size()] - expected
                            : expected - values[code - 1];
    const auto tie = static_cast<float>(expected + step / 2);
    inputs.insert(inputs.end(),
                  {expected, tie, std::nextafter(tie, 0.F), std::nextafter(tie, 2 * tie), tie * (1 + 0x1p-40)});
  }
  codes.resize(inputs.size());
  type.store(inputs.data(), inputs.size(), reinterpret_cast<std::byte*>(codes.data()));
  for (size_t i = 0; i < inputs.size(); ++i)
    differences += codes[i] != Eigen::numext::bit_cast<uint16_t>(Theirs(inputs[i]));
  return differences;
}

TEST_CASE("every half and bfloat16, and every tie between two, converts as in Eigen") {
  CHECK(differences_from<Eigen::half>(element_type(KSWEEP_TYPE_F16)) == 0);
  CHECK(differences_from<Eigen::bfloat16>(element_type(KSWEEP_TYPE_BF16)) == 0);
}

TEST_CASE("the table has each type's size, digits, range and NaN") {
  std::string rows;
  for (const auto& type : element_types) {
    rows += fmt::format("{} {} {} {} {} {:.6g} {:x} {:x}\n", type.name, type.bytes(), type.digits, type.min_exponent,
                        type.max_exponent, type.largest(), type.nan_bits, type.payload_bits);
    CHECK(find_element_type(type.name) == &type);
    if (type.letter != 0) CHECK(&element_type_of_letter(type.letter) == &type);
  }
  CHECK(rows ==
        "f32 4 24 -126 127 3.40282e+38 7f800000 3fffff\n"
        "f64 8 53 -1022 1023 1.79769e+308 7ff0000000000000 7ffffffffffff\n"
        "c32 8 24 -126 127 3.40282e+38 7f800000 3fffff\n"
        "c64 16 53 -1022 1023 1.79769e+308 7ff0000000000000 7ffffffffffff\n"
        "f16 2 11 -14 15 65504 7c00 1ff\n"
        "bf16 2 8 -126 127 3.38953e+38 7f80 3f\n"
        "i8 1 7 0 6 127 0 ff\n"
        "i32 4 31 0 30 2.14748e+09 0 ffffffff\n"
        "i64 8 63 0 62 9.22337e+18 0 ffffffffffffffff\n");
  CHECK(element_type(KSWEEP_TYPE_F64).smallest_subnormal() == std::numeric_limits<double>::denorm_min());
  CHECK(element_type(KSWEEP_TYPE_C64).real().name == "f64");
  CHECK(element_type(KSWEEP_TYPE_F32).complex().name == "c32");
}

TEST_CASE("a type that is not in the table is refused") {
  for (const ksweep_type abi : {-1, 0, static_cast<int>(element_types.size()) + 1}) {
    CHECK_THROWS_AS(element_size(abi), UnsupportedType);
    CHECK_THROWS_AS(with_part_type(abi, [](auto) {}), UnsupportedType);
  }
  CHECK_THROWS_AS(element_type(KSWEEP_TYPE_F16).complex(), UnsupportedType);
  CHECK_THROWS_AS(element_type_of_letter(0), std::invalid_argument);
  CHECK(find_element_type("f8") == nullptr);
}

TEST_CASE("elements are written with the fewest digits") {
  const auto& single = element_type(KSWEEP_TYPE_F32);
  for (const std::string text : {"0", "-0", "0.1", "-12.5", "1500", "0.0001", "1.5e-05", "1000000000000000", "1e+16"})
    CHECK(single.text_of(single.round(std::stod(text))) == text);
  CHECK(single.text_of(1e300) == "1e+300");
  CHECK(element_type(KSWEEP_TYPE_F64).text_of(single.round(0.1)) == "0.10000000149011612");
  CHECK(element_type(KSWEEP_TYPE_C32).text_of({std::nan(""), -HUGE_VAL}) == "NaN-Infi");
}

// The figures are those of the Open Compute Project's 8-bit floating point specification.
TEST_CASE("one row describes FP8 e4m3, which has no infinity and only one NaN of each sign") {
  constexpr ElementType e4m3 = ElementRow<SmallFloat<4, 3, false>>(0, "e4m3", 0).type;
  CHECK(e4m3.largest() == 448);
  CHECK(e4m3.smallest_subnormal() == 0x1p-9);
  CHECK(e4m3.round(464) == 448);
  CHECK(std::isnan(e4m3.round(465)));
  for (int code = 0; code < 256; ++code) {
    const auto stored = static_cast<uint8_t>(code);
    uint8_t again = 0;
    e4m3.write(e4m3.read(&stored), &again);
    CHECK(again == stored);
    CHECK(std::isfinite(e4m3.read(&stored).real()) == (code % 128 != 127));
  }

  const Poison poison(e4m3, 0);
  for (size_t at = 0; at < 100; ++at) CHECK(std::isnan(e4m3.read(poison.element(at)).real()));

  const auto digest = [&](std::array<uint8_t, 3> bytes) {
    const Elements vector{"x", &e4m3, {.rows = 3, .columns = 1}, reinterpret_cast<std::byte*>(bytes.data())};
    return digest_of({&vector, 1});
  };
  CHECK(digest({1, 0x80, 3}) == digest({1, 0, 3}));
  CHECK(digest({1, 2, 3}) != digest({1, 2, 4}));
}

}  // namespace
}  // namespace ksweep::test
