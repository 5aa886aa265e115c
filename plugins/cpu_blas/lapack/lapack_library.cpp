#include "cpu_blas/lapack/lapack_library.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cpu_blas/lapack/lapack_routines.hpp"

namespace ksweep::plugin {
namespace {

std::optional<SharedLibrary> system_lapack() {
  try {
    const SharedLibrary library(std::nullopt, {"liblapack.so.3", "libopenblas.so.0"});
    // Debian's liblapack.so.3 may be a front for OpenBLAS, which is then the default BLAS too.
    const void* behind = library.any_symbol("openblas_get_config");
    const bool is_front = behind != nullptr && library.path().find("openblas") != std::string::npos;
    return is_front ? SharedLibrary(SharedLibrary::file_of(behind), {}) : library;
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

std::optional<LapackLibrary> LapackLibrary::open(const Settings& settings) {
  if (const auto chosen = settings.get("lapack")) {
    const SharedLibrary library(chosen, {});
    auto found = recognise(library, settings);
    if (!found) throw Error(KSWEEP_UNSUPPORTED, library.path() + " defines no LAPACK routine");
    found->describe();
    return found;
  }
  const auto blas = settings.get("library");
  if (auto found = blas ? recognise(SharedLibrary(blas, {}), settings) : std::nullopt) return found;
  const auto system = system_lapack();
  auto found = system ? recognise(*system, {}) : std::nullopt;
  if (!found) return std::nullopt;
  found->is_stand_in_ = blas.has_value();
  if (!blas && found->routine("dgemm") == nullptr) found->describe();
  return found;
}

std::optional<LapackLibrary> LapackLibrary::recognise(const SharedLibrary& library, const Settings& settings) {
  LapackLibrary found(library);
  const auto is_there = [&](const LapackRoutine& routine) {
    return found.routine("d" + std::string(routine.family)) != nullptr ||
           found.routine("s" + std::string(routine.family)) != nullptr;
  };
  std::vector<SymbolStyle> styles{{settings.get("prefix").value_or(""), settings.get("suffix").value_or("")}};
  for (const char* prefix : SymbolStyle::usual_prefixes) {
    for (const char* suffix : SymbolStyle::usual_suffixes) styles.push_back({prefix, suffix});
  }
  for (const SymbolStyle& style : styles) {
    found.style_ = style;
    if (std::ranges::none_of(lapack_routines(), is_there)) continue;
    const auto version = found.raw_version();
    const auto width = settings.get("integers");
    found.has_wide_integers_ = width ? *width == "64" : version ? (*version)[0] >= 0 : style.implies_wide_integers();
    return found;
  }
  return std::nullopt;
}

// A library with 32-bit integers leaves the upper halves negative.
std::optional<std::array<int64_t, 3>> LapackLibrary::raw_version() const {
  auto* ask = library_.any_function<void(int64_t*, int64_t*, int64_t*)>(symbol_of("ilaver"));
  if (ask == nullptr) return std::nullopt;
  std::array<int64_t, 3> parts{-1, -1, -1};
  ask(parts.data(), &parts[1], &parts[2]);
  return parts;
}

void LapackLibrary::describe() {
  description_ = "LAPACK ";
  if (const auto parts = raw_version()) {
    const auto part = [&](size_t place) { return static_cast<int32_t>((*parts)[place]); };
    description_ += fmt::format("{}.{}.{} ", part(0), part(1), part(2));
  }
  description_ += "[" + library_.path();
  // Its results are partly those of the BLAS that it calls.
  if (const void* blas = any_routine("dgemm"); blas != nullptr && routine("dgemm") == nullptr)
    description_ += ", with " + SharedLibrary::file_of(blas);
  description_ += has_wide_integers_ ? ", 64-bit integers]" : ", 32-bit integers]";
}

}  // namespace ksweep::plugin
