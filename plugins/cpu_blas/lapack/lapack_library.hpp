#pragma once

#include <array>

#include "common/blas_symbols.hpp"
#include "common/shared_library.hpp"
#include "cpu_blas/lapack/lapacke_library.hpp"
#include "cpu_blas/thread_option.hpp"
#include "ksweep/plugin.hpp"

namespace ksweep::plugin {

// A LAPACK library, and how it was built: its symbols' prefix and suffix, and its integer width.
class LapackLibrary {
 public:
  // That of the setting `lapack`; or else `library`, if it has LAPACK. With neither setting, the system's if there is
  // one.
  static std::optional<LapackLibrary> open(const Settings& settings, const std::string& blas_path);

  // One that this very file defines, or null.
  void* routine(const std::string& name) const { return library_.own_symbol(symbol_of(name)); }
  // From the BLAS that it calls. A library that was named as the BLAS must define it.
  void* blas_routine(const std::string& name) const {
    return is_named_blas_ ? routine(name) : library_.any_symbol(symbol_of(name));
  }
  std::optional<LapackeLibrary>& lapacke() { return lapacke_; }
  LibraryHelpers helpers() const { return {library_, style_}; }
  bool has_wide_integers() const { return has_wide_integers_; }
  const ThreadOption& threads() const { return threads_; }
  // Empty if it is the BLAS library too, and there is no separate LAPACKE.
  const std::string& description() const { return description_; }

 private:
  explicit LapackLibrary(SharedLibrary library) : library_(std::move(library)) {}
  static std::optional<LapackLibrary> recognise(const SharedLibrary& library, const Settings& settings);
  std::string symbol_of(const std::string& name) const { return style_.fortran_name(name); }
  std::optional<std::array<int64_t, 3>> raw_version() const;
  // Sets its threads, checks its kernels, and describes it.
  void configure(const Settings& settings);

  SharedLibrary library_;
  SymbolStyle style_;
  std::string description_;
  std::optional<LapackeLibrary> lapacke_;
  ThreadOption threads_;
  bool has_wide_integers_ = false;
  bool is_named_blas_ = false;
};

}  // namespace ksweep::plugin
