#include "tools/record/recorder/symbol_name.hpp"

#include <algorithm>
#include <cctype>
#include <string>
#include <unordered_map>

#include "common/blas_symbols.hpp"

namespace ksweep::recording {
namespace {

bool remove_start(std::string_view& text, std::string_view start) {
  const bool has_it = text.starts_with(start);
  if (has_it) text.remove_prefix(start.size());
  return has_it;
}

bool remove_end(std::string_view& text, std::string_view end) {
  const bool has_it = text.ends_with(end);
  if (has_it) text.remove_suffix(end.size());
  return has_it;
}

bool has_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](auto part) { return text.find(part) != std::string_view::npos; });
}

std::string in_lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

const Signature* routine_named(const std::string& name) {
  static const auto& by_name = *new std::unordered_map([] {  // a library may be opened while the program exits
    std::unordered_map<std::string, const Signature*> all;
    for (const auto* table : {&blas_signatures(), &lapack_outlines()}) {
      for (const Signature& routine : *table) {
        all[routine.name] = &routine;
        if (routine.facts.newer_family != nullptr)
          all[routine.name.substr(0, 1) + routine.facts.newer_family] = &routine;
        if (routine.facts.is_matrix_copy) all["mkl_" + routine.name] = &routine;
      }
    }
    return all;
  }());
  const auto found = by_name.find(name);
  return found != by_name.end() ? &completed(*found->second) : nullptr;
}

// Takes what follows the library's prefix. A function that this does not know counts as one that computes.
bool computes_on_device(std::string name) {
  for (const auto* routine : {"getrf", "getrs", "getri", "getf2"}) {
    if (const size_t at = name.find(routine); at != std::string::npos) name.erase(at, 3);
  }
  if (name.starts_with("lt")) return name == "ltmatmul" || name == "ltmatrixtransform";
  return !has_any(name, {"create", "destroy", "init", "shutdown",    "alloc",    "free",   "get",
                         "set",    "select",  "size", "log",         "string",   "xerbla", "abort",
                         "memory", "query",   "is_",  "copy_matrix", "internal", "cache",  "param"});
}

std::optional<SymbolName> read_device_name(std::string_view name) {
  for (const auto* prefix : {"cublas", "cusolverDn", "hipblas", "hipsolver", "rocblas_", "rocsolver_", "CLBlast"}) {
    if (remove_start(name, prefix) && computes_on_device(in_lower_case(name))) return SymbolName{Interface::device};
  }
  return std::nullopt;
}

}  // namespace

std::optional<SymbolName> read_symbol_name(std::string_view name) {
  if (auto on_device = read_device_name(name)) return on_device;
  for (const auto* prefix : plugin::SymbolStyle::usual_prefixes) remove_start(name, prefix);
  SymbolName read{remove_start(name, "cblas_")     ? Interface::cblas
                  : remove_start(name, "LAPACKE_") ? Interface::lapacke
                                                   : Interface::fortran};
  // MKL also has each Fortran routine in capitals, and without the underscore.
  const bool is_alias = read.interface == Interface::fortran && !name.ends_with('_');
  read.has_wide_integers = remove_end(name, "_64_") || remove_end(name, "64_") || remove_end(name, "_64");
  if (read.interface == Interface::fortran) remove_end(name, "_");
  if (read.interface == Interface::cblas) remove_end(name, "_sub");
  if (read.interface == Interface::lapacke && remove_end(name, "_work")) read.interface = Interface::lapacke_work;
  if (name.find_first_of("sdcziSDCZI") != 0 && !name.starts_with("mkl_") && read.interface != Interface::cblas)
    return std::nullopt;

  read.routine = routine_named(in_lower_case(name));
  read.is_unmistakable = read.routine != nullptr && !is_alias;
  if (read.routine != nullptr) return read;
  const bool only_asks = name.starts_with("ila") || name.starts_with("mkl_") ||
                         has_any(name, {"lamch", "secnd", "second", "xerbla", "nancheck", "isnan", "get_size"});
  return is_alias || only_asks ? std::nullopt : std::optional(read);
}

}  // namespace ksweep::recording
