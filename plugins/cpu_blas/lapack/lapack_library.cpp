#include "cpu_blas/lapack/lapack_library.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cpu_blas/dependencies.hpp"
#include "cpu_blas/kernel_choice.hpp"
#include "cpu_blas/threads.hpp"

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

std::optional<LapackLibrary> LapackLibrary::open(const Settings& settings, const std::string& blas_path) {
  std::optional<LapackLibrary> found;
  if (const auto chosen = settings.get("lapack")) {
    const SharedLibrary library(chosen, {});
    found = recognise(library, settings);
    if (!found) throw Error(KSWEEP_UNSUPPORTED, library.path() + " defines no LAPACK routine");
  } else if (const auto blas = settings.get("library")) {
    found = recognise(SharedLibrary(blas, {}), settings);
    if (found) found->is_named_blas_ = true;
  } else if (const auto system = system_lapack()) {
    found = recognise(*system, {});
  }
  if (!found) return found;
  if (found->library_.path() != blas_path) found->configure(settings);
  found->threads_ = ThreadOption({found->library_, found->style_}, settings);
  found->lapacke_ = LapackeLibrary::find(found->library_, found->style_, settings);
  if (found->lapacke_ && !found->lapacke_->separate_path().empty()) {
    found->description_ +=
        fmt::format("{}LAPACKE [{}]", found->description_.empty() ? "" : "; ", found->lapacke_->separate_path());
  }
  return found;
}

std::optional<LapackLibrary> LapackLibrary::recognise(const SharedLibrary& library, const Settings& settings) {
  LapackLibrary found(library);
  const auto is_there = [&](const Signature& routine) {
    return !is_complex(routine.type) && found.routine(routine.name) != nullptr;
  };
  std::vector<SymbolStyle> styles{{settings.get("prefix").value_or(""), settings.get("suffix").value_or("")}};
  for (const char* prefix : SymbolStyle::usual_prefixes) {
    for (const char* suffix : SymbolStyle::usual_suffixes) styles.push_back({prefix, suffix});
  }
  for (const SymbolStyle& style : styles) {
    found.style_ = style;
    if (std::ranges::none_of(lapack_outlines(), is_there)) continue;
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

void LapackLibrary::configure(const Settings& settings) {
  description_ = "LAPACK ";
  if (const auto parts = routine("ilaver") != nullptr ? raw_version() : std::nullopt) {
    const auto part = [&](size_t place) { return static_cast<int32_t>((*parts)[place]); };
    description_ += fmt::format("{}.{}.{} ", part(0), part(1), part(2));
  }
  description_ += fmt::format("[{}, {}-bit integers", path_with_dependencies(library_), has_wide_integers_ ? 64 : 32);
  const LibraryHelpers helpers(library_, style_);
  if (const auto kernels = kernels_in_use(helpers); !kernels.empty()) description_ += ", " + kernels + " kernels";
  if (const auto threads = set_threads(helpers, settings); !threads.empty()) description_ += ", " + threads;
  description_ += "]";
}

}  // namespace ksweep::plugin
