#include "cpu_blas/xerbla.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdio>
#include <cstring>
#include <span>

#include "ksweep/plugin.hpp"

extern "C" [[gnu::visibility("default")]] void xerbla_(const char* routine, const int32_t* argument, int32_t length);

namespace ksweep::plugin {
namespace {

constinit thread_local XerblaWatch* current_watch = nullptr;
constinit std::atomic<bool> has_mkl = false;

std::string refusal_text(std::string_view routine, int32_t argument) {
  return fmt::format("{} told xerbla that its argument {} is illegal", routine, argument);
}

// The loader has added the file's address to the addresses in its dynamic section.
template <class Type>
const Type* dynamic_table(const link_map& file, ElfW(Sxword) tag) {
  const auto* entry = file.l_ld;
  while (entry->d_tag != DT_NULL && entry->d_tag != tag) ++entry;
  return std::bit_cast<const Type*>(entry->d_un.d_ptr);
}

// Whether the loader, and not the linker, decides which xerbla the file calls.
bool imports_xerbla(const link_map& file) {
  const auto* names = dynamic_table<char>(file, DT_STRTAB);
  const auto* symbols = dynamic_table<ElfW(Sym)>(file, DT_SYMTAB);
  const auto is_xerbla = [&](const ElfW(Rela) & relocation) {
    std::string_view name = names + symbols[ELF64_R_SYM(relocation.r_info)].st_name;
    if (name.starts_with("scipy_")) name.remove_prefix(std::strlen("scipy_"));
    return name == "xerbla_" || name == "xerbla_64_";
  };
  const auto has_it = [&](ElfW(Sxword) table, ElfW(Sxword) size) {
    const auto bytes = std::bit_cast<size_t>(dynamic_table<void>(file, size));
    return std::ranges::any_of(std::span(dynamic_table<ElfW(Rela)>(file, table), bytes / sizeof(ElfW(Rela))),
                               is_xerbla);
  };
  return has_it(DT_JMPREL, DT_PLTRELSZ) || has_it(DT_RELA, DT_RELASZ);
}

}  // namespace

// The loader looks among the global symbols before a library's own.
void replace_xerbla() {
  Dl_info plugin{};
  dladdr(reinterpret_cast<const void*>(&refusal_text), &plugin);
  dlopen(plugin.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL);
}

bool takes_our_xerbla(const LibraryHelpers& library, const void* routine) {
  if (auto* set = library.find<void(decltype(&xerbla_))>("mkl_set_xerbla")) {
    set(xerbla_);
    has_mkl = true;
    return true;
  }
  Dl_info symbol{};
  link_map* file = nullptr;
  return dladdr1(routine, &symbol, reinterpret_cast<void**>(&file), RTLD_DL_LINKMAP) != 0 && imports_xerbla(*file);
}

XerblaWatch::XerblaWatch() { current_watch = this; }
XerblaWatch::~XerblaWatch() { current_watch = nullptr; }

void XerblaWatch::require_no_refusal() const {
  if (argument_) throw Error(KSWEEP_FAILED, refusal_text(routine_, *argument_), -*argument_);
}

void XerblaWatch::note(std::string_view routine, int32_t argument) {
  if (current_watch == nullptr) {
    std::fprintf(stderr, "%s\n", refusal_text(routine, argument).c_str());  // as on one of the library's own threads
  } else if (!current_watch->argument_) {
    current_watch->routine_ = routine;
    current_watch->argument_ = argument;
  }
}

}  // namespace ksweep::plugin

// The low half of a 64-bit integer reads as the same number, so these serve both widths.
extern "C" {

// Fortran pads the name with spaces, and C ends it with a null.
void xerbla_(const char* routine, const int32_t* argument, int32_t length) {
  constexpr int32_t longest_name = 32;
  const std::string_view padded(routine, strnlen(routine, std::clamp(length, 0, longest_name)));
  ksweep::plugin::XerblaWatch::note(padded.substr(0, padded.find(' ')), *argument);
}

// The number and then the routine's name, which MKL passes the other way round. The format and values that follow say
// no more than the number does.
[[gnu::visibility("default")]] void cblas_xerbla(intptr_t argument, intptr_t routine) {
  if (ksweep::plugin::has_mkl) std::swap(argument, routine);
  ksweep::plugin::XerblaWatch::note(std::bit_cast<const char*>(routine), static_cast<int32_t>(argument));
}

// The names in builds that have a prefix or a suffix.
using Xerbla = decltype(xerbla_);
using CblasXerbla = decltype(cblas_xerbla);
[[gnu::visibility("default"), gnu::alias("xerbla_")]] Xerbla xerbla_64_, scipy_xerbla_, scipy_xerbla_64_;
[[gnu::visibility("default"), gnu::alias("cblas_xerbla")]] CblasXerbla cblas_xerbla64_, cblas_xerbla_64;
}
