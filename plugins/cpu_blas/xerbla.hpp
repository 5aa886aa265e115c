// BLAS and LAPACK report an illegal argument by calling xerbla, which a program may define. netlib's own stops the
// process, which would look like a crash, and OpenBLAS's only prints.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "cpu_blas/library_helpers.hpp"

namespace ksweep::plugin {

// Puts ours before those of the libraries that are opened from now on. A library that binds its own calls at link time
// keeps its own.
void replace_xerbla();

// Whether the library that defines `routine` reports to ours. Call it once the library is open, since MKL must be told.
bool takes_our_xerbla(const LibraryHelpers& library, const void* routine);

// What xerbla is told on this thread while the object lives.
class XerblaWatch {
 public:
  XerblaWatch();
  XerblaWatch(const XerblaWatch&) = delete;
  XerblaWatch& operator=(const XerblaWatch&) = delete;
  ~XerblaWatch();

  // The number of the first argument that the library has refused.
  std::optional<int32_t> argument() const { return argument_; }
  // Throws Error if there is one.
  void require_no_refusal() const;

  static void note(std::string_view routine, int32_t argument);

 private:
  std::string routine_;
  std::optional<int32_t> argument_;
};

}  // namespace ksweep::plugin
