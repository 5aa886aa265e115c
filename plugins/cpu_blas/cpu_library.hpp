#pragma once

#include "cpu_blas/interfaces.hpp"
#include "cpu_blas/library_helpers.hpp"
#include "cpu_blas/thread_option.hpp"
#include "ksweep/plugin.hpp"

namespace ksweep::plugin {

// A BLAS library, and how it was built: its symbols' prefix and suffix, its interfaces, and its integer width.
class CpuLibrary {
 public:
  explicit CpuLibrary(const Settings& settings);

  struct Entry {
    void* address = nullptr;  // null if the library lacks the routine
    const Convention* convention = &conventions::cblas;

    bool is_fortran() const { return convention->is_fortran(); }
  };
  // Through CBLAS if the library has that, or else through the Fortran symbol. `variant` is as in "_batch".
  Entry find(const Signature& routine, const std::string& variant = "") const;
  // Only through that interface.
  Entry find(const Signature& routine, LibraryInterface interface, const std::string& variant = "") const;

  bool has_wide_integers() const { return has_wide_integers_; }
  bool has_cblas() const { return has_cblas_; }
  std::string description() const;
  const std::string& kernels() const { return kernels_; }
  const ThreadOption& threads() const { return thread_option_; }
  const std::string& path() const { return library_.path(); }
  LibraryHelpers helpers() const { return {library_, style_}; }

 private:
  Entry find_among(const Signature& routine, const std::string& variant, bool in_c, bool in_fortran) const;
  void choose_names(const Settings& settings);
  bool detect_wide_integers() const;
  std::string name_and_version() const;

  SharedLibrary library_;
  SymbolStyle style_;
  std::string kernels_;
  std::string threads_;
  ThreadOption thread_option_;
  bool may_use_cblas_ = true;
  bool may_use_fortran_ = true;
  bool has_cblas_ = false;
  bool has_wide_integers_ = false;
};

}  // namespace ksweep::plugin
