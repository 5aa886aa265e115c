// What the name of a library's function tells.
#pragma once

#include <optional>
#include <string_view>

#include "signatures/signature.hpp"

namespace ksweep::recording {

enum class Interface : uint8_t { fortran, cblas, lapacke, lapacke_work, device };

struct SymbolName {
  Interface interface;
  const Signature* routine = nullptr;  // null if ksweep has no such function
  bool has_wide_integers = false;
  // If not, another kind of library may have a function of this name.
  bool is_unmistakable = true;
};

// Nothing unless it may be a routine that computes, of BLAS, of LAPACK or of their counterparts for GPUs.
std::optional<SymbolName> read_symbol_name(std::string_view name);

}  // namespace ksweep::recording
