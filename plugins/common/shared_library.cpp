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

link_map* map_holding(const void* symbol) {
  Dl_info info{};
  void* map = nullptr;
  return dladdr1(symbol, &info, &map, RTLD_DL_LINKMAP) != 0 ? static_cast<link_map*>(map) : nullptr;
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
  // dladdr would search every symbol of the library for a name that is not needed. An address that lies in no file is
  // a tracer's stand-in, as under `ksweep record`.
  const link_map* own = map_of(handle_);
  struct Search {
    ElfW(Addr) base;
    ElfW(Addr) address;
  } search{own->l_addr, reinterpret_cast<ElfW(Addr)>(symbol)};
  const auto is_in_other = [](dl_phdr_info* object, size_t, void* data) {
    const auto& [own_base, address] = *static_cast<Search*>(data);
    for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_addr != own_base ? object->dlpi_phnum : 0)) {
      if (segment.p_type == PT_LOAD && address - object->dlpi_addr - segment.p_vaddr < segment.p_memsz) return 1;
    }
    return 0;
  };
  return dl_iterate_phdr(is_in_other, &search) == 0 ? symbol : nullptr;
}

std::string SharedLibrary::name_of(const void* symbol) {
  Dl_info found{};
  if (dladdr(symbol, &found) == 0 || found.dli_sname == nullptr)
    throw Error(KSWEEP_FAILED, "the routine's symbol cannot be named");
  return found.dli_sname;
}

std::string SharedLibrary::file_of(const void* symbol) {
  const link_map* map = map_holding(symbol);
  return map != nullptr ? real_path(map->l_name) : "a tracer";
}

}  // namespace ksweep::plugin
