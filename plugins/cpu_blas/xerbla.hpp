// BLAS and LAPACK report an illegal argument by calling xerbla, which a program may define. netlib's own stops the
// process, which would look like a crash, and OpenBLAS's only prints.
#pragma once

#include <string>

namespace ksweep::plugin {

// Puts ours before those of the libraries that are opened from now on. A library that binds its own calls at link time
// keeps its own.
void replace_xerbla();

// What xerbla is told on this thread while the object lives.
class XerblaWatch {
 public:
  XerblaWatch();
  XerblaWatch(const XerblaWatch&) = delete;
  XerblaWatch& operator=(const XerblaWatch&) = delete;
  ~XerblaWatch();

  // Throws Error if the library has refused a call.
  void require_no_refusal() const;

 private:
  std::string refusal_;
};

}  // namespace ksweep::plugin
