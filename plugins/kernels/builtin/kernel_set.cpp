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
constexpr const char* tile_code =
#include "block.cl.inc"
    "\n"
#include "tile.cl.inc"
    "\n";
constexpr const char* multiply_code =
#include "multiply.cl.inc"
    "\n";
constexpr const char* multiply_direct_code =
#include "multiply_direct.cl.inc"
    "\n";
constexpr const char* dot_splits_code =
#include "dot_splits.cl.inc"
    "\n";
constexpr const char* add_splits_code =
#include "add_splits.cl.inc"
    "\n";
constexpr const char* substitute_code =
#include "substitute.cl.inc"
    "\n";
constexpr const char* substitute_in_panels_code =
#include "substitute_in_panels.cl.inc"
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

}  // namespace

bool KernelSet::can_compute(const Precision& precision) {
  return real_of(precision) != nullptr && storage_of(precision.input, precision) != nullptr &&
         storage_of(precision.output, precision) != nullptr;
}

KernelSet::KernelSet(const Precision& precision, const std::string& more_prelude)
    : precision_(&precision),
      pack_{prelude_of(precision) + more_prelude, define("PACK_RUN", pack_run) + "\n" + pack_code, "pack"},
      substitute_{pack_.prelude, define("SOLVED_AT_ONCE", solved_at_once) + "\n" + substitute_code, "substitute"},
      substitute_in_panels_{pack_.prelude,
                            define("SOLVING_ITEMS", solving_items) + define("SOLVED_ROWS", solved_rows()) +
                                define("SOLVED_COLUMNS", solved_columns) + "\n" + substitute_in_panels_code,
                            "substitute_in_panels"},
      multiply_vector_{pack_.prelude, define("ROWS_IN_GROUP", rows_in_group) + "\n" + multiply_vector_code,
                       "multiply_vector"},
      dot_splits_{pack_.prelude, define("TERMS_AT_ONCE", terms_at_once) + "\n" + dot_splits_code, "dot_splits"},
      add_splits_{pack_.prelude, define("TERMS_AT_ONCE", terms_at_once) + "\n" + add_splits_code, "add_splits"} {}

const Kernel& KernelSet::product_for(Tiling tiling) {
  tiling.split_k = 0;  // it is an argument
  const auto [place, is_new] = products_.try_emplace(tiling);
  if (is_new) {
    const auto name = fmt::format("_{}x{}x{}_{}x{}_{}_{}", tiling.tile_m, tiling.tile_n, tiling.tile_k, tiling.work_m,
                                  tiling.work_n, tiling.vector, tiling.staging_word());
    const std::array<std::pair<const char*, int64_t>, 8> sizes{
        {{"TILE_M", tiling.tile_m},
         {"TILE_N", tiling.tile_n},
         {"TILE_K", tiling.tile_k},
         {"WORK_M", tiling.work_m},
         {"WORK_N", tiling.work_n},
         {"VECTOR", tiling.vector},
         {"STAGED", tiling.is_staged() ? 1 : 0},
         {"RESIDENT_GROUPS", tiling.resident_groups(*precision_)}}};
    std::string opening = define("TILING", name);
    std::string closing = "#undef TILING\n";  // another tiling may follow in the same program
    for (const auto& [macro, value] : sizes) {
      opening += define(macro, value);
      closing += fmt::format("#undef {}\n", macro);
    }
    const char* code = tiling.is_direct() ? multiply_direct_code : multiply_code;
    place->second = {pack_.prelude, opening + "\n" + tile_code + code + closing, "multiply" + name};
  }
  return place->second;
}

}  // namespace ksweep::plugin
