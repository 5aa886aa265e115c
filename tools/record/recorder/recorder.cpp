// The loader tells an auditing library (LD_AUDIT) of each library that it maps, before anything is bound to it. The
// BLAS symbols of that library are then pointed at stand-ins. Unlike preloaded definitions, these also catch calls
// through dlsym, always lead to the library that the caller would have got, and add no symbol that was not there.
#include <sys/mman.h>
#include <sys/shm.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <unordered_map>

#include "common/blas_symbols.hpp"
#include "tools/record/recorder/stand_in.hpp"
#include "tools/record/recorder/symbol_table.hpp"

namespace ksweep::recording {
namespace {

bool names_wide_integers(std::string_view path) {
  const auto file = path.substr(path.rfind('/') + 1);
  return std::ranges::any_of(std::array{"blas64", "blis64", "ilp64"},
                             [&](const char* mark) { return file.find(mark) != std::string_view::npos; });
}

// The loader's lock keeps its calls apart.
class Recorder {
 public:
  explicit Recorder(CallTable& table) : table_(&table) {
    for (const char* prefix : plugin::SymbolStyle::usual_prefixes) {
      for (const char* suffix : plugin::SymbolStyle::usual_suffixes) {
        const plugin::SymbolStyle style{prefix, suffix};
        for (const auto& routine : blas_signatures()) {
          for (auto& symbol : style.symbols_of(routine)) {
            if (symbol.convention == &plugin::conventions::mkl)
              continue;  // its complex scalars do not fit RawArguments
            known_[names_.emplace_back(std::move(symbol.name))] = {&routine, symbol.convention,
                                                                   style.implies_wide_integers()};
          }
        }
      }
    }
  }

  void watch(const link_map& library) {
    const SymbolTable table(library);
    std::vector<SymbolTable::Redirection> redirections;
    bool has_stand_ins = true;
    for (auto& symbol : table.symbols()) {
      const auto found = known_.find(table.function_name(symbol));
      if (found == known_.end()) continue;
      const auto& [routine, convention, is_wide] = found->second;
      const CallReader reader(*routine, *convention, is_wide || names_wide_integers(library.l_name));
      const void* address = stand_ins_.emplace_back(*table_, reader, table.address_of(symbol)).address();
      redirections.push_back({&symbol, address});
      has_stand_ins &= address != nullptr;
    }
    if (!redirections.empty() && !(has_stand_ins && table.redirect(redirections))) ++table_->unwatched_libraries;
  }

 private:
  struct Known {
    const Signature* routine;
    const plugin::Convention* convention;
    bool is_wide;
  };

  CallTable* table_;
  std::deque<std::string> names_;
  std::unordered_map<std::string_view, Known> known_;
  std::deque<StandIn> stand_ins_;
};

Recorder* recorder = nullptr;  // never destroyed, like its stand-ins' code

CallTable* map_table() {
  const char* text = std::getenv(table_variable);
  const int id = text != nullptr ? static_cast<int>(std::strtol(text, nullptr, 10)) : -1;
  shmid_ds state{};
  if (shmctl(id, IPC_STAT, &state) != 0 || state.shm_segsz != sizeof(CallTable)) return nullptr;
  void* address = shmat(id, nullptr, 0);
  return address == MAP_FAILED ? nullptr : static_cast<CallTable*>(address);
}

}  // namespace
}  // namespace ksweep::recording

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

[[gnu::visibility("default")]] unsigned la_version(unsigned version) {
  using namespace ksweep::recording;
  if (CallTable* table = map_table()) recorder = new Recorder(*table);
  return std::min<unsigned>(version, LAV_CURRENT);
}

[[gnu::visibility("default")]] unsigned la_objopen(link_map* library, Lmid_t /*space*/, uintptr_t* /*cookie*/) {
  using ksweep::recording::recorder;
  // The program itself has no name.
  if (recorder != nullptr && library->l_name[0] != '\0') recorder->watch(*library);
  return 0;
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
