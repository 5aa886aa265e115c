#include "operands/data_source.hpp"

#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "base/parallel.hpp"
#include "simd/philox.hpp"
#include "simd/vector_units.hpp"

namespace ksweep {
namespace {

constexpr int64_t parts_per_chunk = 2 * chunk_elements;

// Single bits are taken a word at a time, which compilers can vectorise.
template <int bits, class Convert>
KSWEEP_VECTORISED void convert_words(const uint64_t* __restrict words, int64_t count, double* __restrict parts,
                                     Convert convert) {
  constexpr int64_t group = bits == 1 ? 64 : parts_per_chunk;
  for (int64_t done = 0; done < count; done += group, ++words, parts += group) {
    const auto length = static_cast<size_t>(std::min(group, count - done));
#pragma omp simd
    for (size_t i = 0; i < length; ++i) parts[i] = convert(words, i);
  }
}

// Fills the operand's parts with convert(words, i), where a chunk's random words have `bits` for each part.
template <int bits, class Convert>
void generate(const Elements& operand, PhiloxKey key, Convert convert) {
  const int64_t part_count = operand.count() * operand.type->parts;
  const int64_t chunk_count = (part_count + parts_per_chunk - 1) / parts_per_chunk;
  const int64_t elements = operand.count();
  in_parallel(chunk_count, elements, [&](int64_t begin, int64_t end) {
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): written before use
    alignas(64) std::array<uint64_t, parts_per_chunk> words;
    alignas(64) Chunk parts;  // NOLINT(cppcoreguidelines-pro-type-member-init): likewise
    for (int64_t chunk = begin; chunk < end; ++chunk) {
      const int64_t first = chunk * parts_per_chunk;
      const int64_t count = std::min(parts_per_chunk, part_count - first);
      philox_words(static_cast<uint64_t>(chunk), key, (count * bits + 63) / 64, words.data());
      convert_words<bits>(words.data(), count, parts.data(), convert);
      store_doubles(*operand.type, parts.data(), count, operand.data + first * operand.type->part_bytes);
    }
  });
}

constexpr uint64_t sign_bit = uint64_t{1} << 63U;
constexpr unsigned significand_bits = 52;

}  // namespace

void DataSource::fill_integers(const Elements& operand, int64_t limit) {
  const PhiloxKey key{key_, streams_used_++};
  const int64_t choices = (limit + 1) / 2 * 2;
  if (choices == 2) {
    generate<1>(operand, key, [](const uint64_t* words, size_t i) {
      return std::bit_cast<double>(std::bit_cast<uint64_t>(1.0) | (*words >> i << 63U));
    });
  } else if (choices < std::numeric_limits<int32_t>::max() / 2) {
    generate<32>(operand, key, [range = static_cast<uint32_t>(choices)](const uint64_t* words, size_t i) {
      using Half [[gnu::may_alias]] = uint32_t;
      const uint32_t word = reinterpret_cast<const Half*>(words)[i];
      const auto choice = static_cast<uint32_t>(uint64_t{word} * range >> 32U);
      return static_cast<double>(static_cast<int32_t>(2 * choice + 1 - range));
    });
  } else {
    generate<64>(operand, key, [choices](const uint64_t* words, size_t i) {
      __extension__ using Wide = unsigned __int128;
      return static_cast<double>(2 * static_cast<int64_t>(Wide{words[i]} * choices >> 64U) + 1 - choices);
    });
  }
}

void DataSource::fill_reals(const Elements& operand, int exponent) {
  const PhiloxKey key{key_, streams_used_++};
  const double scale = std::ldexp(1.0, exponent);
  constexpr uint64_t significand = (uint64_t{1} << significand_bits) - 1;
  uint64_t random_bits = sign_bit | significand;
  uint64_t fixed_bits = std::bit_cast<uint64_t>(1.0);
  uint64_t exponent_spread = 7;
  uint64_t zero_odds = 0;  // in eighths
  if (kind_ == DataKind::ties) {
    random_bits = sign_bit;
    fixed_bits |= rng_.next() & significand;
    exponent_spread = rng_.below(2);
  } else if (kind_ == DataKind::zeros) {
    constexpr std::array<uint64_t, 8> odds{1, 2, 4, 4, 4, 6, 7, 8};
    zero_odds = odds.at(rng_.below(odds.size()));
  }
  generate<64>(operand, key, [=](const uint64_t* words, size_t i) {
    const uint64_t word = words[i];
    const uint64_t bits = ((word & random_bits) | fixed_bits) - (word & (exponent_spread << significand_bits));
    const bool is_zero = (word >> (significand_bits + 3) & 7U) < zero_odds;
    return std::bit_cast<double>(is_zero ? bits & sign_bit : bits) * scale;
  });
}

void DataSource::thin(const Elements& operand, int64_t period) {
  if (period <= 1) return;
  const int64_t shift = rng_.between(0, period - 1);
  const size_t bytes = operand.type->bytes();
  in_parallel(operand.shape.lines(), operand.count(), [&](int64_t begin, int64_t end) {
    operand.shape.for_each_line(begin, end, [&](const Line& line) {
      std::byte* first = operand.data + line.at * bytes;
      // Clears the gap after each element that stays; the first of those lies before the line.
      for (int64_t kept = -1 - (line.index + line.first + shift + period - 1) % period; kept < line.count - 1;
           kept += period) {
        const int64_t from = std::max<int64_t>(kept + 1, 0);
        std::memset(first + from * bytes, 0, (std::min(kept + period, line.count) - from) * bytes);
      }
    });
  });
}

void DataSource::plant_nonfinite(const Elements& operand) {
  if (operand.count() == 0) return;
  constexpr double infinity = std::numeric_limits<double>::infinity();
  constexpr std::array values{infinity, -infinity, std::numeric_limits<double>::quiet_NaN()};
  const int64_t at = rng_.between(0, operand.count() - 1);
  operand.set(at, {values.at(rng_.below(values.size())), operand.get(at).imag()});
}

}  // namespace ksweep
