#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "ksweep/plugin.hpp"

namespace ksweep::plugin {

// A library is not installed. Unlike one that is there but does not load, it may be done without.
class MissingLibrary : public Error {
 public:
  explicit MissingLibrary(const std::string& message) : Error(KSWEEP_UNSUPPORTED, message) {}
};

// A library that is opened at run time. It stays loaded, because many leave threads behind.
class SharedLibrary {
 public:
  // Opens `chosen` if it is given, or else the first of `usual` that exists. Throws MissingLibrary if none of
  // `usual` exists, and otherwise Error, with the loader's message.
  SharedLibrary(const std::optional<std::string>& chosen, const std::vector<std::string>& usual);

  // With symbolic links resolved.
  const std::string& path() const { return path_; }
  // A symbol that this very file defines, or null. One that it only imports would test another library.
  void* own_symbol(const std::string& name) const;
  // A symbol from this library or from those that it needs, or null.
  void* any_symbol(const std::string& name) const;
  template <class Signature>
  Signature* any_function(const std::string& name) const {
    return reinterpret_cast<Signature*>(any_symbol(name));
  }
  static std::string file_of(const void* symbol);
  // Throws Error if it has none.
  static std::string name_of(const void* symbol);

 private:
  void* handle_ = nullptr;
  uintptr_t base_ = 0;  // where it is loaded
  std::string path_;
};

}  // namespace ksweep::plugin
