#include "kernels/builtin/kernel_set.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/builtin/view.hpp"

namespace ksweep::plugin {
namespace {

constexpr const char* shared_code =
#include "dialect.cl.inc"
    "\n"
#include "numbers.cl.inc"
    "\n"
#include "matrix.cl.inc"
    "\n";
constexpr const char* pack_code =
#include "pack.cl.inc"
    "\n";
constexpr const char* multiply_code =
#include "block.cl.inc"
    "\n"
#include "multiply.cl.inc"
    "\n";
constexpr const char* substitute_code =
#include "substitute.cl.inc"
    "\n";
constexpr const char* multiply_vector_code =
#include "multiply_vector.cl.inc"
    "\n";

std::string define(const char* name, const auto& value) { return fmt::format("#define {} {}\n", name, value); }

// The suffix of the functions in numbers.cl that load and store the type. Null if it has none.
const char* storage_of(ksweep_type type, const Precision& precision) {
  if (type == precision.sums) return "number";
  switch (type) {
    case KSWEEP_TYPE_F16: return "f16";
    case KSWEEP_TYPE_BF16: return "bf16";
    case KSWEEP_TYPE_I8: return "i8";
    default: return nullptr;
  }
}

// The device's type for one part of a sum. Null if there is none.
const char* real_of(const Precision& precision) {
  switch (real_type(precision.sums)) {
    case KSWEEP_TYPE_F32: return "float";
    case KSWEEP_TYPE_F64: return "double";
    case KSWEEP_TYPE_I32: return "int";
    default: return nullptr;
  }
}

std::string prelude_of(const Precision& precision) {
  if (!KernelSet::can_compute(precision)) throw UnsupportedType(element_type(precision.input), "the builtin kernels");
  return define("REAL", real_of(precision)) + define("PARTS", precision.parts()) +
         define("INPUT", storage_of(precision.input, precision)) +
         define("OUTPUT", storage_of(precision.output, precision)) + define("GROUP_ITEMS", KernelSet::group_items) +
         define("LOWER", View::lower) + define("UPPER", View::upper) + define("UNIT", View::unit) +
         define("MIRRORED", View::mirrored) + define("CONJUGATED", View::conjugated) + "\n" + shared_code;
}

// How many work-groups share a GPU's 64 Ki registers, if a work-item may have twice as many as its sums need.
int64_t resident_groups(const Tiling& tiling, const Precision& precision) {
  const int64_t sums = tiling.work_m * tiling.work_n * precision.parts() * precision.real_bytes() / 4;
  return std::clamp<int64_t>(65536 / (std::max<int64_t>(2 * sums, 128) * tiling.group_items()), 1, 4);
}

}  // namespace

bool KernelSet::can_compute(const Precision& precision) {
  return real_of(precision) != nullptr && storage_of(precision.input, precision) != nullptr &&
         storage_of(precision.output, precision) != nullptr;
}

KernelSet::KernelSet(const Precision& precision, const std::string& more_prelude)
    : precision_(&precision),
      pack_{prelude_of(precision) + more_prelude, define("PACK_RUN", pack_run) + "\n" + pack_code, "pack"},
      substitute_{pack_.prelude, define("SOLVED_AT_ONCE", solved_at_once) + "\n" + substitute_code, "substitute"},
      multiply_vector_{pack_.prelude, define("ROWS_IN_GROUP", rows_in_group) + "\n" + multiply_vector_code,
                       "multiply_vector"} {}

const Kernel& KernelSet::multiply(const Tiling& tiling) {
  const auto [place, is_new] = multiply_.try_emplace(tiling);
  if (is_new) {
    const auto macros =
        define("TILE_M", tiling.tile_m) + define("TILE_N", tiling.tile_n) + define("TILE_K", tiling.tile_k) +
        define("WORK_M", tiling.work_m) + define("WORK_N", tiling.work_n) + define("VECTOR", tiling.vector) +
        define("STAGED", tiling.is_staged() ? 1 : 0) + define("RESIDENT_GROUPS", resident_groups(tiling, *precision_));
    place->second = {pack_.prelude, macros + "\n" + multiply_code, "multiply"};
  }
  return place->second;
}

}  // namespace ksweep::plugin
