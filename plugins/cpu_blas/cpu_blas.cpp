#include "common/combined.hpp"
#include "cpu_blas/blas_provider.hpp"
#include "cpu_blas/lapack/lapack_provider.hpp"
#include "cpu_blas/tensor/tensor_provider.hpp"

namespace ksweep::plugin {
namespace {

// A base, so that the library is opened before its providers and closed after them.
struct OpenedLibrary {
  CpuLibrary library;
};

class CpuBlas : private OpenedLibrary, public Combined {
 public:
  explicit CpuBlas(const Settings& settings)
      : OpenedLibrary{CpuLibrary(settings)},
        Combined(make_blas_provider(library), make_lapack_provider(settings), make_tensor_provider(library)) {}
};

}  // namespace
}  // namespace ksweep::plugin

const ksweep_plugin* ksweep_plugin_entry() {
  static const ksweep::plugin::Plugin<ksweep::plugin::CpuBlas> plugin(
      "cpu_blas", "a BLAS library on the CPU",
      {{"library", "its path (default: the system's)"},
       {"lapack", "the path of LAPACK (default: the library if it has LAPACK, or else the system's)"},
       {"threads", "how many threads it may use (default: its own choice)"},
       {"interface", "cblas or fortran (default: CBLAS wherever the library has it)"},
       {"integers", "32 or 64 bits (default: detected)"},
       {"prefix", "before its symbols, such as scipy_ (default: detected)"},
       {"suffix", "after its symbols, such as 64_ (default: detected)"}});
  return plugin.abi();
}
