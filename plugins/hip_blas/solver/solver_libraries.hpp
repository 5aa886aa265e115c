#pragma once

#include <map>
#include <memory>

#include "hip_blas/solver/solver_step.hpp"
#include "hip_blas/vendor_dialect.hpp"

namespace ksweep::plugin {

// hipSOLVER or cuSOLVER, and hipBLAS or cuBLAS for the batched routines that are there. Either may be absent.
class SolverLibraries {
 public:
  // Throws Error if `solver` is neither.
  SolverLibraries(std::optional<SharedLibrary> solver, const std::optional<SharedLibrary>& blas);

  struct Routine {
    std::string name;
    void* address = nullptr;  // null if the library lacks it
    bool is_of_blas = false;
    bool is_nvidias = false;  // which decides its enums; on NVIDIA, hipSOLVER has its own and cuSOLVER's limits
  };
  // `name` lacks the library's prefix.
  Routine find(const std::string& name, bool is_of_blas) const;
  // The bytes that one unit of `lwork` stands for.
  size_t lwork_unit(const SolverStep& step, ksweep_type type) const;
  // That of the solver library alone.
  std::string description() const;

  // These are made at their first use, as a run of BLAS alone should not pay for them.
  void* handle(const Routine& routine);
  void* params() { return object("DnCreateParams", "DnDestroyParams", false); }
  // For "Syevj" or "Gesvdj", with the call's abstol and max_sweeps if it has them.
  void* jacobi_settings(const std::string& method, const Call& call);

 private:
  using Owned = std::unique_ptr<void, int (*)(void*)>;

  // There is one for each `variant`.
  void* object(const std::string& create, const std::string& destroy, bool is_of_blas, const std::string& variant = "");
  template <class Value>
  void set(const std::string& name, void* settings, Value value) const;

  std::optional<SharedLibrary> solver_;
  std::optional<Dialect> blas_;
  bool is_cusolver_ = false;
  std::map<std::string, Owned> objects_;  // by the call that made each, and its variant
};

// The library's number for the word of a flag.
int64_t code_of_word(std::string_view option, std::string_view word, bool is_nvidias);

}  // namespace ksweep::plugin
