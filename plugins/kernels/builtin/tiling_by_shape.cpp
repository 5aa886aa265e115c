// Estimates the time of each of a few tilings, with each useful split, and takes the least. The constants are in
// microseconds, and were fitted to 5,000 timings of sgemm and dgemm on an NVIDIA H100. Only their ratios matter.
#include "kernels/builtin/tiling_by_shape.hpp"

#include <cmath>
#include <limits>
#include <span>

namespace ksweep::plugin {
namespace {

struct Candidate {
  Tiling tiling;
  double waiting = 0;    // for each slab, of which the work-groups that are resident together pay only one
  double computing = 0;  // for each slab of each work-group
};

constexpr Candidate direct(int64_t tile_m, int64_t tile_n, int64_t tile_k, int64_t work_m, int64_t work_n,
                           int64_t vector, double waiting, double computing) {
  return {{tile_m, tile_n, tile_k, work_m, work_n, vector, Tiling::direct, 1}, waiting, computing};
}

constexpr std::array for_4_bytes{direct(128, 128, 16, 8, 8, 4, 0.17, 1.49), direct(128, 64, 16, 8, 8, 4, 0.30, 0.67),
                                 direct(64, 128, 16, 8, 8, 4, 0.30, 0.69),  direct(128, 32, 16, 8, 4, 4, 0.16, 0.42),
                                 direct(64, 64, 16, 8, 4, 4, 0.27, 0.38),   direct(32, 64, 16, 4, 4, 4, 0.11, 0.25),
                                 direct(32, 32, 32, 4, 2, 2, 0.18, 0.28),   direct(32, 16, 64, 2, 2, 2, 0.31, 0.34),
                                 direct(128, 16, 16, 4, 4, 4, 0.29, 0.22),  direct(16, 128, 16, 4, 4, 4, 0.27, 0.30),
                                 direct(128, 8, 32, 2, 2, 2, 0.25, 0.41),   direct(8, 128, 32, 2, 2, 2, 0.21, 0.56),
                                 direct(16, 16, 16, 2, 2, 2, 0.15, 0.06),   direct(8, 8, 8, 1, 1, 1, 0.18, 0.02),
                                 direct(8, 8, 64, 1, 1, 1, 0.43, 0.14),     direct(4, 8, 32, 1, 1, 1, 0.21, 0.042)};

constexpr std::array for_wider_sums{direct(128, 64, 8, 8, 4, 2, 0.46, 0.48), direct(64, 64, 16, 4, 4, 2, 0.27, 0.74),
                                    direct(32, 32, 16, 4, 2, 2, 0.23, 0.24), direct(128, 16, 8, 4, 4, 2, 0.10, 0.22),
                                    direct(16, 128, 8, 4, 4, 2, 0.16, 0.27), direct(16, 16, 16, 2, 2, 2, 0.44, 0.06)};

constexpr double for_each_wave = 1;  // of work-groups, to start and to end
constexpr double for_adding_splits = 2.7;
constexpr double for_packing = 12.7;
// For each byte.
constexpr double storing_by_one_unit = 48e-6;
constexpr double reading = 0.25e-6;
constexpr double adding_splits = 0.24e-6;
constexpr double packing = 0.95e-6;

// The default tiling on packed factors is limited only by its multiplications.
Candidate packed_candidate(const Precision& precision, const KernelTarget& target) {
  const Tiling tiling = default_tiling(precision, target);
  const double for_each_product = precision.parts() * precision.real_bytes() == 4 ? 5.1e-6 : 10.7e-6;
  return {tiling, 0, for_each_product * static_cast<double>(tiling.tile_m * tiling.tile_n * tiling.tile_k)};
}

class Estimator {
 public:
  Estimator(const Precision& precision, const KernelTarget& target, const ProductSizes& sizes)
      : precision_(&precision),
        units_(static_cast<double>(std::max<int64_t>(target.compute_units, 1))),
        m_(static_cast<double>(sizes.m)),
        n_(static_cast<double>(sizes.n)),
        k_(static_cast<double>(std::max<int64_t>(sizes.k, 1))),
        members_(static_cast<double>(sizes.members)) {}

