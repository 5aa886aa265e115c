// The loader tells an auditing library (LD_AUDIT) of each library that it maps, before anything is bound to it. The
// routines of that library are then pointed at stand-ins. Unlike preloaded definitions, these also catch calls
// through dlsym, always lead to the library that the caller would have got, and add no symbol that was not there.
#include <sys/mman.h>
#include <sys/shm.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <functional>
#include <memory>

#include "tools/record/recorder/library_code.hpp"
#include "tools/record/recorder/stand_in.hpp"
#include "tools/record/recorder/symbol_table.hpp"

namespace ksweep::recording {
namespace {

bool is_named(const link_map& library, std::initializer_list<std::string_view> marks) {
  const std::string_view path = library.l_name;
  const auto file = path.substr(path.rfind('/') + 1);
  return std::ranges::any_of(marks, [&](auto mark) { return file.find(mark) != std::string_view::npos; });
}

// The frame of the program's call that this thread is in, or 0. A mere flag would stay set after an error handler has
// jumped out of the call, as R's and Octave's do.
constinit thread_local uintptr_t outer_frame = 0;

// The loader's lock keeps the calls of `watch` and `forget` apart.
class Recorder {
 public:
  explicit Recorder(CallTable& table) : table_(&table) {}

  void watch(const link_map& library) {
    const SymbolTable table(library);
    std::vector<std::pair<ElfW(Sym)*, SymbolName>> routines;
    for (auto& symbol : table.symbols()) {
      if (const auto name = read_symbol_name(table.function_name(symbol))) routines.emplace_back(&symbol, *name);
    }
    // A program's own library may have a few routines of LAPACK among others whose names merely look alike.
    constexpr ptrdiff_t fewest_routines = 32;
    const auto is_unmistakable = [](const auto& routine) { return routine.second.is_unmistakable; };
    if (std::ranges::count_if(routines, is_unmistakable) < fewest_routines) {
      std::erase_if(routines, std::not_fn(is_unmistakable));
    } else if (is_named(library, {"blas", "lapack"})) {
      library_code_.add(library);
    }

    std::vector<SymbolTable::Redirection> redirections;
    for (auto& [symbol, name] : routines) {
      if (used_ == stand_ins_.size()) break;
      name.has_wide_integers |= is_named(library, {"blas64", "blis64", "lapack64", "lapacke64", "ilp64"});
      stand_ins_[used_] = std::make_unique<StandIn>(table.function_name(*symbol), name, table.address_of(*symbol));
      redirections.push_back({symbol, entry_point(used_++)});
    }
    if (!routines.empty() && !(table.redirect(redirections) && redirections.size() == routines.size()))
      ++table_->unwatched_libraries;
  }

  void forget(const link_map& library) { library_code_.remove(library); }

  // What a routine calls in turn, as dgesv_ calls dgetrf_, is not the program's call.
  void on_call(uint32_t number, Registers& registers, const uint64_t* stack, uintptr_t caller) const {
    StandIn& stand_in = *stand_ins_[number];
    const auto frame = reinterpret_cast<uintptr_t>(&registers);
    if (frame < outer_frame || library_code_.contains(caller)) return stand_in.pass_on(registers, stack);
    outer_frame = frame;
    stand_in.record(*table_, registers, stack);
    outer_frame = 0;
  }

 private:
  CallTable* table_;
  LibraryCode library_code_;
  std::array<std::unique_ptr<StandIn>, entry_point_count> stand_ins_;
  size_t used_ = 0;
};

Recorder* recorder = nullptr;  // never destroyed: a thread may be in a call when the program ends

CallTable* map_table() {
  const char* text = std::getenv(table_variable);
  const int id = text != nullptr ? static_cast<int>(std::strtol(text, nullptr, 10)) : -1;
  shmid_ds state{};
  if (shmctl(id, IPC_STAT, &state) != 0 || state.shm_segsz != sizeof(CallTable)) return nullptr;
  void* address = shmat(id, nullptr, 0);
  return address == MAP_FAILED ? nullptr : static_cast<CallTable*>(address);
}

}  // namespace

void ksweep_on_call(uint32_t number, Registers& registers, const uint64_t* stack, uintptr_t caller) {
  recorder->on_call(number, registers, stack, caller);
}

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

// The loader's cookie for a library is its link_map, unless an auditor changes that.
// NOLINTNEXTLINE(readability-non-const-parameter)
[[gnu::visibility("default")]] unsigned la_objclose(uintptr_t* cookie) {
  using ksweep::recording::recorder;
  if (recorder != nullptr) recorder->forget(*std::bit_cast<const link_map*>(*cookie));
  return 0;
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
