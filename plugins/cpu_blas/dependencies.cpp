#include "cpu_blas/dependencies.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <memory>

namespace ksweep::plugin {
namespace {

bool is_runtime(std::string_view name) {
  constexpr std::array<std::string_view, 19> runtimes{"ld",          "libc",     "libm",      "libdl",    "librt",
                                                      "libpthread",  "libgcc_s", "libstdc++", "libc++",   "libgfortran",
                                                      "libquadmath", "libgomp",  "libomp",    "libiomp5", "libatomic",
                                                      "libasan",     "libubsan", "libtsan",   "libmvec"};
  return std::ranges::count(runtimes, name.substr(0, name.find_first_of(".-"))) > 0;
}

// Adds the loaded library of this name, and then those that it needs.
void add_with_needed(const char* name, std::vector<std::string>& paths) {
  const auto close = [](void* handle) { dlclose(handle); };
  const std::unique_ptr<void, decltype(close)> handle(dlopen(name, RTLD_LAZY | RTLD_NOLOAD));
  link_map* map = nullptr;
  if (!handle || dlinfo(handle.get(), RTLD_DI_LINKMAP, &map) != 0) return;
  const std::string path = std::filesystem::weakly_canonical(map->l_name);
  if (std::ranges::count(paths, path) > 0) return;
  paths.push_back(path);

  ElfW(Addr) strings = 0;
  std::vector<ElfW(Addr)> needed;
  for (const ElfW(Dyn)* entry = map->l_ld; entry->d_tag != DT_NULL; ++entry) {
    // NOLINTBEGIN(cppcoreguidelines-pro-type-union-access): ELF's own type
    if (entry->d_tag == DT_STRTAB) strings = entry->d_un.d_ptr;
    if (entry->d_tag == DT_NEEDED) needed.push_back(entry->d_un.d_val);
    // NOLINTEND(cppcoreguidelines-pro-type-union-access)
  }
  // The loader has made the address absolute, unless the section is read-only.
  if (strings < map->l_addr) strings += map->l_addr;
  for (const ElfW(Addr) offset : needed) {
    const auto* other = reinterpret_cast<const char*>(strings + offset);  // NOLINT(performance-no-int-to-ptr)
    if (!is_runtime(other)) add_with_needed(other, paths);
  }
}

}  // namespace

std::string path_with_dependencies(const SharedLibrary& library) {
  std::vector<std::string> paths;
  add_with_needed(library.path().c_str(), paths);
  if (const void* preloaded = dlsym(RTLD_DEFAULT, "dgemm_"))
    add_with_needed(SharedLibrary::file_of(preloaded).c_str(), paths);
  std::erase(paths, library.path());
  std::string text = library.path();
  for (const auto& path : paths) text += ", with " + path;
  return text;
}

}  // namespace ksweep::plugin
