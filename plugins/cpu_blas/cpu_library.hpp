#pragma once

#include "common/blas_symbols.hpp"
#include "common/shared_library.hpp"
#include "ksweep/plugin.hpp"

namespace ksweep::plugin {

// A BLAS library, and how it was built: its symbols' prefix and suffix, its interfaces, and its integer width.
class CpuLibrary {
 public:
  explicit CpuLibrary(const Settings& settings);

  struct Entry {
    void* address = nullptr;  // null if the library lacks the routine
    bool is_fortran = false;
    bool is_by_value = false;  // as in BlasSymbol
  };
  // Through CBLAS if the library has that, or else through the Fortran symbol. `variant` is as in "_batch".
  Entry find(const BlasRoutine& routine, const std::string& variant = "") const;

  bool has_wide_integers() const { return has_wide_integers_; }
  bool has_cblas() const { return has_cblas_; }
  std::string description() const;
  std::string kernels() const;

 private:
  void choose_names(const Settings& settings);
  bool detect_wide_integers() const;
  std::string name_and_version() const;
  template <class Signature>
  Signature* helper(const std::string& name) const {
    return library_.any_function<Signature>(style_.prefix + name + style_.suffix);
  }

  SharedLibrary library_;
  SymbolStyle style_;
  bool may_use_cblas_ = true;
  bool may_use_fortran_ = true;
  bool has_cblas_ = false;
  bool has_wide_integers_ = false;
};

}  // namespace ksweep::plugin
