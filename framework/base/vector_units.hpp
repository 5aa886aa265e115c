// The build is for any x86-64 processor. A function that is marked with this is also compiled for AVX2, and the loader
// picks the form that the processor can run. It is for loops over every element. Their results stay the same, since the
// build forbids contraction into FMA.
#pragma once

#if defined(__x86_64__) && !defined(__clang__)  // clang cannot do this for templates
#define KSWEEP_ALSO_FOR_AVX2 [[gnu::target_clones("avx2", "default")]]
#else
#define KSWEEP_ALSO_FOR_AVX2
#endif
