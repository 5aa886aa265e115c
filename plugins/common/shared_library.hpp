#pragma once

#include <optional>
#include <string>
#include <vector>

namespace ksweep::plugin {

// A library that is opened at run time. It stays loaded, because many leave threads behind.
class SharedLibrary {
 public:
  // Opens `chosen` if it is given, or else the first of `usual` that exists. Throws Error.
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

 private:
  void* handle_ = nullptr;
  std::string path_;
};

}  // namespace ksweep::plugin
