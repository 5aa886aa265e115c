#include "hip_blas/solver/solver_libraries.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cctype>
#include <cstdlib>

#include "common/solver_call.hpp"
#include "hip_blas/hip_runtime.hpp"
#include "hip_blas/vendor_library.hpp"
#include "ksweep/element_type.hpp"

namespace ksweep::plugin {

SolverLibraries::SolverLibraries(std::optional<SharedLibrary> solver, const std::optional<SharedLibrary>& blas)
    : solver_(std::move(solver)), is_cusolver_(solver_ && solver_->own_symbol("cusolverDnCreate") != nullptr) {
  if (blas) blas_.emplace(*blas);
  if (solver_ && find("DnCreate", false).address == nullptr)
    throw Error(KSWEEP_UNSUPPORTED, solver_->path() + " is neither hipSOLVER nor cuSOLVER");
}

SolverLibraries::Routine SolverLibraries::find(const std::string& name, bool is_of_blas) const {
  if (is_of_blas && !blas_) return {name};
  if (is_of_blas) return {blas_->name_of(name), blas_->symbol(name), true, blas_->is_cublas()};
  const std::string symbol = (is_cusolver_ ? "cusolver" : "hipsolver") + name;
  return {symbol, solver_ ? solver_->own_symbol(symbol) : nullptr, false, is_cusolver_};
}

// On AMD, hipSOLVER counted bytes until ROCm 7. That release changed some routines to elements, as cuSOLVER has it,
// and added a variable that changes them back.
size_t SolverLibraries::lwork_unit(const SolverStep& step, ksweep_type type) const {
  if (is_nvidia_platform || !solver_) return element_size(type);
  const bool counts_bytes = is_before_rocm(*solver_, 7, 1) || step.always_counts_bytes ||
                            std::getenv("HIPSOLVER_BUFFERSIZE_RETURN_BYTES") != nullptr;
  return counts_bytes ? 1 : element_size(type);
}

std::string SolverLibraries::description() const {
  if (!solver_) return blas_->is_cublas() ? "cuSOLVER is not installed" : "hipSOLVER is not installed";
  std::string version;
  if (auto* property = is_cusolver_ ? solver_->any_function<int(int, int*)>("cusolverGetProperty") : nullptr) {
    std::array<int, 3> parts{};
    for (int i = 0; i < 3; ++i) property(i, &parts.at(i));
    version = fmt::format("{} ", fmt::join(parts, "."));
  }
  return fmt::format("{} {}[{}]{}", is_cusolver_ ? "cuSOLVER" : "hipSOLVER", version, solver_->path(),
                     library_behind(*solver_, "rocSOLVER"));
}

void* SolverLibraries::handle(const Routine& routine) {
  return routine.is_of_blas ? object("create", "destroy", true) : object("DnCreate", "DnDestroy", false);
}

void* SolverLibraries::object(const std::string& create, const std::string& destroy, bool is_of_blas,
                              const std::string& variant) {
  if (const auto found = objects_.find(create + variant); found != objects_.end()) return found->second.get();
  const Routine maker = find(create, is_of_blas);
  void* made = nullptr;
  const int status = maker.address == nullptr ? -1 : reinterpret_cast<int (*)(void**)>(maker.address)(&made);
  if (status != 0) throw Error(KSWEEP_FAILED, maker.name + " failed", status);
  objects_.emplace(create + variant, Owned(made, reinterpret_cast<int (*)(void*)>(find(destroy, is_of_blas).address)));
  return made;
}

template <class Value>
void SolverLibraries::set(const std::string& name, void* settings, Value value) const {
  const Routine setter = find(name, false);
  const int status =
      setter.address == nullptr ? -1 : reinterpret_cast<int (*)(void*, Value)>(setter.address)(settings, value);
  if (status != 0) throw Error(KSWEEP_FAILED, setter.name + " failed", status);
}

// The libraries' defaults are roundoff and 100 sweeps. Settings that have a tolerance are kept apart, since no call is
// documented to take it back.
void* SolverLibraries::jacobi_settings(const std::string& method, const Call& call) {
  const double tolerance = call.has("max_sweeps") ? call.real("abstol") : 0;
  void* settings = object("DnCreate" + method + "Info", "DnDestroy" + method + "Info", false,
                          tolerance > 0 ? " with a tolerance" : "");
  const std::string start = "DnX" + std::string(1, static_cast<char>(std::tolower(method[0]))) + method.substr(1);
  if (tolerance > 0) set(start + "SetTolerance", settings, tolerance);
  set(start + "SetMaxSweeps", settings, call.has("max_sweeps") ? static_cast<int>(call.integer("max_sweeps")) : 100);
  return settings;
}

int64_t code_of_word(std::string_view option, std::string_view word, bool is_nvidias) {
  if (option.ends_with("svect")) return letter_of_word(word);
  // NVIDIA's, and HIP's.
  static const std::map<std::string_view, std::pair<int, int>> codes{
      {"n", {0, 111}},       {"t", {1, 112}},         {"c", {2, 113}},         {"upper", {1, 121}},
      {"lower", {0, 122}},   {"nonunit", {0, 131}},   {"unit", {1, 132}},      {"none", {0, 201}},
      {"vectors", {1, 202}}, {"1", {1, 211}},         {"2", {2, 212}},         {"3", {3, 213}},
      {"forward", {0, 251}}, {"backward", {1, 252}},  {"column", {0, 261}},    {"row", {1, 262}},
      {"left", {0, 141}},    {"right", {1, 142}},     {"q", {0, 141}},         {"p", {1, 142}},
      {"all", {1001, 221}},  {"values", {1003, 222}}, {"indices", {1002, 223}}};
  return is_nvidias ? codes.at(word).first : codes.at(word).second;
}

}  // namespace ksweep::plugin
