#include "cpu_blas/lapack/lapacke_library.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <filesystem>
#include <map>
#include <mutex>
#include <utility>

namespace ksweep::plugin {
namespace {

// A LAPACK that the user names is not blamed for the system's LAPACKE, but the system's LAPACK is used through that.
std::string lapacke_installed_with(const std::filesystem::path& lapack, bool is_named) {
  const auto folder = lapack.parent_path();
  if (is_named && !lapack.filename().string().starts_with("liblapack.so")) return {};
  // Debian keeps each LAPACK in a folder of its own, below the common one.
  for (const auto& place : {folder, is_named ? folder : folder.parent_path()}) {
    if (exists(place / "liblapacke.so.3")) return canonical(place / "liblapacke.so.3");
  }
  return {};
}

// The loader has bound the calls of `caller` to whichever liblapack.so.3 it found, which need not be the one under
// test. This changes its table of addresses, and so, unlike a change of the loader's order of search, no other
// library's.
void bind_calls(const void* symbol_of_caller, const SharedLibrary& lapack) {
  Dl_info found{};
  link_map* caller = nullptr;
  dladdr1(symbol_of_caller, &found, reinterpret_cast<void**>(&caller), RTLD_DL_LINKMAP);
  std::map<ElfW(Sxword), ElfW(Addr)> tags;
  for (const auto* entry = caller->l_ld; entry->d_tag != DT_NULL; ++entry) tags[entry->d_tag] = entry->d_un.d_ptr;
  // NOLINTBEGIN(performance-no-int-to-ptr): the loader gives addresses as integers
  const auto* symbols = reinterpret_cast<const ElfW(Sym)*>(tags[DT_SYMTAB]);
  const auto* names = reinterpret_cast<const char*>(tags[DT_STRTAB]);
  const auto page = static_cast<ElfW(Addr)>(sysconf(_SC_PAGESIZE));
  ElfW(Addr) writable = 0;
  for (const auto& [table, bytes] : {std::pair(DT_JMPREL, DT_PLTRELSZ), std::pair(DT_RELA, DT_RELASZ)}) {
    for (const auto& use :
         std::span(reinterpret_cast<const ElfW(Rela)*>(tags[table]), tags[bytes] / sizeof(ElfW(Rela)))) {
      const auto& symbol = symbols[ELF64_R_SYM(use.r_info)];
      const std::string_view name = names + symbol.st_name;
      void* routine =
          symbol.st_shndx == SHN_UNDEF && name.ends_with('_') ? lapack.own_symbol(std::string(name)) : nullptr;
      const ElfW(Addr) slot = caller->l_addr + use.r_offset;
      if (routine == nullptr || *reinterpret_cast<void**>(slot) == routine) continue;
      if (std::exchange(writable, slot / page) != slot / page &&
          mprotect(reinterpret_cast<void*>(slot / page * page), page, PROT_READ | PROT_WRITE) != 0)
        throw Error(KSWEEP_UNSUPPORTED, "LAPACKE cannot be made to call " + lapack.path());
      *reinterpret_cast<void**>(slot) = routine;
    }
  }
  // NOLINTEND(performance-no-int-to-ptr)
}

}  // namespace

std::optional<LapackeLibrary> LapackeLibrary::find(const SharedLibrary& lapack, const SymbolStyle& style,
                                                   const Settings& settings) {
  const auto chosen = settings.get("lapacke");
  if (chosen == "none" || (!chosen && settings.get("interface") == "fortran")) return std::nullopt;
  if (chosen) return LapackeLibrary(lapack, style, SharedLibrary(chosen, {}).path());
  LapackeLibrary found(lapack, style, "");
  int tries = 8;  // an old LAPACKE lacks some, and a search for all would slow every start
  for (const Signature& routine : lapack_outlines()) {
    if (!routine.facts.is_in_lapacke || lapack.own_symbol(style.fortran_name(routine.name)) == nullptr) continue;
    if (found.function(routine.name, LapackeForm::work) != nullptr) return found;
    if (--tries == 0) break;
  }
  found.path_ = lapacke_installed_with(lapack.path(), settings.get("lapack") || settings.get("library"));
  return found.path_.empty() ? std::nullopt : std::optional(found);
}

void* LapackeLibrary::function(const std::string& routine, LapackeForm form) {
  const auto symbol = style_.prefix + "LAPACKE_" + routine + (form == LapackeForm::work ? "_work" : "") + style_.suffix;
  if (path_.empty()) return lapack_.own_symbol(symbol);
  if (!separate_) separate_.emplace(path_, std::vector<std::string>{});
  void* address = separate_->own_symbol(symbol);
  // With --in-process, backends share the file.
  static std::mutex mutex;
  static std::map<std::string, std::string> lapack_called_by;
  const std::lock_guard lock(mutex);
  if (address != nullptr && lapack_called_by[path_] != lapack_.path()) {
    bind_calls(address, lapack_);
    lapack_called_by[path_] = lapack_.path();
  }
  return address;
}

}  // namespace ksweep::plugin
