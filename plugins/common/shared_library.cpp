#include "common/shared_library.hpp"

#include <dlfcn.h>
#include <link.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

namespace ksweep::plugin {
namespace {

link_map* map_of(void* handle) {
  link_map* map = nullptr;
  dlinfo(handle, RTLD_DI_LINKMAP, &map);
  return map;
}

struct LoadedFile {
  const char* name;
  ElfW(Addr) base;
  ElfW(Addr) start;  // of the segment that was asked for
  ElfW(Addr) bytes;
};

// dladdr would search every symbol of the file, for a name that is not needed.
std::optional<LoadedFile> file_holding(const void* symbol) {
  struct Search {
    ElfW(Addr) address = 0;
    std::optional<LoadedFile> found;
  } search{reinterpret_cast<ElfW(Addr)>(symbol), {}};
  const auto look_in = [](dl_phdr_info* file, size_t, void* data) {
    auto& [address, found] = *static_cast<Search*>(data);
    for (const auto& segment : std::span(file->dlpi_phdr, file->dlpi_phnum)) {
      const ElfW(Addr) start = file->dlpi_addr + segment.p_vaddr;
      if (segment.p_type == PT_LOAD && address - start < segment.p_memsz)
        found = {file->dlpi_name, file->dlpi_addr, start, segment.p_memsz};
    }
    return found ? 1 : 0;
  };
  dl_iterate_phdr(look_in, &search);
  return search.found;
}

std::string real_path(const char* name) { return std::filesystem::weakly_canonical(name); }

}  // namespace

SharedLibrary::SharedLibrary(const std::optional<std::string>& chosen, const std::vector<std::string>& usual) {
  if (chosen && chosen->empty()) throw Error(KSWEEP_INVALID, "the library's path is empty");
  std::string first_error;
  for (const auto& name : chosen ? std::vector{*chosen} : usual) {
    // The loader would not look in the current folder for a bare name, but a user who gives one means it to.
    const bool is_here = chosen && std::filesystem::is_regular_file(name);
    handle_ = dlopen((is_here ? std::filesystem::absolute(name).string() : name).c_str(), RTLD_LAZY | RTLD_LOCAL);
    if (handle_ != nullptr) {
      path_ = real_path(map_of(handle_)->l_name);
      base_ = map_of(handle_)->l_addr;
      return;
    }
    const std::string error = dlerror();
    // The loader's message starts with the file that it failed on, which may be one that this library needs.
    if (!error.starts_with(name + ": ") || !error.ends_with(std::strerror(ENOENT)))
      throw Error(KSWEEP_UNSUPPORTED, name + " does not load: " + error);
    if (chosen) throw Error(KSWEEP_UNSUPPORTED, error);
    if (first_error.empty()) first_error = error;
  }
  throw MissingLibrary(first_error);
}

void* SharedLibrary::any_symbol(const std::string& name) const { return dlsym(handle_, name.c_str()); }

void* SharedLibrary::own_symbol(const std::string& name) const {
  void* symbol = any_symbol(name);
  if (symbol == nullptr) return nullptr;
  // Most symbols lie in the same segment as the one before.
  thread_local std::optional<LoadedFile> file;
  if (!file || reinterpret_cast<ElfW(Addr)>(symbol) - file->start >= file->bytes) file = file_holding(symbol);
  // An address that lies in no file is a tracer's stand-in, as under `ksweep record`.
  return !file || file->base == base_ ? symbol : nullptr;
}

std::string SharedLibrary::name_of(const void* symbol) {
  Dl_info found{};
  if (dladdr(symbol, &found) == 0 || found.dli_sname == nullptr)
    throw Error(KSWEEP_FAILED, "the routine's symbol cannot be named");
  return found.dli_sname;
}

std::string SharedLibrary::file_of(const void* symbol) {
  const auto file = file_holding(symbol);
  return file ? real_path(file->name) : "a tracer";
}

}  // namespace ksweep::plugin
