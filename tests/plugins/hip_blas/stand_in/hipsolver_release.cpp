// What differs between the releases of hipSOLVER. ROCM is defined as 5, 6, or 7 for that and all later ones.
#include "hipsolver.hpp"

namespace stand_in {

const int rocm = ROCM;

EXPORTED int rocsolver_get_version_string(char* to, size_t size) {
  return copy_version(to, size, ROCM == 5 ? "3.23.0.stand-in" : ROCM == 6 ? "3.26.0.stand-in" : "3.30.0.stand-in");
}

#if ROCM >= 6
EXPORTED int hipsolverDnCreateParams(void** settings) { return create(settings); }
EXPORTED int hipsolverDnDestroyParams(void* settings) { return destroy(settings); }
#endif

#if ROCM >= 7
ENTRY(hipsolverDnXlarft, 's', larft(call))
ENTRY(hipsolverDnXlarft_bufferSize, 's', query(call, "hfvNwTDwTDTDwTBH"))
ENTRY(hipsolverDnXtrtri, 's', trtri(call))
ENTRY(hipsolverDnXtrtri_bufferSize, 's', query(call, "udNTDwBH"))
ENTRY(hipsolverDnXgeev, 's', geev(call))
ENTRY(hipsolverDnXgeev_bufferSize, 's', query(call, "heeNTDwTDTDwTDwTBH"))
#endif

}  // namespace stand_in
