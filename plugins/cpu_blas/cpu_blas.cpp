#include <algorithm>

#include "common/combined.hpp"
#include "common/tensor_call.hpp"
#include "cpu_blas/blas_provider.hpp"
#include "cpu_blas/kernel_choice.hpp"
#include "cpu_blas/lapack/lapack_provider.hpp"
#include "cpu_blas/tensor/tensor_provider.hpp"
#include "ksweep/variants.h"

namespace ksweep::plugin {
namespace {

// A base, so that the library is opened before its providers and closed after them.
struct OpenedLibrary {
  CpuLibrary library;
};

const char* advice_for_missing(void* /*state*/, const char* function) {
  if (is_solver(function)) return "to test a LAPACK that has it, add lapack=PATH";
  const bool is_of_tensors = std::ranges::count(tensor_function_names, std::string_view(function)) > 0;
  return is_of_tensors ? "a named library gives only contraction, and needs a gemm for it" : nullptr;
}

// A library that the user names is offered only with what it computes.
class CpuBlas : private OpenedLibrary, public Combined {
 public:
  explicit CpuBlas(const Settings& settings)
      : OpenedLibrary{CpuLibrary(settings)},
        Combined(make_blas_provider(library), make_lapack_provider(settings, library.path()),
                 make_tensor_provider(library, !settings.get("library"))) {}

  // A function with no option `threads` gets the library's own count, whatever the call before it had.
  void prepare(const Call& call) override {
    if (!call.has("threads")) library.threads().apply(call);
    Combined::prepare(call);
  }

  void run(const Call& call) override {
    const auto unchanged = ThreadOption::keep_counts();
    Combined::run(call);
  }

  const void* extension(std::string_view name) override {
    static constexpr ksweep_missing_functions missing{KSWEEP_MISSING_FUNCTIONS_SIZE, advice_for_missing};
    static constexpr ksweep_variants variants{KSWEEP_VARIANTS_SIZE, list_kernels};
    if (name == KSWEEP_VARIANTS) return &variants;
    return name == KSWEEP_MISSING_FUNCTIONS ? &missing : Combined::extension(name);
  }

 private:
  static const char* const* list_kernels(void* state, const char* key) {
    if (std::string_view(key) != "kernels") return nullptr;
    auto& self = dynamic_cast<CpuBlas&>(backend_of(state));
    self.kernels_ = possible_kernels(self.library.helpers());
    self.kernel_names_.assign(self.kernels_.size() + 1, nullptr);
    std::ranges::transform(self.kernels_, self.kernel_names_.begin(), [](const auto& name) { return name.c_str(); });
    return self.kernel_names_.data();
  }

  std::vector<std::string> kernels_;
  std::vector<const char*> kernel_names_;
};

}  // namespace
}  // namespace ksweep::plugin

const ksweep_plugin* ksweep_plugin_entry() {
  static const ksweep::plugin::Plugin<ksweep::plugin::CpuBlas> plugin(
      "cpu_blas", "a BLAS library on the CPU",
      {{"library", "its path (default: the system's)"},
       {"lapack", "the path of LAPACK (default: the library's own; with no library, the system's)"},
       {"lapacke", "the path of a separate LAPACKE, or none (default: the LAPACK's own, or one that came with it)"},
       {"threads", "how many threads it uses (default: its own choice, which a sweep varies)"},
       {"kernels", "a set of OpenBLAS's or BLIS's kernels, or all that this CPU can run (default: its own choice)"},
       {"interface", "only cblas or only fortran (default: CBLAS if it is there; a sweep takes both)"},
       {"integers", "32 or 64 bits (default: detected)"},
       {"prefix", "before its symbols, such as scipy_ (default: detected)"},
       {"suffix", "after its symbols, such as 64_ (default: detected)"}});
  return plugin.abi();
}
