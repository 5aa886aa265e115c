#include "worker/library_list.hpp"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <string_view>

namespace ksweep {
namespace {

struct ListState {
  std::atomic<SharedState*> shared;
  pid_t owner;
  uint64_t listed_loads;  // of the loader's running count
};
constinit ListState list_state{};

template <class Visit>
void for_each_library(Visit visit) {
  dl_iterate_phdr(
      [](dl_phdr_info* library, size_t, void* state) { return (*static_cast<Visit*>(state))(*library) ? 0 : 1; },
      &visit);
}

void add_line(SharedState& shared, std::string_view path) {
  const size_t used = shared.library_bytes;
  if (path.empty() || used + path.size() + 2 > shared.libraries.size()) return;
  char* text = shared.libraries.data();
  text[used] = '\n';
  text[used + 1 + path.copy(text + used + 1, path.size())] = '\n';
  const std::string_view line(text + used, path.size() + 2);
  if (std::string_view(text, used + 1).find(line) == std::string_view::npos)
    shared.library_bytes = used + path.size() + 1;
}

}  // namespace

LibraryList::LibraryList(SharedState& shared) {
  list_state.owner = getpid();
  list_state.listed_loads = 0;
  list_state.shared = &shared;
}

LibraryList::~LibraryList() { list_state.shared = nullptr; }

void LibraryList::update() {
  SharedState* shared = list_state.shared;
  if (shared == nullptr) return;
  // The loader holds its lock during a visit, and keeps the newest libraries last.
  for_each_library([&](const dl_phdr_info& first) {
    const uint64_t fresh = first.dlpi_adds - list_state.listed_loads;
    if (fresh == 0) return false;
    list_state.listed_loads = first.dlpi_adds;
    uint64_t remaining = 0;
    for_each_library([&](const dl_phdr_info& /*library*/) { return ++remaining > 0; });
    for_each_library([&](const dl_phdr_info& library) {
      if (remaining-- <= fresh) add_line(*shared, library.dlpi_name);
      return true;
    });
    return false;
  });
}

}  // namespace ksweep

// A library may open another, use it and close it, all within one call.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" [[gnu::visibility("default")]] int dlclose(void* library) noexcept {
  static const auto usual = reinterpret_cast<int (*)(void*)>(dlsym(RTLD_NEXT, "dlclose"));
  // A forked process does not have the shared state.
  if (getpid() == ksweep::list_state.owner) ksweep::LibraryList::update();
  return usual(library);
}