  // The split that gives each compute unit so many work-groups, if K is long enough.
  int64_t split_for(const Tiling& tiling, int groups_for_each_unit) const {
    const double wanted =
        std::min(groups_for_each_unit * units_ / std::max(tiles(tiling), 1.0), k_ / real(tiling.tile_k));
    return std::max<int64_t>(1, static_cast<int64_t>(wanted));
  }

  double microseconds(const Candidate& candidate, const Tiling& tiling) const {
    const double bytes = real(precision_->parts() * precision_->real_bytes());
    const double slabs = std::ceil(k_ / real(tiling.split_k * tiling.tile_k));
    const double splits = std::ceil(k_ / (slabs * real(tiling.tile_k)));
    const double groups = std::ceil(tiles(tiling) * splits / units_);
    const double waves = std::ceil(groups / real(tiling.resident_groups(*precision_)));
    // A complex product is four real ones, and the candidates for wider sums were timed on doubles.
    const double computing = candidate.computing * (precision_->parts() == 2 ? bytes / 4 : 1);
    // A low tile of a higher matrix stores only parts of cache lines.
    const double storing = storing_by_one_unit * (tiling.tile_m < 32 && m_ > real(tiling.tile_m) ? 1.5 : 1);
    const double on_one_unit = waves * (slabs * candidate.waiting + for_each_wave) +
                               groups * (slabs * computing + real(tiling.tile_m * tiling.tile_n) * bytes * storing);
    const double factor_bytes = (m_ + n_) * k_ * members_ * bytes;
    return std::hypot(on_one_unit, factor_bytes * reading) +
           (splits > 1 ? for_adding_splits + splits * m_ * n_ * members_ * bytes * adding_splits : 0) +
           (tiling.is_direct() ? 0 : for_packing + factor_bytes * packing);
  }

 private:
  static double real(int64_t count) { return static_cast<double>(count); }
  double tiles(const Tiling& tiling) const {
    return std::ceil(m_ / real(tiling.tile_m)) * std::ceil(n_ / real(tiling.tile_n)) * members_;
  }

  const Precision* precision_;
  double units_;
  double m_;
  double n_;
  double k_;
  double members_;
};

}  // namespace

Tiling tiling_by_shape(const Precision& precision, const KernelTarget& target, const ProductSizes& sizes,
                       int64_t split_k) {
  Tiling best = default_tiling(precision, target);
  if (target.cpu_vector_bytes > 0 && split_k <= 1) return best;
  const Estimator estimator(precision, target, sizes);
  double least = split_k > 1 ? std::numeric_limits<double>::infinity()
                             : estimator.microseconds(packed_candidate(precision, target), best);
  const int64_t bytes = precision.parts() * precision.real_bytes();
  // With more, a work-item runs out of registers. If K is short, more work-groups must fit, to overlap their stores.
  const int64_t most_bytes_of_sums = sizes.k > 32 ? 256 : 128;
  for (const Candidate& candidate :
       bytes == 4 ? std::span<const Candidate>(for_4_bytes) : std::span<const Candidate>(for_wider_sums)) {
    Tiling tiling = sizes.needs_packing && split_k <= 1 ? candidate.tiling.packed() : candidate.tiling;
    if (tiling.local_bytes(precision) > target.local_bytes ||
        tiling.work_m * tiling.work_n * bytes > most_bytes_of_sums)
      continue;
    for (const int groups_for_each_unit : {0, 1, 2, 3, 4, 8, 16}) {
      if (tiling.is_direct())
        tiling.split_k = split_k > 0 ? split_k : estimator.split_for(tiling, groups_for_each_unit);
      if (const double time = estimator.microseconds(candidate, tiling); time < least) {
        least = time;
        best = tiling;
      }
    }
  }
  return best;
}

}  // namespace ksweep::plugin
