#include "kernels/builtin/tiling.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <numeric>

namespace ksweep::plugin {
namespace {

struct Size {
  const char* name;
  int64_t Tiling::*member;
  int64_t most;
  const char* help;
};

constexpr std::array<Size, 7> tiling_sizes{{
    {"tileM", &Tiling::tile_m, 1024, "a work-group's tile of C, along its adjacent elements"},
    {"tileN", &Tiling::tile_n, 1024, "a work-group's tile of C, along its other side"},
    {"tileK", &Tiling::tile_k, 64, "steps along K in one round"},
    {"workM", &Tiling::work_m, 64, "a work-item's block of registers, along tileM"},
    {"workN", &Tiling::work_n, 32, "a work-item's block of registers, along tileN"},
    {"vector", &Tiling::vector, 16, "numbers in one load or vector operation"},
    {"splitK", &Tiling::split_k, 4096, "work-groups that share a tile, each with a part of K; needs direct staging"},
}};

constexpr std::array<std::string_view, 4> staging_words{"auto", "local", "none", "direct"};

int64_t staging_of(std::string_view word) {
  const auto* found = std::ranges::find(staging_words, word);
  if (found == staging_words.end())
    throw Error(KSWEEP_INVALID, fmt::format("staging must be one of {}", fmt::join(staging_words, ", ")));
  return found - staging_words.begin();
}

// A sweep tries every combination of these and 0. Each needs compiling, so only four members vary.
Tiling alternative_to(const Tiling& usual) {
  Tiling other{.tile_m = usual.tile_m / 2, .work_n = usual.work_n / 2, .vector = usual.vector / 2};
  if (usual.is_staged()) {
    other.work_n = std::max(usual.vector, other.work_n);
    other.split_k = 3;
  } else {
    other.tile_k = 2 * usual.tile_k;
  }
  return other;
}

}  // namespace

std::string_view Tiling::staging_word() const { return staging_words.at(staging); }

int64_t Tiling::local_bytes(const Precision& precision) const {
  const int64_t bytes = precision.parts() * precision.real_bytes();
  if (!is_direct()) return is_staged() ? 2 * tile_k * (tile_m + tile_n) * bytes : 0;
  // The slabs are padded, and the room of A's also serves to store D.
  return (std::max(2 * tile_k, tile_n / work_n) * (tile_m + vector) + 2 * tile_k * (tile_n + vector)) * bytes;
}

// A compute unit has 64 Ki registers. With packed factors, a work-item may have twice as many as its sums need.
int64_t Tiling::resident_groups(const Precision& precision) const {
  const int64_t words = precision.parts() * precision.real_bytes() / 4;
  if (!is_direct())
    return std::clamp<int64_t>(65536 / (std::max<int64_t>(2 * work_m * work_n * words, 128) * group_items()), 1, 4);
  // The sums, two steps, a share of the slabs, and addresses. The compiler can save a sixth of that without spilling.
  const int64_t numbers = work_m * work_n + 2 * (work_m + work_n) + ceil_div(tile_k * (tile_m + tile_n), group_items());
  const int64_t registers = numbers * words + 40;
  const int64_t groups = 65536 / (registers * group_items());
  return std::clamp<int64_t>(groups == 1 && 10 * registers * group_items() <= 6 * 65536 ? 2 : groups, 1, 16);
}

Tiling Tiling::of(const Call& call) {
  Tiling tiling;
  for (const auto& size : tiling_sizes) tiling.*size.member = call.integer(size.name);
  tiling.staging = staging_of(call.text("staging"));
  return tiling;
}

void Tiling::set(std::string_view option, const std::string& value) {
  if (option == "staging") {
    staging = staging_of(value);
    return;
  }
  const auto* size = std::ranges::find_if(tiling_sizes, [&](const Size& known) { return known.name == option; });
  if (size == tiling_sizes.end()) throw Error(KSWEEP_INVALID, fmt::format("the builtin gemm has no option {}", option));
  int64_t& member = this->*size->member;
  const auto [end, failure] = std::from_chars(value.data(), value.data() + value.size(), member);
  if (failure != std::errc() || *end != '\0' || member < 0 || member > size->most)
    throw Error(KSWEEP_INVALID, fmt::format("{} must be from 0 to {}, not '{}'", option, size->most, value));
}

Tiling Tiling::completed_by(const Tiling& other) const {
  Tiling whole = *this;
  if (staging == 0) whole.staging = split_k > 1 ? direct : other.staging;
  if (split_k == 0) whole.split_k = whole.is_direct() ? std::max<int64_t>(other.split_k, 1) : 1;
  if (tile_k == 0) whole.tile_k = other.tile_k;
  const int64_t least_m = std::max<int64_t>(vector, 1);
  const int64_t least_n = whole.is_staged() ? least_m : 1;
  if (work_m == 0) whole.work_m = round_up(std::gcd(other.work_m, tile_m), least_m);
  if (work_n == 0) whole.work_n = round_up(std::gcd(other.work_n, tile_n), least_n);
  if (tile_m == 0) whole.tile_m = round_up(other.tile_m, whole.work_m);
  if (tile_n == 0) whole.tile_n = round_up(other.tile_n, whole.work_n);
  if (vector == 0) whole.vector = std::gcd(std::gcd(other.vector, whole.work_m), whole.is_staged() ? whole.work_n : 0);
  return whole;
}

void Tiling::check(const Precision& precision, const KernelTarget& target) const {
  const auto require = [](bool holds, const char* rule) {
    if (!holds) throw Error(KSWEEP_INVALID, rule);
  };
  require(std::has_single_bit(static_cast<uint64_t>(vector)), "vector must be a power of two");
  require(tile_m % work_m == 0, "tileM must be a multiple of workM");
  require(tile_n % work_n == 0, "tileN must be a multiple of workN");
  require(work_m % vector == 0, "workM must be a multiple of vector");
  require(!is_staged() || work_n % vector == 0, "with local or direct staging, workN must be a multiple of vector");
  require(is_direct() || split_k <= 1, "splitK needs direct staging");
  require(!is_direct() || group_items() % std::lcm(std::lcm(tile_m, tile_n), tile_k) == 0,
          "with direct staging, the number of work-items must be a multiple of tileM, tileN and tileK");
  const int64_t bytes = local_bytes(precision);
  if (bytes > target.local_bytes) {
    throw Error(KSWEEP_UNSUPPORTED, fmt::format("the tiles need {} bytes of local memory, and the device has {}", bytes,
                                                target.local_bytes));
  }
}

Tiling default_tiling(const Precision& precision, const KernelTarget& target) {
  if (target.cpu_vector_bytes > 0) {
    // Up to twelve vectors of sums leave room for the factors among sixteen registers.
    const int64_t vector = std::clamp<int64_t>(target.cpu_vector_bytes / precision.real_bytes(), 1, 16);
    const int64_t work_m = 2 * vector / precision.parts();
    return {4 * work_m, 96, 2, work_m, precision.parts() == 2 ? 4 : 6, vector, Tiling::none, 1};
  }
  switch (precision.parts() * precision.real_bytes()) {
    case 4: return {128, 128, 16, 8, 8, 4, Tiling::local, 1};
    case 8: return {128, 64, 8, 8, 4, 16 / precision.real_bytes(), Tiling::local, 1};
    default: return {64, 64, 8, 4, 4, 2, Tiling::local, 1};
  }
}

std::vector<Option> tiling_options(const Precision& precision, const KernelTarget& target) {
  const Tiling usual = default_tiling(precision, target);
  const Tiling other = alternative_to(usual);
  const auto help = [](const char* meaning, const char* automatic, const auto& value) {
    return fmt::format("{}; {} takes it from the tuning file, or else by shape, or {} if a part of the tile is given",
                       meaning, automatic, value);
  };
  std::vector<Option> options;
  for (const auto& size : tiling_sizes) {
    const int64_t value = usual.*size.member;
    const int64_t second = other.*size.member;
    options.push_back({size.name, KSWEEP_OPTION_INTEGER, fmt::format("0:{}", size.most),
                       second == 0 || second == value ? "0" : fmt::format("0,{}", second), "0",
                       help(size.help, "0", value)});
  }
  options.push_back({"staging", KSWEEP_OPTION_CHOICE, fmt::format("{}", fmt::join(staging_words, ",")), "auto", "auto",
                     help("local and none pack the factors first; local and direct pass tiles through local memory",
                          "auto", usual.staging_word())});
  return options;
}

}  // namespace ksweep::plugin
