#pragma once

#include "common/blas_symbols.hpp"
#include "common/shared_library.hpp"
#include "signatures/lapacke.hpp"

namespace ksweep::plugin {

// The C interface of a LAPACK: its own functions, or those of a separate file.
class LapackeLibrary {
 public:
  // That of the setting `lapacke`; or else the LAPACK's own; or else a liblapacke that was installed with it.
  static std::optional<LapackeLibrary> find(const SharedLibrary& lapack, const SymbolStyle& style,
                                            const Settings& settings);

  // Null if it lacks that function. A separate file is opened at the first use, and made to call the LAPACK.
  void* function(const std::string& routine, LapackeForm form);
  // Empty if it is part of the LAPACK.
  const std::string& separate_path() const { return path_; }

 private:
  LapackeLibrary(SharedLibrary lapack, SymbolStyle style, std::string path)
      : lapack_(std::move(lapack)), style_(std::move(style)), path_(std::move(path)) {}

  SharedLibrary lapack_;
  SymbolStyle style_;
  std::string path_;
  std::optional<SharedLibrary> separate_;
};

}  // namespace ksweep::plugin
