#include "results/shard.hpp"

#include <fmt/format.h>

#include "base/random_stream.hpp"
#include "base/text.hpp"
#include "base/usage_error.hpp"
#include "space/value.hpp"

namespace ksweep {

Shard Shard::parse(std::string_view text) {
  const auto parts = split(text, '/');
  if (parts.size() != 2) throw UsageError(fmt::format("'{}' is not a shard such as 2/4", text));
  const int64_t number = parse_integer(parts[0]);
  const int64_t count = parse_integer(parts[1]);
  if (count < 1 || count > static_cast<int64_t>(most))
    throw UsageError(fmt::format("a run has from 1 to {} shards, not {}", with_commas(most), count));
  if (number < 1 || number > count)
    throw UsageError(fmt::format("there is no shard {0}/{1}: they go from 1/{1} to {1}/{1}", number, count));
  return {static_cast<uint64_t>(number), static_cast<uint64_t>(count)};
}

std::string Shard::text() const { return fmt::format("{}/{}", number, count); }

uint64_t Shard::size_in(uint64_t walk_size) const {
  const uint64_t whole_rounds = walk_size / count;
  return whole_rounds + (index_in(whole_rounds) < walk_size ? 1 : 0);
}

uint64_t Shard::index_in(uint64_t round) const {
  if (count == 1) return round;
  const uint64_t turn = round == 0 ? 0 : RandomStream{round}.below(count);
  return round * count + (number - 1 + turn) % count;
}

std::optional<uint64_t> Shard::round_of(uint64_t index) const {
  return index_in(index / count) == index ? std::optional(index / count) : std::nullopt;
}

}  // namespace ksweep
