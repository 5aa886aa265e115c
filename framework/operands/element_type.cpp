#include "operands/element_type.hpp"

#include <fmt/format.h>

#include <Eigen/Core>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <stdexcept>
#include <string>

namespace ksweep {
namespace {

template <class Part>
void load(const std::byte* from, size_t count, double* to) {
  for (size_t i = 0; i < count; ++i) {
    Part part{};
    std::memcpy(static_cast<void*>(&part), from + i * sizeof part, sizeof part);
    to[i] = static_cast<double>(part);
  }
}

template <class Part>
void store(const double* from, size_t count, std::byte* to) {
  for (size_t i = 0; i < count; ++i) {
    const auto part = static_cast<Part>(from[i]);
    std::memcpy(to + i * sizeof part, &part, sizeof part);
  }
}

template <class Part>
constexpr ElementType describe(ksweep_type abi, std::string_view name, int parts) {
  using Limits = std::numeric_limits<Part>;
  return {abi,
          name,
          parts,
          sizeof(Part),
          Limits::digits,
          Limits::is_integer ? 0 : Limits::min_exponent - 1,
          Limits::is_integer ? Limits::digits - 1 : Limits::max_exponent - 1,
          Limits::is_integer,
          load<Part>,
          store<Part>};
}

constexpr std::array types{
    describe<float>(KSWEEP_TYPE_F32, "f32", 1),       describe<double>(KSWEEP_TYPE_F64, "f64", 1),
    describe<float>(KSWEEP_TYPE_C32, "c32", 2),       describe<double>(KSWEEP_TYPE_C64, "c64", 2),
    describe<Eigen::half>(KSWEEP_TYPE_F16, "f16", 1), describe<Eigen::bfloat16>(KSWEEP_TYPE_BF16, "bf16", 1),
    describe<int8_t>(KSWEEP_TYPE_I8, "i8", 1),        describe<int32_t>(KSWEEP_TYPE_I32, "i32", 1),
    describe<int64_t>(KSWEEP_TYPE_I64, "i64", 1),
};

}  // namespace

double ElementType::unit_roundoff() const { return std::ldexp(1.0, -digits); }
double ElementType::smallest_subnormal() const { return std::ldexp(1.0, min_exponent - digits + 1); }
double ElementType::smallest_normal() const { return std::ldexp(1.0, min_exponent); }
double ElementType::largest() const { return std::ldexp(2 - std::ldexp(1.0, 1 - digits), max_exponent); }

double ElementType::round(double value) const {
  std::array<std::byte, sizeof(double)> part{};
  store(&value, 1, part.data());
  load(part.data(), 1, &value);
  return value;
}

std::string ElementType::text_of(std::complex<double> value) const {
  const auto part = [&](double number) -> std::string {
    if (std::isnan(number)) return "NaN";
    if (std::isinf(number)) return number > 0 ? "Inf" : "-Inf";
    const bool is_narrow = !is_integer && part_bytes <= sizeof(float);
    const bool fits = std::abs(number) <= largest();
    return is_narrow && fits ? fmt::format("{}", static_cast<float>(number)) : fmt::format("{}", number);
  };
  if (!is_complex()) return part(value.real());
  const auto imaginary = part(value.imag());
  return part(value.real()) + (imaginary.starts_with('-') ? "" : "+") + imaginary + "i";
}

const ElementType& ElementType::real() const {
  if (!is_complex()) return *this;
  return element_type(abi == KSWEEP_TYPE_C32 ? KSWEEP_TYPE_F32 : KSWEEP_TYPE_F64);
}

const ElementType& element_type(ksweep_type abi) {
  for (const auto& type : types) {
    if (type.abi == abi) return type;
  }
  throw std::invalid_argument("unknown element type " + std::to_string(abi));
}

}  // namespace ksweep
