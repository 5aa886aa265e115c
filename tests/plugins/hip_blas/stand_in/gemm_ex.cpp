#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <cstring>

#include "hipblas.hpp"

namespace stand_in {
namespace {

enum DataType { f32 = 0, f16 = 2, i8 = 3, i32 = 10, bf16 = 14 };
enum ComputeType { compute_f16 = 0, compute_f32 = 2, compute_i32 = 9 };

size_t bytes_of(int type) { return type == i8 ? 1 : type == f16 || type == bf16 ? 2 : 4; }

template <class Value>
Value loaded(const char* from) {
  Value value{};
  std::memcpy(&value, from, sizeof value);
  return value;
}

// A format of 16 bits, by its bits of fraction and the exponent of its smallest normal number.
struct Narrow {
  explicit Narrow(int type) : fraction(type == f16 ? 10 : 7), least(type == f16 ? -14 : -126) {}

  double value_of(uint16_t bits) const {
    const int field = (bits & 0x7FFF) >> fraction;
    const int rest = bits % (1 << fraction);
    const double magnitude = field == 0x7FFF >> fraction ? (rest == 0 ? INFINITY : NAN)
                             : field == 0                ? std::ldexp(rest, least - fraction)
                                          : std::ldexp(rest + (1 << fraction), field - 1 + least - fraction);
    return bits >= 0x8000 ? -magnitude : magnitude;
  }

  uint16_t bits_of(double value) const {
    if (std::isnan(value)) return 0x7FFF;
    const int exponent = std::clamp(std::ilogb(value), least, 200);
    const double bits =
        std::ldexp(exponent - least, fraction) + std::nearbyint(std::ldexp(std::abs(value), fraction - exponent));
    return static_cast<int>(std::min<double>(bits, 0x7FFF >> fraction << fraction)) +
           (std::signbit(value) ? 0x8000 : 0);
  }

  double flushed(double value) const {
    static const bool flushes = std::getenv("STAND_IN_FLUSHES") != nullptr;
    return flushes && std::abs(value) < std::ldexp(1, least) ? 0 : value;
  }

  int fraction;
  int least;
};

struct TypedMatrix {
  TypedMatrix(Call& call, Form form) : array(call, form), type(call.integer()), leading(call.integer()) {
    array.read_stride(call, bytes_of(type));
  }

  char* at(int member, int row, int column) const {
    return array[member] + (row + int64_t{column} * leading) * bytes_of(type);
  }

  double read(int member, int row, int column) const {
    const char* from = at(member, row, column);
    if (type == i8) return loaded<int8_t>(from);
    if (type == i32) return loaded<int32_t>(from);
    if (type == f32) return loaded<float>(from);
    return Narrow(type).flushed(Narrow(type).value_of(loaded<uint16_t>(from)));
  }

  void write(int member, int row, int column, double value) const {
    const uint32_t bits = type == i32   ? static_cast<uint32_t>(static_cast<int64_t>(value))
                          : type == f32 ? std::bit_cast<uint32_t>(static_cast<float>(value))
                                        : Narrow(type).bits_of(Narrow(type).flushed(value));
    std::memcpy(at(member, row, column), &bits, bytes_of(type));
  }

  Array array;
  int type;
  int leading;
};

double scalar_at(const char* from, int compute) {
  if (compute == compute_i32) return loaded<int32_t>(from);
  return compute == compute_f32 ? loaded<float>(from) : Narrow(f16).value_of(loaded<uint16_t>(from));
}

}  // namespace

void gemm_ex(Call& call, Form form) {
  const bool transposes_a = call.letter('o') != 'N';
  const bool transposes_b = call.letter('o') != 'N';
  const int m = call.integer();
  const int n = call.integer();
  const int k = call.integer();
  const char* alpha_address = call.host();
  const TypedMatrix a(call, form);
  const TypedMatrix b(call, form);
  const char* beta_address = call.host();
  const TypedMatrix c(call, form);
  const int batch = form == Form::single ? 1 : call.integer();
  const int compute = call.integer();
  require(call.integer() == 160, "the algorithm must be HIPBLAS_GEMM_DEFAULT");
  constexpr std::array<std::array<int, 3>, 6> known{{{f16, f16, compute_f16},
                                                     {f16, f16, compute_f32},
                                                     {f16, f32, compute_f32},
                                                     {bf16, bf16, compute_f32},
                                                     {bf16, f32, compute_f32},
                                                     {i8, i32, compute_i32}}};
  require(a.type == b.type && std::ranges::count(known, std::array{a.type, c.type, compute}) == 1,
          "gemmEx does not take these types");

  const double alpha = scalar_at(alpha_address, compute);
  const double beta = scalar_at(beta_address, compute);
  for (int member = 0; member < batch; ++member) {
    for (int place = 0; place < m * n; ++place) {
      const int i = place % m;
      const int j = place / m;
      double sum = 0;
      for (int l = 0; l < k && alpha != 0; ++l) {
        sum += (transposes_a ? a.read(member, l, i) : a.read(member, i, l)) *
               (transposes_b ? b.read(member, j, l) : b.read(member, l, j));
      }
      c.write(member, i, j, alpha * sum + (beta != 0 ? beta * c.read(member, i, j) : 0));
    }
  }
}

}  // namespace stand_in
