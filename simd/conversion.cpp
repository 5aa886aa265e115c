#include "simd/conversion.hpp"

#include "simd/vector_units.hpp"

namespace ksweep {
namespace {

constexpr size_t fewest_for_vectors = 16;
constexpr size_t fewest_for_prefetching = 1024;

template <class Part>
KSWEEP_VECTORISED void load_many(const std::byte* __restrict from, size_t count, double* __restrict to) {
  // A long read is mostly part of a longer one. What follows it can be on its way while the caller computes.
  constexpr size_t cache_line = 64;
  constexpr size_t per_line = cache_line / sizeof(Part);
  size_t done = 0;
  for (; count >= fewest_for_prefetching && done + per_line <= count; done += per_line) {
    __builtin_prefetch(from + (count + done) * sizeof(Part), 0, 2);
#pragma omp simd
    for (size_t i = done; i < done + per_line; ++i) detail::load_parts<Part>(from + i * sizeof(Part), 1, to + i);
  }
  for (; done < count; ++done) detail::load_parts<Part>(from + done * sizeof(Part), 1, to + done);
}

template <class Part>
KSWEEP_VECTORISED void store_many(const double* __restrict from, size_t count, std::byte* __restrict to) {
  for (size_t i = 0; i < count; ++i) detail::store_parts<Part>(from + i, 1, to + i * sizeof(Part));
}

}  // namespace

void load_doubles(const ElementType& type, const std::byte* from, size_t count, double* to) {
  if (count < fewest_for_vectors) return type.load(from, count, to);
  with_part_type(type.abi, [&]<class Part>(Part) { load_many<Part>(from, count, to); });
}

void store_doubles(const ElementType& type, const double* from, size_t count, std::byte* to) {
  if (count < fewest_for_vectors) return type.store(from, count, to);
  with_part_type(type.abi, [&]<class Part>(Part) { store_many<Part>(from, count, to); });
}

}  // namespace ksweep
