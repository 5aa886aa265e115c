#include "cpu_blas/cpu_library.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "common/foreign_call.hpp"
#include "common/provider.hpp"
#include "cpu_blas/dependencies.hpp"
#include "cpu_blas/kernel_choice.hpp"
#include "cpu_blas/threads.hpp"
#include "cpu_blas/xerbla.hpp"

namespace ksweep::plugin {
namespace {

SharedLibrary open_library(const Settings& settings) {
  set_thread_variables(settings);
  set_kernel_variable(settings);
  replace_xerbla();
  const auto chosen = settings.get("library");
  SharedLibrary library(chosen, {"libblas.so.3", "libopenblas.so.0", "libcblas.so.3", "libblis.so.4"});
  // Debian's libblas.so.3 may be a front for OpenBLAS that lacks its extensions.
  const void* behind = chosen ? nullptr : library.any_symbol("openblas_get_config");
  return behind != nullptr ? SharedLibrary(SharedLibrary::file_of(behind), {}) : library;
}

}  // namespace

CpuLibrary::CpuLibrary(const Settings& settings) : library_(open_library(settings)) {
  const auto interface = chosen_word(settings, "interface", {"cblas", "fortran"});
  may_use_cblas_ = interface != "fortran";
  may_use_fortran_ = interface != "cblas";
  choose_names(settings);
  choose_kernels(helpers(), settings);
  kernels_ = kernels_in_use(helpers());
  threads_ = set_threads(helpers(), settings);
  thread_option_ = ThreadOption(helpers(), settings);
  const auto width = chosen_word(settings, "integers", {"32", "64"});
  has_wide_integers_ = width ? *width == "64" : detect_wide_integers();
}

void CpuLibrary::choose_names(const Settings& settings) {
  const auto choices = [&](const char* key, const auto& usual) {
    return settings.get(key) ? std::vector{*settings.get(key)} : std::vector<std::string>(usual.begin(), usual.end());
  };
  for (const auto& prefix : choices("prefix", SymbolStyle::usual_prefixes)) {
    for (const auto& suffix : choices("suffix", SymbolStyle::usual_suffixes)) {
      style_ = {prefix, suffix};
      const auto& routines = blas_signatures();
      const auto is_there = [&](const Signature& routine) { return find(routine).address != nullptr; };
      has_cblas_ = std::ranges::any_of(
          routines, [&](const Signature& routine) { return is_there(routine) && !find(routine).is_fortran(); });
      if (has_cblas_ || std::ranges::any_of(routines, is_there)) return;
    }
  }
  const void* imported = library_.any_symbol("cblas_sgemm");
  const bool is_elsewhere = imported != nullptr && SharedLibrary::file_of(imported) != library_.path();
  throw Error(KSWEEP_UNSUPPORTED,
              fmt::format("{} defines no BLAS routine{}{}", library_.path(),
                          is_elsewhere ? "; it takes them from " + SharedLibrary::file_of(imported) : "",
                          library_.own_symbol("dgetrf_") != nullptr ? "; to test a LAPACK, name it with lapack=" : ""));
}

CpuLibrary::Entry CpuLibrary::find(const Signature& routine, const std::string& variant) const {
  return find_among(routine, variant, may_use_cblas_, may_use_fortran_);
}

CpuLibrary::Entry CpuLibrary::find(const Signature& routine, LibraryInterface interface,
                                   const std::string& variant) const {
  const bool in_c = interface == LibraryInterface::cblas;
  Entry entry = find_among(routine, variant, in_c && may_use_cblas_, !in_c && may_use_fortran_);
  if (interface == LibraryInterface::lowercase_fortran) entry.convention = &conventions::lowercase_fortran;
  return entry;
}

CpuLibrary::Entry CpuLibrary::find_among(const Signature& routine, const std::string& variant, bool in_c,
                                         bool in_fortran) const {
  for (const auto& [name, convention] : style_.symbols_of(routine, variant)) {
    void* address = (convention->is_fortran() ? in_fortran : in_c) ? library_.own_symbol(name) : nullptr;
    if (address != nullptr) return {address, convention};
  }
  return {};
}

// If the library does not say, it is asked to copy a number of elements that is 1 in 32 bits and negative in 64.
bool CpuLibrary::detect_wide_integers() const {
  if (style_.implies_wide_integers()) return true;
  if (auto* configuration = helpers().find<const char*()>("openblas_get_config")) {
    return std::string_view(configuration()).find("USE64BITINT") != std::string_view::npos;
  }
  const Entry copy = find(*find_signature("dcopy"));
  if (copy.address == nullptr) return false;
  constexpr size_t middle = 32;  // with room on both sides, as the library may be faulty
  std::array<double, 2 * middle> from{};
  std::array<double, 2 * middle> to{};
  from[middle] = 1;
  ForeignCall call;
  const auto add_integer = [&](int64_t value) {
    call.add_integer(value);
    if (copy.is_fortran()) call.pass_by_address();
  };
  add_integer(1 - (int64_t{1} << 32));
  for (const double* vector : {&from[middle], &to[middle]}) {
    call.add_pointer(vector);
    add_integer(1);
  }
  call.finish(copy.address, 0);
  call.invoke();
  return to[middle] == 0;
}

std::string CpuLibrary::name_and_version() const {
  if (auto* configuration = helpers().find<const char*()>("openblas_get_config")) {
    const std::string text = configuration();
    return text.substr(0, text.find(' ', text.find(' ') + 1));
  }
  if (auto* version = helpers().find<const char*()>("bli_info_get_version_str"))
    return fmt::format("BLIS {}", version());
  return "";
}

std::string CpuLibrary::description() const {
  std::vector<std::string> parts{path_with_dependencies(library_)};
  parts.emplace_back(has_cblas_ ? "CBLAS" : "Fortran symbols");
  parts.emplace_back(has_wide_integers_ ? "64-bit integers" : "32-bit integers");
  if (!style_.prefix.empty()) parts.push_back("prefix " + style_.prefix);
  if (!style_.suffix.empty()) parts.push_back("suffix " + style_.suffix);
  if (!threads_.empty()) parts.push_back(threads_);
  const auto name = name_and_version();
  return fmt::format("{}{}[{}]", name, name.empty() ? "" : " ", fmt::join(parts, ", "));
}

}  // namespace ksweep::plugin
