#pragma once

#include "ksweep/plugin.h"

namespace ksweep::plugin {

constexpr size_t element_size(ksweep_type type) {
  switch (type) {
    case KSWEEP_TYPE_I8: return 1;
    case KSWEEP_TYPE_F16:
    case KSWEEP_TYPE_BF16: return 2;
    case KSWEEP_TYPE_F32:
    case KSWEEP_TYPE_I32: return 4;
    case KSWEEP_TYPE_C64: return 16;
    default: return 8;
  }
}

constexpr bool is_complex(ksweep_type type) { return type == KSWEEP_TYPE_C32 || type == KSWEEP_TYPE_C64; }

constexpr ksweep_type real_type(ksweep_type type) {
  return type == KSWEEP_TYPE_C32 ? KSWEEP_TYPE_F32 : type == KSWEEP_TYPE_C64 ? KSWEEP_TYPE_F64 : type;
}

}  // namespace ksweep::plugin
