#pragma once

#include <link.h>

#include <span>
#include <string_view>

namespace ksweep::recording {

// The dynamic symbols of a library that has just been mapped, as the loader will look them up.
class SymbolTable {
 public:
  explicit SymbolTable(const link_map& library);

  std::span<ElfW(Sym)> symbols() const { return symbols_; }
  // Empty unless it is a function that the library defines.
  std::string_view function_name(const ElfW(Sym) & symbol) const;
  void* address_of(const ElfW(Sym) & symbol) const;

  struct Redirection {
    ElfW(Sym) * symbol;
    const void* address;
  };
  // From now on, every lookup of these symbols gives the new address. Returns false if that is not allowed.
  bool redirect(std::span<const Redirection> redirections) const;

 private:
  const link_map* library_;
  std::span<ElfW(Sym)> symbols_;
  const char* names_ = nullptr;
};

}  // namespace ksweep::recording
