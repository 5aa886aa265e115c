#pragma once

#include "common/blas_symbols.hpp"
#include "common/shared_library.hpp"

namespace ksweep::plugin {

// Finds the functions that configure or describe a library. Unlike its routines, they may be in one that it needs.
class LibraryHelpers {
 public:
  LibraryHelpers(SharedLibrary library, SymbolStyle style) : library_(std::move(library)), style_(std::move(style)) {}

  // Null if there is none.
  template <class Signature>
  Signature* find(const std::string& name) const {
    auto* styled = library_.any_function<Signature>(style_.prefix + name + style_.suffix);
    return styled != nullptr ? styled : library_.any_function<Signature>(name);
  }

 private:
  SharedLibrary library_;
  SymbolStyle style_;
};

}  // namespace ksweep::plugin
